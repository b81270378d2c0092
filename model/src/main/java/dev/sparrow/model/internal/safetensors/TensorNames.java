package dev.sparrow.model.internal.safetensors;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** What a model's tensors are called, and their shapes. */
public final class TensorNames {
    private TensorNames() {}

    /** The dense weights in order, then each table's. A collision-free or exact table also has the id of each row. */
    public static Map<String, List<Long>> shapesOf(ModelSpec model, ToLongFunction<TableSpec> rowsOf) {
        Map<String, List<Long>> shapes = new LinkedHashMap<>();
        model.weights()
                .all()
                .forEach(tensor -> shapes.put(tensor.name(), tensor.parameter().shape()));
        for (TableSpec table : model.tables()) {
            long rows = rowsOf.applyAsLong(table);
            shapes.put(ModelSpec.tensorName(table), List.of(rows, (long) table.dim()));
            if (hasIds(table)) {
                shapes.put(ids(table), List.of(rows));
            }
        }
        return shapes;
    }

    static boolean hasIds(TableSpec table) {
        return table.isCollisionFree() || table.isExact();
    }

    public static String ids(TableSpec table) {
        return "tables." + table.name() + ".ids";
    }

    public static String of(StateView view) {
        return "tables." + view.name();
    }
}
