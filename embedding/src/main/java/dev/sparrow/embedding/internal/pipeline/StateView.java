package dev.sparrow.embedding.internal.pipeline;

import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.ArrayList;
import java.util.List;

/**
 * One named part of a table's optimizer state, such as {@code user.momentum1}, as it lies in the records of a slice.
 *
 * @param offset the bytes before it in a record
 * @param width its floats for each row
 */
public record StateView(String name, TableSlice slice, int offset, int width) {
    public static List<StateView> of(TableSlice slice) {
        RowFormat format = slice.format();
        List<StateView> views = new ArrayList<>();
        for (String part : format.optimizer().stateNames()) {
            views.add(new StateView(
                    slice.table().name() + "." + part, slice, format.stateOffset(views.size()), format.stateWidth()));
        }
        return views;
    }

    /** The shape of the tensor for so many rows. */
    public List<Long> shape(long rows) {
        TableSpec table = slice.table();
        return table.optimizer().hasRowState() ? List.of(rows) : List.of(rows, (long) table.dim());
    }
}
