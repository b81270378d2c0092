package dev.sparrow.data.internal.input;

import dev.sparrow.data.internal.csv.BlockReader;
import dev.sparrow.data.internal.csv.CsvRows;
import dev.sparrow.model.internal.encoding.CellText;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/** Some cells of every row of a log, skipped or not, in order. For one thread. */
public final class KeptRows implements Iterator<KeptRows.Row> {
    /** The cells of a row that is not well formed are empty, since they cannot be told apart. */
    public record Row(List<String> cells, boolean isSkipped) {}

    private final Log log;
    private final List<int[]> cellsByFile;
    private final BlockReader reader = new BlockReader();
    private final RowMask skipped = new RowMask();
    private final Deque<Row> ahead = new ArrayDeque<>();
    private long nextBlock;

    /** Refuses at once a file that lacks a column. */
    public KeptRows(Log log, List<String> columns) {
        this.log = log;
        cellsByFile = log.locate(columns);
    }

    @Override
    public boolean hasNext() {
        return !ahead.isEmpty() || nextBlock < log.blocks();
    }

    @Override
    public Row next() {
        if (ahead.isEmpty() && hasNext()) {
            read(nextBlock++);
        }
        return ahead.remove();
    }

    private void read(long block) {
        LogPart part = log.partOf(block);
        log.findSkipped(block, skipped);
        int[] cells = cellsByFile.get(part.index());
        if (cells.length == 0) {
            for (int row = 0; row < part.rowsIn(block); row++) {
                ahead.add(new Row(List.of(), skipped.has(row)));
            }
        } else {
            part.open(block, reader);
            while (reader.next()) {
                ahead.add(new Row(textOf(reader.cells(), cells), skipped.has(reader.row())));
            }
        }
    }

    private static List<String> textOf(CsvRows cursor, int[] cells) {
        return Arrays.stream(cells)
                .mapToObj(cell ->
                        cursor.isWellFormed() ? CellText.shown(cursor.text(), cursor.from(cell), cursor.to(cell)) : "")
                .toList();
    }
}
