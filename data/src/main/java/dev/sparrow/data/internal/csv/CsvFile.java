package dev.sparrow.data.internal.csv;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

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

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
