package dev.sparrow.data.internal.csv;

import dev.sparrow.config.internal.Wording;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Takes one thread through the rows of block after block. It reuses its buffers, so the heap does not follow the rows read. */
public final class BlockReader {
    private final CsvRows cells = new CsvRows();
    private final BlockIndex.Span span = new BlockIndex.Span();
    private final CRC32C checksum = new CRC32C();
    private Path path = Path.of("");
    private int rows;
    private int row;

    /** Stands before the block's first row. Refuses a block that is not as it was when it was indexed. */
    public void open(CsvFile file, long block) {
        path = file.path();
        rows = file.rowsIn(block);
        row = -1;
        try {
            file.index().read(file.survey().firstEntry() + block, span);
            boolean checksUtf8 = file.survey().text() != Survey.Text.UTF_8;
            ByteBuffer room = cells.reset(
                    path, file.layout().syntax(), file.columns().size(), checksUtf8, span.firstLine(), span.bytes());
            int start = room.position();
            file.text().read(span.offset(), room);
            checksum.reset();
            checksum.update(room.position(start));
            if ((int) checksum.getValue() != span.checksum()) {
                throw Original.changed(path);
            }
        } catch (EOFException _) {
            throw Original.changed(path);
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

    /** Moves to the next row, well formed or not, if the block has one. */
    public boolean next() {
        boolean expected = ++row < rows;
        if (cells.next() != expected) {
            throw Original.changed(path);
        }
        return expected;
    }

    /** The current row's number in its block. */
    public int row() {
        return row;
    }

    /** The same object for every row. */
    public CsvRows cells() {
        return cells;
    }
}
