package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Takes one thread through the rows of block after block. It reuses its buffers, so the heap does not follow the rows read. */
public final class BlockReader {
    private final CsvRows cells = new CsvRows();
    private final BlockIndex.Span span = new BlockIndex.Span();
    private Path path = Path.of("");
    private int rows;
    private int row;

    /** Stands before the block's first row. */
    public void open(CsvFile file, long block) {
        path = file.path();
        rows = file.rowsIn(block);
        row = -1;
        try {
            file.index().read(file.survey().firstEntry() + block, span);
            boolean checksUtf8 = file.survey().text() != Survey.Text.UTF_8;
            ByteBuffer room = cells.reset(
                    path, file.layout().syntax(), file.columns().size(), checksUtf8, span.firstLine(), span.bytes());
            FileIo.readFully(file.channel(), span.offset(), room);
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

    /** Moves to the next row, well formed or not, if the block has one. */
    public boolean next() {
        boolean expected = ++row < rows;
        if (cells.next() != expected) {
            throw new BadInputException(path + " changed while it was being read.");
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
