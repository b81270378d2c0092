package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Delimited UTF-8 text, indexed in blocks of data rows. Any number of threads may read blocks.
 *
 * @param path the user's file
 * @param isCopy whether the channel holds a copy of that file, which was unpacked or converted
 */
public record CsvFile(Path path, FileChannel channel, boolean isCopy, Layout layout, Survey survey, BlockIndex index)
        implements AutoCloseable {
    public static final int BLOCK_ROWS = 256;

    public List<String> columns() {
        return layout.columns();
    }

    public long rows() {
        return survey.rows();
    }

    public long blocks() {
        return Math.ceilDiv(rows(), BLOCK_ROWS);
    }

    public int rowsIn(long block) {
        return (int) Math.min(BLOCK_ROWS, rows() - block * BLOCK_ROWS);
    }

    /** Calls back for each row of the block, well formed or not, with its number in the block, once {@code cursor} stands on it. */
    public void read(long block, CsvRows cursor, IntConsumer onRow) {
        load(block, cursor);
        int expected = rowsIn(block);
        int row = 0;
        while (row < expected && cursor.next()) {
            onRow.accept(row++);
        }
        if (row < expected || cursor.next()) {
            throw new BadInputException(path + " changed while it was being read.");
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void load(long block, CsvRows cursor) {
        try {
            BlockIndex.Span span = index.span(survey.firstEntry() + block);
            boolean checksUtf8 = survey.text() != Survey.Text.UTF_8;
            FileIo.readFully(
                    channel,
                    span.offset(),
                    cursor.reset(path, layout.syntax(), columns().size(), checksUtf8, span.firstLine(), span.bytes()));
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }
}
