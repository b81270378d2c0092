package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.hash.RoundingNoise;
import dev.sparrow.device.internal.memory.Halves;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableSlice;

/** One update of one table slice. The optimizer says how its rows move, and this moves them, at the table's precision. */
final class TableUpdate {
    private final RowFormat format;
    private final int firstColumn;
    private final UpdateRule rule;
    private final RoundingNoise noise;

    /** The share of each weight that weight decay leaves. */
    private final float kept;

    TableUpdate(TableSlice slice, long seed, Rates rates) {
        TableSpec table = slice.table();
        format = slice.format();
        firstColumn = slice.columnOffset();
        float rate = table.learningRate() * rates.scale();
        rule = UpdateRule.of(table.optimizer(), rate, rates);
        noise = RoundingNoise.of(seed, table, rates.update());
        kept = 1 - rate * table.weightDecay();
    }

    /** Updates a range of the list's entries, whose gradients lie back to back. */
    void apply(RowList list, int from, int to, long gradients, Scratch scratch) {
        long records = list.addresses().address() + (long) from * Long.BYTES;
        scratch.keep(RowKernels.touch(records, 0, to - from, format.recordWords()));
        var rows = new UpdateRule.Rows(
                to - from,
                format.columns(),
                gradients,
                records,
                format.stateOffset(0),
                format.stateOffset(1) - format.stateOffset(0));
        long factors = scratch.address(Scratch.Use.FACTORS, rows.count());
        long directions = rule.advance(rows, factors, scratch);
        if (format.precision().isHalf()) {
            moveHalves(rows, list.rows().address() + (long) from * Long.BYTES, directions, factors);
        } else {
            FloatSteps.move(rows, kept, directions, factors);
        }
    }

    private void moveHalves(UpdateRule.Rows rows, long numbers, long directions, long factors) {
        Precision precision = format.precision();
        int inLanes = Lanes.whole(rows.dim());
        for (int row = 0; row < rows.count(); row++) {
            long weights = Memory.longAt(rows.records(), row);
            long direction = directions + rows.offset(row);
            float factor = Memory.floatAt(factors, row);
            long rowNoise = noise.ofRow(Memory.longAt(numbers, row));
            int first = RoundingNoise.at(rowNoise, firstColumn);
            if (precision == Precision.FLOAT16) {
                HalfSteps.float16(weights, kept, direction, factor, first, RoundingNoise.step(rowNoise), inLanes);
            } else {
                HalfSteps.bfloat16(weights, kept, direction, factor, first, RoundingNoise.step(rowNoise), inLanes);
            }
            for (int column = inLanes; column < rows.dim(); column++) {
                float moved = Halves.toFloat(precision, Memory.shortAt(weights, column)) * kept
                        - Memory.floatAt(direction, column) * factor;
                Memory.setShort(
                        weights,
                        column,
                        Halves.stochastic(precision, moved, RoundingNoise.at(rowNoise, firstColumn + column)));
            }
        }
    }
}
