package dev.sparrow.model.internal.schema;

import com.typesafe.config.ConfigUtil;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A schema as settings, with which another run reads the same columns in the same way and no others. */
public final class SchemaSettings {
    private SchemaSettings() {}

    /** The text of a HOCON file. */
    public static String render(ModelSpec model) {
        List<String> lines = new ArrayList<>(List.of("data {"));
        lines.addAll(model.retrieval()
                .map(SchemaSettings::events)
                .orElseGet(() -> labels(model.schema().targets())));
        addFeatures(
                model,
                model.retrieval()
                        .map(Retrieval::catalogue)
                        .orElse(model.schema().columns()),
                lines);
        return String.join("\n", lines) + "\n";
    }

    private static List<String> events(Retrieval columns) {
        List<String> lines = new ArrayList<>(List.of(
                "  user = " + ConfigUtil.quoteString(columns.user()),
                "  item = " + ConfigUtil.quoteString(columns.item())));
        columns.time().ifPresent(time -> lines.add("  time = " + ConfigUtil.quoteString(time)));
        return lines;
    }

    private static List<String> labels(Targets targets) {
        List<String> names =
                targets.names().stream().map(ConfigUtil::quoteString).toList();
        List<String> lines = new ArrayList<>(List.of("  label = " + (names.size() == 1 ? names.getFirst() : names)));
        if (!targets.weight().isEmpty()) {
            lines.add("  weight = " + ConfigUtil.quoteString(targets.weight()));
        }
        for (Label label : targets.labels()) {
            lines.add(
                    targets.isOneBinary() && label.weight() == 1 && label instanceof Label.Binary only
                            ? "  positive = " + ConfigUtil.quoteString(only.positive())
                            : "  labels." + ConfigUtil.quoteString(label.column()) + " { " + label(label) + " }");
        }
        return lines;
    }

    private static void addFeatures(ModelSpec model, List<Column> columns, List<String> lines) {
        lines.addAll(List.of("  infer = false", "  features {"));
        for (String column : model.schema().targets().numberColumns()) {
            String mark = spelling(column, model.schema());
            if (!mark.isEmpty()) {
                lines.add("    " + ConfigUtil.quoteString(column) + " { kind = ignore" + mark + " }");
            }
        }
        Set<String> categoryTables = new HashSet<>();
        for (Column column : columns) {
            feature(column, model.schema())
                    .map(body -> "    " + ConfigUtil.quoteString(column.name()) + " { " + body
                            + spelling(column.name(), model.schema()) + " }")
                    // The parts of a time stand next to each other, and share their line.
                    .filter(line -> !line.equals(lines.getLast()))
                    .ifPresent(lines::add);
            if (column instanceof Column.Category category) {
                categoryTables.add(category.table());
            }
        }
        lines.addAll(List.of("  }", "}", "tables {"));
        for (TableSpec table : model.tables()) {
            // Under the name "default", these would become the settings of every table.
            if (categoryTables.contains(table.name()) && !table.name().equals("default")) {
                lines.add("  " + ConfigUtil.quoteString(table.name()) + " { "
                        + (table.isExact() ? "" : "rows = " + table.rows() + ", ") + "ids = "
                        + Wording.spelling(table.ids()) + " }");
            }
        }
        lines.add("}");
    }

    private static String label(Label label) {
        String kind = switch (label) {
            case Label.Binary two -> "kind = binary, positive = " + ConfigUtil.quoteString(two.positive());
            case Label.Numeric number -> "kind = number, loss = " + Wording.spelling(number.loss());
        };
        return kind + ", weight = " + label.weight()
                + label.given()
                        .map(other -> ", given = " + ConfigUtil.quoteString(other))
                        .orElse("");
    }

    private static String spelling(String column, Schema schema) {
        String unit = schema.units().get(column);
        return (unit == null ? "" : ", unit = " + ConfigUtil.quoteString(unit))
                + switch (schema.spellings().get(column)) {
                    case NumberSpelling.DECIMAL_POINT -> ", decimal-mark = point";
                    case NumberSpelling.DECIMAL_COMMA -> ", decimal-mark = comma";
                    case DateSpelling.DAY_FIRST -> ", date-order = day-first";
                    case DateSpelling.MONTH_FIRST, DateSpelling.ALWAYS_MONTH_FIRST -> ", date-order = month-first";
                    case null, default -> "";
                };
    }

    private static Optional<String> feature(Column column, Schema schema) {
        return switch (column) {
            case Column.Ignored _, Column.Missing _, Column.Item _ -> Optional.empty();
            case Column.Vector vector -> Optional.of("kind = vector, length = " + vector.numbers());
            case Column.Numeric number ->
                Optional.of("kind = number, transform = " + Wording.spelling(number.transform()));
            case Column.Time time ->
                Optional.of(
                        schema.columns().contains(new Column.Time(time.name(), Column.Time.Part.HOUR))
                                ? "kind = time"
                                : "kind = date");
            case Column.Category category ->
                Optional.of("kind = category, table = " + ConfigUtil.quoteString(category.table()) + ", separator = "
                        + ConfigUtil.quoteString(category.separator()) + ", pooling = "
                        + category.history()
                                .map(history -> "attention, query = " + ConfigUtil.quoteString(history.query())
                                        + ", max-length = " + history.maxLength())
                                .orElse(Wording.spelling(category.pooling()))
                        + (category.isList()
                                ? ", weighted = " + category.weights().isPresent()
                                : ""));
        };
    }
}
