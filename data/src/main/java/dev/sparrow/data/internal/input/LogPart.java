package dev.sparrow.data.internal.input;

import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvFile;

/** A file, and its place in a log. Blocks and rows are counted through all of the log's files. */
public record LogPart(CsvFile file, int index, long firstBlock, long firstRow) {
    public int rowsIn(long block) {
        return file.rowsIn(block - firstBlock);
    }

    public long firstRowOf(long block) {
        return firstRow + (block - firstBlock) * Log.BLOCK_ROWS;
    }

    public void open(long block, BlockReader reader) {
        reader.open(file, block - firstBlock);
    }
}
