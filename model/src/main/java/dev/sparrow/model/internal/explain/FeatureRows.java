package dev.sparrow.model.internal.explain;

import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.RowEncoder;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.metrics.UnseenIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Rows of a model's feature columns, apart from their files. No spelling applies to their cells, so any may be mixed. Once it is filled, any threads may load its rows. */
public final class FeatureRows {
    /** A cell's kind and value, in arrays that grow by doubling. */
    private static final int BYTES_PER_CELL = 16;

    private final Cells[] columns;
    private final List<float[]> targets = new ArrayList<>();

    public FeatureRows(int width) {
        columns = newRow(width);
    }

    /** Adds a cell to the row being built, as it would be written plainly. */
    public void add(int column, Cells cells, int row, Spelling spelling) {
        if (cells.isPlain(row, spelling)) {
            copy(cells, row, columns[column]);
        } else {
            String cell = cells.string(row);
            columns[column].addText(Cells.PLAIN_TEXT, spelling.toPlain(cell).orElse(cell));
        }
    }

    /** The row's labels and their weights, as a {@link Head} takes them. Empty if they were not read. */
    public void endRow(float[] rowTargets) {
        targets.add(rowTargets);
    }

    public int size() {
        return targets.size();
    }

    public long heapBytes() {
        return Arrays.stream(columns)
                .mapToLong(cells -> (long) BYTES_PER_CELL * size() + 2 * cells.bytes())
                .sum();
    }

    /** By table, the share of these rows' ids for which the model has no trained row. */
    public Map<String, Double> unseenIds(ExportFile export, RowEncoder encoder) {
        var unseen = new UnseenIds(export.model(), export::hasRowFor);
        var encoded = new EncodedRows(export.model().rowFormat(), 1);
        for (int row = 0; row < size(); row++) {
            encoded.clear();
            encoder.encode(columns, row, encoded);
            encoded.endRow();
            unseen.add(encoded);
        }
        return unseen.shares();
    }

    float[] targets(int row) {
        return targets.get(row);
    }

    /** Makes the row's cells the only ones of these columns. */
    void load(int row, Cells[] into) {
        for (int column = 0; column < columns.length; column++) {
            into[column].clear();
            copy(columns[column], row, into[column]);
        }
    }

    static Cells[] newRow(int width) {
        return Stream.generate(Cells::new).limit(width).toArray(Cells[]::new);
    }

    private static void copy(Cells from, int row, Cells to) {
        switch (from.kind(row)) {
            case Cells.LIST -> {
                for (int item = from.from(row); item < from.to(row); item++) {
                    copy(from.items(), item, to.items());
                    if (!Float.isNaN(from.items().weight(item))) {
                        to.items().weighLast(from.items().weight(item));
                    }
                }
                to.endList();
            }
            // A column has one scale of time, but two files may not.
            case Cells.TIME -> to.addText(Cells.PLAIN_TEXT, from.timeScale().text(from.value(row)));
            default -> to.addCopy(from, row);
        }
    }
}
