package dev.sparrow.data.internal.infer;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sizes the tables of a model whose schema comes from the first events of a stream. */
public final class StreamTables {
    private static final double LEAST_GROWTH = 4;

    /** For a column in which no id has come twice yet. */
    private static final double MOST_GROWTH = 128;

    private StreamTables() {}

    /** The more of a table's uses have brought a new id, the more ids it expects. Their counts become lower bounds. */
    public static ModelSpec withRoomToGrow(Inference.Result inferred, long events, Settings settings) {
        ModelSpec model = inferred.model();
        Settings spelt = settings.forTables(model.tableNames());
        Schema schema = model.schema();
        Map<String, List<Column>> users = TableRules.usersByTable(schema.columns());
        Map<String, IdCount> counts = new HashMap<>();
        List<TableSpec> tables = new ArrayList<>();
        for (TableSpec table : model.tables()) {
            long ids = requireNonNull(schema.idCounts().get(table.name())).ids();
            counts.put(table.name(), new IdCount(ids, true));
            double uses = (double) events
                    * requireNonNull(inferred.loads().get(table.name())).idsPerExample();
            double growth =
                    Math.max(LEAST_GROWTH, StrictMath.pow(MOST_GROWTH, Math.min(1, (double) ids / Math.max(1, uses))));
            boolean grows = requireNonNull(users.get(table.name())).getFirst() instanceof Column.Category;
            TableSpec sized = grows
                    ? spelt.table(table.name())
                            .toSpec(table.name(), () -> TableRules.rowsFor((long) (growth * (double) ids), table.ids()))
                    : table;
            tables.add(table.caseless() ? sized.withoutCase() : sized);
        }
        return model.with(new Schema(schema.targets(), schema.columns(), counts, schema.spellings(), schema.units()))
                .with(List.copyOf(tables), model.dense());
    }
}
