package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.model.internal.encoding.ListReader;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.LeadClock;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Measures a log for a model whose schema is settled. Rows that a screening has found bad are left out. */
public final class KnownSchema {
    private final Dataset dataset;
    private final ModelSpec model;
    private final DatasetProfile profile;
    private final TableRules rules;
    private final Map<String, List<Column>> byTable;

    public KnownSchema(Dataset dataset, ModelSpec model, Settings settings) {
        this.dataset = dataset;
        this.model = model;
        dataset.spellings().expect(model.schema());
        Map<String, Optional<FeatureSettings>> wanted = new LinkedHashMap<>();
        model.schema()
                .columns()
                .forEach(column -> kindOf(column).ifPresent(kind -> wanted.put(column.name(), Optional.of(kind))));
        Map<String, LeadClock> leads = new HashMap<>();
        Map<String, Reading> readings = new HashMap<>();
        Map<String, List<String>> itemIds = model.schema().itemIds();
        for (Column column : model.schema().columns()) {
            if (column instanceof Column.Numeric number) {
                number.lead().ifPresent(lead -> leads.put(number.name(), lead));
            } else if (column instanceof Column.Category list && list.isList()) {
                readings.put(
                        list.name(),
                        new Reading.Lists(ListReader.of(list), itemIds.getOrDefault(list.name(), List.of())));
            }
        }
        profile = new DatasetProfile(
                dataset, DatasetProfile.Target.of(model.schema().targets()), wanted, leads, readings, settings);
        rules = new TableRules(profile, settings);
        byTable = TableRules.usersByTable(model.schema().columns());
    }

    /** For a model that was made from this log. It stays as it is. */
    public Inference.Result ofOwnDataset() {
        Map<String, TableLoad> loads = new HashMap<>();
        byTable.forEach((table, users) -> loads.put(table, rules.load(users, rules.distinctIds(users))));
        return new Inference.Result(model, loads, profile.classWeights(1), profile.labelIsSorted(), List.of());
    }

    /** For a model that was trained on other files. Its ranges and its counts of ids take this log in. */
    public Inference.Result ofFurtherDataset() {
        Schema old = model.schema();
        Map<String, TableSpec> tables = model.tablesByName();
        Map<String, TableLoad> loads = new HashMap<>();
        Map<String, IdCount> counts = new HashMap<>();
        tables.forEach((name, table) -> {
            List<Column> users = byTable.getOrDefault(name, List.of());
            if (!users.isEmpty()) {
                // The ids of the earlier files are in the table too, and may be others.
                IdCount before = old.idCounts().get(name);
                long known = before == null ? 0 : before.ids();
                loads.put(name, rules.load(users, table.isExact() ? known + rules.distinctIds(users) : table.rows()));
                counts.put(name, new IdCount(Math.max(rules.distinctIds(users), known), true));
            }
        });
        List<Column> columns = old.columns().stream()
                .map(column -> column.withNumber(this::widened))
                .toList();
        return new Inference.Result(
                model.with(dataset.spellings().record(new Schema(old.targets(), columns, counts))),
                loads,
                profile.classWeights(1),
                profile.labelIsSorted(),
                List.of());
    }

    /** A column that has left its range altogether is a clock or a counter. It would leave the next one too, so it stays clamped. */
    private Column.Numeric widened(Column.Numeric number) {
        CellCounts cells = profile.column(number.name()).counts();
        Column.Range old = number.range();
        boolean hasMovedOn = old.min() < old.max() && (cells.min >= old.max() || cells.max <= old.min());
        return hasMovedOn
                ? number
                : number.with(new Column.Range(Math.min(old.min(), cells.min), Math.max(old.max(), cells.max)));
    }

    private static Optional<FeatureSettings> kindOf(Column column) {
        return switch (column) {
            case Column.Category category ->
                Optional.of(new FeatureSettings.Category(
                        Optional.empty(),
                        Optional.of(category.separator()),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()));
            case Column.Numeric number -> Optional.of(new FeatureSettings.Numeric(number.transform()));
            case Column.Time _ -> Optional.of(new FeatureSettings.Time(true));
            case Column.Vector _ -> Optional.of(new FeatureSettings.Vector(OptionalInt.empty()));
            case Column.Missing _, Column.Ignored _, Column.Item _ -> Optional.empty();
        };
    }
}
