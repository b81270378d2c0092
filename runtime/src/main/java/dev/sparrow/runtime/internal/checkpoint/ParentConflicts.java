package dev.sparrow.runtime.internal.checkpoint;

import com.typesafe.config.Config;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.LabelSettings;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Targets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the settings that ask for another schema or other shapes than a parent has. One that agrees with it is no conflict. */
final class ParentConflicts {
    private final Manifest parent;
    private final ModelSpec old;
    private final Config given;
    private final Settings settings;
    private final List<String> keys = new ArrayList<>();

    private ParentConflicts(Manifest parent, Overrides overrides, Settings settings) {
        this.parent = parent;
        this.settings = settings;
        old = parent.model();
        given = overrides.given();
    }

    /** {@code settings} are the overrides over the parent's, and {@code header} is that of the first new file. */
    static List<String> find(Manifest parent, Overrides overrides, Settings settings, Header header) {
        var conflicts = new ParentConflicts(parent, overrides, settings);
        conflicts.checkLabel(header);
        conflicts.checkColumns();
        conflicts.checkShapes();
        return List.copyOf(conflicts.keys);
    }

    private void checkLabel(Header header) {
        Targets targets = old.schema().targets();
        List<String> columns = targets.names().stream().map(header::spelling).toList();
        require(settings.data().labels().stream().map(header::resolve).toList().equals(columns), "data", "label");
        settings.data().labelSettings().forEach((name, set) -> {
            int at = columns.indexOf(header.resolve(name));
            require(
                    !isGiven("data", "labels", name)
                            || (at >= 0 && agrees(targets.labels().get(at), set, header)),
                    "data",
                    "labels",
                    name);
        });
        require(
                settings.data()
                        .weight()
                        .or(() -> header.columnOf(Header.Type.WEIGHT))
                        .or(() -> Optional.of(targets.weight()).filter(_ -> header.isSparse()))
                        .orElse("")
                        .equalsIgnoreCase(targets.weight()),
                "data",
                "weight");
        require(
                !isGiven("data", "positive")
                        || isPositive(targets.labels().getFirst(), given.getString("data.positive")),
                "data",
                "positive");
    }

    /** As a cell of the label column would be read. */
    private static boolean isPositive(Label label, String value) {
        return label instanceof Label.Binary two
                && two.isPositive(Cells.of(value.strip()).label(0));
    }

    private static boolean agrees(Label label, LabelSettings set, Header header) {
        return set.kind()
                        .map(kind -> (kind == LabelSettings.Kind.NUMBER) == label instanceof Label.Numeric)
                        .orElse(true)
                && set.positive().map(value -> isPositive(label, value)).orElse(true)
                && set.loss()
                        .map(loss -> label instanceof Label.Numeric number && number.loss() == loss)
                        .orElse(true)
                && set.weight().orElse(label.weight()) == label.weight()
                && (set.given().isEmpty()
                        || set.given().map(header::resolve).equals(label.given().map(header::spelling)));
    }

    private static boolean agrees(Column.Category category, FeatureSettings.Category set) {
        if (category.history().isEmpty()) {
            return set.attention().isEmpty() && set.pooling().orElse(category.pooling()) == category.pooling();
        }
        Column.History history = category.history().get();
        return set.pooling().isEmpty()
                && set.attention()
                        .map(asked -> asked.query().equalsIgnoreCase(history.query())
                                && asked.maxLength().orElse(history.maxLength()) == history.maxLength())
                        .orElse(true);
    }

    private void checkColumns() {
        Map<String, FeatureSettings> features = settings.data().features();
        features.forEach((name, feature) ->
                require(!isGiven("data", "features", name) || agrees(name, feature), "data", "features", name));
        boolean infers = settings.data().infer();
        if (infers
                != (!parent.settings().hasPath("data.infer")
                        || parent.settings().getBoolean("data.infer"))) {
            // The columns that no setting names would all be left out, or else all be inferred.
            require(
                    old.schema().columns().stream()
                            .filter(column -> !features.containsKey(Names.spelling(column.name(), features.keySet())))
                            .filter(column -> !column.name().isEmpty()
                                    && !column.name()
                                            .equals(old.schema().targets().weight()))
                            .allMatch(column -> column instanceof Column.Ignored != infers),
                    "data",
                    "infer");
        }
    }

