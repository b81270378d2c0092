package dev.sparrow.data.internal.csv;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Delimited UTF-8 text, indexed in blocks of data rows. Any number of threads may read blocks.
 *
 * @param path the user's file
 * @param isCopy whether the text is a copy of that file, which was unpacked or converted
 * @param original empty for a pipe, which cannot be read again
 */
public record CsvFile(
        Path path,
        FileBytes text,
        boolean isCopy,
        Optional<Original> original,
        Layout layout,
        Survey survey,
        BlockIndex index) {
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
}
