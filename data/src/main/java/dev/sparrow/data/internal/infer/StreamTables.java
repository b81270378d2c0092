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
    /** The stream is taken to have this many times the ids of its start. Rows that are never used take no memory. */
    private static final int GROWTH = 64;

    private StreamTables() {}

    /** The counts of ids become lower bounds. */
    public static ModelSpec withRoomToGrow(ModelSpec model, Settings settings) {
        Settings spelt = settings.forTables(model.tableNames());
        Schema schema = model.schema();
        Map<String, List<Column>> users = TableRules.usersByTable(schema.columns());
        Map<String, IdCount> counts = new HashMap<>();
        List<TableSpec> tables = new ArrayList<>();
        for (TableSpec table : model.tables()) {
            long ids = requireNonNull(schema.idCounts().get(table.name())).ids();
            counts.put(table.name(), new IdCount(ids, true));
            boolean grows = requireNonNull(users.get(table.name())).getFirst() instanceof Column.Category;
            TableSpec sized = grows
                    ? spelt.table(table.name())
                            .toSpec(table.name(), () -> TableRules.rowsFor(GROWTH * ids, table.ids()))
                    : table;
            tables.add(table.caseless() ? sized.withoutCase() : sized);
        }
        return model.with(new Schema(schema.targets(), schema.columns(), counts, schema.spellings(), schema.units()))
                .with(List.copyOf(tables), model.dense());
    }
}
