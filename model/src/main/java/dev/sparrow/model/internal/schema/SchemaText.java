package dev.sparrow.model.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A schema as lines for people to read. */
public final class SchemaText {
    private static final int WIDEST_NAME = 32;

    private SchemaText() {}

    public static List<String> describe(ModelSpec model) {
        return model.retrieval()
                .map(events -> describe(events, model))
                .orElseGet(() -> describe(model.schema(), model));
    }

    private static List<String> describe(Retrieval events, ModelSpec model) {
        Schema schema = model.schema();
        TableSpec items = requireNonNull(model.tablesByName().get(events.item()));
        Column id = new Column.Category(events.item(), items.name(), "", Pooling.SUM, 1);
        int width = Stream.concat(
                        Stream.of(events.user(), events.item(), events.time().orElse("")),
                        events.catalogue().stream().map(Column::name))
                .mapToInt(name -> Math.clamp(name.length(), 1, WIDEST_NAME))
                .max()
                .orElseThrow();
        List<String> lines = new ArrayList<>(List.of(
                line(
                        events.user(),
                        width,
                        "user",
                        "known by the latest " + Wording.count(events.longestHistory(), "event")),
                line(events.item(), width, "item", table(items, id) + ids(items, id, schema))));
        events.time().ifPresent(time -> lines.add(line(time, width, "time", "orders each user's events")));
        addColumns(new Schema(Targets.NONE, events.catalogue(), schema.idCounts()), model.tablesByName(), width, lines);
        return lines;
    }

    private static List<String> describe(Schema schema, ModelSpec model) {
        List<Label> labels = schema.targets().labels();
        int width = Math.clamp(
                schema.columns().stream()
                        .mapToInt(column -> column.feature().name().length())
                        .max()
                        .orElse(0),
                Math.clamp(
                        labels.stream()
                                .mapToInt(label -> label.column().length())
                                .max()
                                .orElse(0),
                        1,
                        WIDEST_NAME),
                WIDEST_NAME);
        List<String> lines = new ArrayList<>();
        labels.forEach(label -> lines.add(line(label.column(), width, "label", label(label))));
        addColumns(schema, model.tablesByName(), width, lines);
        return lines;
    }

    private static void addColumns(Schema schema, Map<String, TableSpec> tables, int width, List<String> lines) {
        for (Column column : schema.columns()) {
            String table = column.bag()
                    .map(bag -> table(requireNonNull(tables.get(bag.table())), column.feature())
                            + ids(requireNonNull(tables.get(bag.table())), column, schema))
                    .orElse("");
            lines.add(
                    switch (column) {
                        case Column.Missing flag ->
                            lines.removeLast() + (flag.filler() ? "" : "; flagged when missing");
                        case Column.Ignored ignored -> line(column.name(), width, "ignored", ignored.reason());
                        case Column.Numeric number ->
                            line(column.name(), width, "number", unit(number, schema) + number(number) + table);
                        case Column.Item item ->
                            line(item.number().name(), width, "number", number(item.number()) + table);
                        case Column.Vector vector ->
                            line(
                                    column.name(),
                                    width,
                                    "vector",
                                    Wording.count(vector.numbers(), "number") + ", standardized");
                        case Column.Time time ->
                            line(column.name(), width, "time", Wording.spelling(time.part()) + ", " + table);
                        case Column.Category list
                        when list.isList() || list.history().isPresent() ->
                            line(
                                    column.name(),
                                    width,
                                    "list",
                                    (list.isList() ? "split at " + Wording.quote(list.separator()) + ", " : "")
                                            + (list.weights().isPresent() ? "weighted " : "")
                                            + list.history()
                                                    .map(history -> "attention of " + Wording.quote(history.query())
                                                            + " over the last " + Wording.count(history.maxLength()))
                                                    .orElse(Wording.spelling(list.pooling()))
                                            + " of " + table + literals(list));
                        case Column.Category category ->
                            line(column.name(), width, "category", table + literals(category));
                    });
        }
    }

    private static String label(Label label) {
        String kind = switch (label) {
            case Label.Binary two ->
                Wording.quote(two.positive()) + " is positive, " + Wording.quote(two.negative()) + " negative";
            case Label.Numeric number ->
                Wording.format("a number with a mean of %.4g, %s loss", number.mean(), Wording.spelling(number.loss()));
        };
        return kind
                + label.given().map(other -> "; given " + Wording.quote(other)).orElse("")
                + (label.weight() == 1 ? "" : "; weight " + label.weight());
    }

    private static String unit(Column column, Schema schema) {
        String unit = schema.units().get(column.name());
        return unit == null ? "" : "in " + Wording.printable(unit) + ", ";
    }

    private static String number(Column.Numeric number) {
        String auto = number.log1p() ? "log1p, standardized" : "standardized";
        return number.lead()
                        .map(lead -> "seconds before " + Wording.quote(lead.column()) + ", ")
                        .orElse("")
                + (number.transform() == Transform.AUTO ? auto : Wording.spelling(number.transform()))
                + switch (number.embedding()) {
                    case Column.Embedding.None _ -> "";
                    case Column.Embedding.Buckets _ -> "; also by bucket, ";
                    case Column.Embedding.ByValue _ -> "; also as an id, ";
                };
    }

    private static String literals(Column.Category category) {
        return category.literals().isEmpty() ? "" : "; takes " + Wording.some(category.literals()) + " for an id";
    }

    /** Buckets and times have a row for each id, which needs no word. */
    private static String ids(TableSpec table, Column column, Schema schema) {
        IdCount count = schema.idCounts().get(table.name());
        return count == null || (table.ids() == IdMapping.IDENTITY && !(column instanceof Column.Category))
                ? ""
                : ", for " + count.describe(table);
    }

    private static String table(TableSpec table, Column column) {
        String shared = table.name().equals(column.name()) ? "" : " in " + Wording.quote(table.name());
        String count = Wording.count(table.rows());
        return switch (table.ids()) {
                    case HASH -> count + " hashed";
                    case IDENTITY -> count;
                    case ZCH -> count + " collision-free";
                    case EXACT -> "exact";
                }
                + " rows x " + table.dim() + shared;
    }

    private static String line(String name, int width, String kind, String detail) {
        return Wording.format("  %-" + width + "s  %-8s  %s", Wording.printable(name), kind, detail);
    }
}
