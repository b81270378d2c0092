package dev.sparrow.data.internal.holdout;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.data.internal.input.RowMask;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.spelling.Spellings;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.Spelling;
import dev.sparrow.model.internal.encoding.TimeText;
import dev.sparrow.model.internal.schema.Schema;
import java.util.Arrays;
import java.util.List;

/** Reads a key for each row: the hash of its group, or a number that is the lower the later its time is. For one thread. */
final class HoldoutKeys {
    /** That of a row with no value, a skipped row, and a place past the log's end. */
    static final long NONE = Long.MIN_VALUE;

    private static final long GROUP_ORDER = Hashes.text("holdout-by");

    private final Dataset dataset;
    private final HoldoutColumn column;
    private final boolean skipsBadCells;
    private final Projection projection;
    private final List<Spelling> spellingByFile;
    private final int literals;
    private final CellBlock block = new CellBlock();
    private final RowMask skipped = new RowMask();

    HoldoutKeys(Dataset dataset, Schema schema, HoldoutColumn column, boolean skipsBadCells) {
        this.dataset = dataset;
        this.column = column;
        this.skipsBadCells = skipsBadCells;
        projection = new Projection(dataset, List.of(column.name()));
        literals = column instanceof HoldoutColumn.Groups groups ? CellText.nullWordBits(groups.literals()) : 0;
        spellingByFile = dataset.files().stream()
                .<Spelling>map(part -> {
                    Spellings file = dataset.spellings().of(part.index(), schema);
                    return switch (column) {
                        case HoldoutColumn.Dates _ -> file.dates(projection.placeIn(part, 0));
                        case HoldoutColumn.Numbers _ -> file.numbers(projection.placeIn(part, 0));
                        case HoldoutColumn.Groups _ -> NumberSpelling.PLAIN;
                    };
                })
                .toList();
    }

    /** The time that a key stands for. That of a date is in seconds since 1970 began. */
    static double timeOf(long key) {
        return Double.longBitsToDouble(ordered(~key));
    }

    /** Fills the keys of all places of a block. */
    void read(long number, long[] keys) {
        Arrays.fill(keys, NONE);
        dataset.findSkipped(number, skipped);
        projection.read(number, block, () -> {
            int offset = block.piece().offset();
            for (int row = 0, end = block.piece().rows(); row < end; row++) {
                if (!skipped.has(offset + row)) {
                    keys[offset + row] = column instanceof HoldoutColumn.Groups ? groupKey(row) : timeKey(row);
                }
            }
        });
    }

    private long groupKey(int row) {
        Cells cells = block.column(0);
        if (cells.kind(row) == Cells.LIST) {
            // A sparse format may write a single value as a list.
            return cells.to(row) - cells.from(row) == 1
                    ? groupKey(cells.items(), cells.from(row))
                    : bad(row, "is a list");
        }
        return groupKey(cells, row);
    }

    private long groupKey(Cells cells, int row) {
        boolean isMissing = cells.isEmpty(row)
                || (cells.isText(row)
                        && (CellText.nullWordBit(cells.text(), cells.from(row), cells.to(row)) & ~literals) != 0);
        return isMissing ? NONE : Math.max(NONE + 1, Hashes.at(GROUP_ORDER, cells.id(row)));
    }

    private long timeKey(int row) {
        Cells cells = block.column(0);
        if (cells.isMissingNumber(row)) {
            return NONE;
        }
        Spelling spelling = spellingByFile.get(block.piece().part().index());
        double time = cells.isPlain(row, spelling)
                ? time(cells, row)
                : time(block.respelt(0, column.name(), row, spelling), 0);
        if (Double.isNaN(time)) {
            return bad(row, column instanceof HoldoutColumn.Dates ? "is not a date or a date-time" : "is not a number");
        }
        // Adding zero turns -0.0 into 0.0.
        return ~ordered(Double.doubleToLongBits(time + 0.0));
    }

    private double time(Cells cells, int row) {
        if (column instanceof HoldoutColumn.Numbers) {
            return cells.number(row);
        }
        if (cells.kind(row) == Cells.TIME) {
            return cells.timeScale().seconds(cells.value(row));
        }
        double seconds =
                cells.isText(row) ? TimeText.seconds(cells.text(), cells.from(row), cells.to(row)) : Double.NaN;
        return Double.isNaN(seconds) ? TimeText.secondsOfUnixTime(cells.number(row)) : seconds;
    }

    private long bad(int row, String fault) {
        if (skipsBadCells) {
            return NONE;
        }
        throw new BadInputException(
                block.place(row, column.name()) + Wording.quote(block.column(0).string(row)) + " " + fault
                        + ", so train.holdout-by cannot place its row. To take such cells as missing, set data.bad-rows = skip.");
    }

    /** Makes a double's bits compare as the double does. It is its own inverse. */
    private static long ordered(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