    private boolean agrees(String key, FeatureSettings feature) {
        String name = Names.spelling(key, old.schema().names());
        List<Column> columns = old.schema().columns().stream()
                .filter(column -> column.name().equals(name) && !(column instanceof Column.Ignored))
                .toList();
        return switch (feature) {
            case FeatureSettings.Ignore _ -> columns.isEmpty();
            case FeatureSettings.Time time ->
                columns.contains(new Column.Time(name, Column.Time.Part.WEEKDAY))
                        && columns.contains(new Column.Time(name, Column.Time.Part.HOUR)) == time.withHour();
            case FeatureSettings.Numeric set ->
                columns.stream()
                        .anyMatch(column -> column instanceof Column.Numeric number
                                && keepsUnit(key, name)
                                && (!isGiven("data", "features", key, "transform")
                                        || number.transform() == set.transform()));
            case FeatureSettings.Category set ->
                columns.stream()
                        .anyMatch(column -> column instanceof Column.Category category
                                && set.table().orElse(category.table()).equals(category.table())
                                && set.separator().orElse(category.separator()).equals(category.separator())
                                && agrees(category, set)
                                && set.weighted().orElse(category.weights().isPresent())
                                        == category.weights().isPresent());
            case FeatureSettings.Vector set ->
                columns.stream()
                        .anyMatch(column -> column instanceof Column.Vector vector
                                && set.length().orElse(vector.numbers()) == vector.numbers());
        };
    }

    private boolean keepsUnit(String key, String name) {
        String unit = settings.data().files().columnUnits().get(key);
        return unit == null || old.schema().units().getOrDefault(name, unit).equals(unit);
    }

    private void checkShapes() {
        require(settings.train().seed() == old.seed(), "train", "seed");
        ModelSettings asked = settings.modelIsAuto() && old.dense().kind() == ModelSettings.Kind.WIDE_DLRM
                ? settings.model().withKind(ModelSettings.Kind.WIDE_DLRM)
                : settings.model();
        boolean isCustom = old.dense().kind() == ModelSettings.Kind.CUSTOM;
        require(
                (isCustom
                                ? settings.modelIsAuto()
                                : asked.frozen().equals(old.dense().frozen()))
                        && settings.model().optimizer() == old.dense().optimizer(),
                "model");
        Map<String, TableSpec> tables = old.tablesByName();
        settings.namedTables().keySet().forEach(name -> require(tables.containsKey(name), "tables", name));
        old.tables().forEach(this::checkTable);
    }

    private void checkTable(TableSpec table) {
        TableSettings set = settings.table(table.name());
        check(table, "dim", set.dimIsAuto() || set.dim() == table.dim());
        check(table, "optimizer", set.optimizer().orElse(table.optimizer()) == table.optimizer());
        check(table, "init-range", set.initRange() == table.initRange());
        // The encoding of a number or a time decides its rows and ids, whatever the default is.
        if (settings.shapesTable(table.name()) || holdsCategories(table)) {
            check(table, "rows", table.isExact() || set.rows().orElse(table.rows()) == table.rows());
            check(table, "ids", set.ids() == table.ids());
            // An ensemble's crosses would go on scoring an id that its table has dropped.
            boolean mayDrop = table.isExact() && old.ensemble().isEmpty();
            check(table, "min-count", mayDrop || set.retention().minCount() == 1);
            check(table, "expire-after", mayDrop || set.retention().expireAfter() == 0);
        }
        if (table.ids() == IdMapping.ZCH) {
            check(table, "buckets", set.buckets().orElse(table.buckets()) == table.buckets());
            check(table, "eviction", set.eviction() == table.eviction());
        }
    }

    private boolean holdsCategories(TableSpec table) {
        return old.schema().columns().stream()
                .anyMatch(column -> column instanceof Column.Category category
                        && category.table().equals(table.name()));
    }

    private void check(TableSpec table, String key, boolean same) {
        require(
                same || !(isGiven("tables", table.name(), key) || isGiven("tables", "default", key)),
                "tables",
                table.name(),
                key);
    }

    /** Only what the user gives now counts, since a parent may hold settings that it did not obey. */
    private boolean isGiven(String... path) {
        return given.hasPath(Wording.key(path));
    }

    private void require(boolean same, String... path) {
        if (!same) {
            keys.add(Wording.key(path));
        }
    }
}
