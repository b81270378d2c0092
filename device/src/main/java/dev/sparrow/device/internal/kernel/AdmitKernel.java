package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import java.util.List;

/** Admission and expiry in the exact tables of a step. */
final class AdmitKernel {
    private static final int ROWS_PER_PART = 512;

    private AdmitKernel() {}

    static Task task(Op.AdmitRows op) {
        List<TableSlice> slices = op.layout().tables();
        InitialValues[] values = slices.stream()
                .map(slice -> InitialValues.of(op.seed(), slice.table()))
                .toArray(InitialValues[]::new);
        return Task.rows(op.rows(), values.length, ROWS_PER_PART, (table, from, to, scratch) -> {
            TableSlice slice = slices.get(table);
            if (slice.table().isExact()) {
                scratch.keep(RowKernels.touch(
                        op.rows().addresses().address(),
                        from,
                        to,
                        slice.format().recordWords()));
                admit(op, slice, values[table], from, to);
            }
        });
    }

    private static void admit(Op.AdmitRows op, TableSlice slice, InitialValues values, int from, int to) {
        RowFormat format = slice.format();
        Retention retention = slice.table().retention();
        int usesOffset = format.usesOffset();
        int stampOffset = format.stampOffset();
        for (int entry = from; entry < to; entry++) {
            long record = op.rows().address(entry);
            int stamp = Memory.intAt(record + stampOffset, 0);
            int uses = retention.hasExpired(stamp, op.lastTurn()) ? 0 : Memory.intAt(record + usesOffset, 0);
            if (uses != Usage.ADMITTED) {
                if (op.learns()) {
                    uses += retention.minCount() > 1 ? Memory.intAt(op.uses().address(), entry) : 1;
                }
                if (op.learns() && uses >= retention.minCount()) {
                    values.fillRecord(op.rows().row(entry), slice.columnOffset(), format, record);
                    uses = Usage.ADMITTED;
                } else {
                    // This also undoes the update that it got the last time.
                    Memory.clear(record, usesOffset);
                }
                Memory.setInt(record + usesOffset, 0, uses);
            }
            Memory.setInt(record + stampOffset, 0, op.learns() ? (int) op.lastTurn() + 1 : stamp);
        }
    }
}
