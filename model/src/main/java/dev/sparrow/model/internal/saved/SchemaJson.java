package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.KnownSpelling;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.IdCount;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.LeadClock;
import dev.sparrow.model.internal.schema.Schema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A schema's fields of a model's JSON. A field that an older model lacks is read as that model behaved. */
final class SchemaJson {
    private SchemaJson() {}

    static Map<String, @Nullable Object> write(Schema schema) {
        return Json.object(
                "label", write(schema.label()),
                "columns", schema.columns().stream().map(SchemaJson::write).toList(),
                "id-counts",
                        new TreeMap<>(schema.idCounts())
                                .entrySet().stream()
                                        .map(count -> write(count.getKey(), count.getValue()))
                                        .toList(),
                "spellings",
                        new TreeMap<>(schema.spellings())
                                .entrySet().stream()
                                        .map(entry -> write(entry.getKey(), entry.getValue()))
                                        .toList());
    }

    static Schema read(Section json) {
        List<Column> columns =
                json.sections("columns").stream().map(SchemaJson::column).toList();
        for (int at = 0; at < columns.size(); at++) {
            if (columns.get(at) instanceof Column.Missing flag && (at == 0 || !flags(flag, columns.get(at - 1)))) {
                throw json.invalid("columns", "a list in which each flag follows its column");
            }
            if (columns.get(at) instanceof Column.Numeric number && !hasSoundLead(number, columns)) {
                throw json.invalid(
                        "columns",
                        "a list in which each lead is a number with no lead of its own, and no number with a lead is embedded by value");
            }
        }
        Map<String, IdCount> idCounts = new HashMap<>();
        for (Section count : json.has("id-counts") ? json.sections("id-counts") : List.<Section>of()) {
            idCounts.put(
                    count.text("table"), new IdCount(count.whole("ids", 0, Long.MAX_VALUE), count.flag("lower-bound")));
        }
        Map<String, KnownSpelling> spellings = new HashMap<>();
        for (Section entry : json.has("spellings") ? json.sections("spellings") : List.<Section>of()) {
            spellings.put(
                    entry.text("column"),
                    entry.has("dates")
                            ? entry.choice("dates", DateSpelling.class)
                            : entry.choice("numbers", NumberSpelling.class));
        }
        return new Schema(label(json.section("label")), columns, idCounts, spellings);
    }

    private static Map<String, @Nullable Object> write(String column, KnownSpelling spelling) {
        return switch (spelling) {
            case NumberSpelling numbers -> Json.object("column", column, "numbers", Wording.spelling(numbers));
            case DateSpelling dates -> Json.object("column", column, "dates", Wording.spelling(dates));
        };
    }

    private static boolean flags(Column.Missing flag, Column column) {
        return flag.name().equals(column.name())
                && (column instanceof Column.Numeric || column.bag().isPresent());
    }

    private static boolean hasSoundLead(Column.Numeric number, List<Column> columns) {
        return number.lead().isEmpty()
                || (!(number.embedding() instanceof Column.Embedding.ByValue)
                        && columns.stream()
                                .anyMatch(column -> column instanceof Column.Numeric other
                                        && other.lead().isEmpty()
                                        && other.name()
                                                .equals(number.lead().get().column())));
    }

    private static Map<String, @Nullable Object> write(LeadClock lead) {
        return Json.object("column", lead.column(), "lead-ticks", lead.leadTicks(), "own-ticks", lead.ownTicks());
    }

    private static LeadClock lead(Section json) {
        return new LeadClock(json.text("column"), ticks(json, "lead-ticks"), ticks(json, "own-ticks"));
    }

    private static double ticks(Section json, String key) {
        if (json.number(key) < 1) {
            throw json.invalid(key, "at least 1");
        }
        return json.number(key);
    }

    private static Map<String, @Nullable Object> write(String table, IdCount count) {
        return Json.object("table", table, "ids", count.ids(), "lower-bound", count.isLowerBound());
    }

    private static Map<String, @Nullable Object> write(Label label) {
        return Json.object(
                "column", label.column(),
                "positive", label.positive(),
                "negative", label.negative(),
                "weight", label.weight(),
                "offset", label.offset());
    }

    private static Label label(Section json) {
        return new Label(
                json.text("column"),
                json.text("positive"),
                json.text("negative"),
                json.optionalText("weight").orElse(""),
                json.has("offset") ? json.number("offset") : 0);
    }

    private static Map<String, @Nullable Object> write(Column column) {
        return switch (column) {
            case Column.Ignored ignored ->
                Json.object("kind", "ignore", "name", column.name(), "reason", ignored.reason());
            case Column.Missing _ -> Json.object("kind", "missing", "name", column.name());
            case Column.Time time ->
                Json.object("kind", "time", "name", column.name(), "part", Wording.spelling(time.part()));
            case Column.Category category ->
                Json.object(
                        "kind",
                        "category",
                        "name",
                        column.name(),
                        "table",
                        category.table(),
                        "separator",
                        category.separator(),
                        "pooling",
                        Wording.spelling(category.pooling()),
                        "longest",
                        category.longest(),
                        "literals",
                        category.literals().stream()
                                .map(word -> Json.object("word", word))
                                .toList());
            case Column.Numeric number -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>(Json.object(
                        "kind",
                        "number",
                        "name",
                        column.name(),
                        "transform",
                        Wording.spelling(number.transform()),
                        "log1p",
                        number.log1p(),
                        "range",
                        number.range().equals(Column.Range.ANY)
                                ? null
                                : Json.object(
                                        "min",
                                        number.range().min(),
                                        "max",
                                        number.range().max()),
                        "mean",
                        number.mean(),
                        "deviation",
                        number.deviation(),
                        "embedding",
                        write(number.embedding())));
                number.lead().ifPresent(lead -> fields.put("lead", write(lead)));
                yield fields;
            }
        };
    }

    private static Column column(Section json) {
        String name = json.text("name");
        return switch (json.oneOf("kind", List.of("ignore", "category", "number", "time", "missing"))) {
            case "missing" -> new Column.Missing(name);
            case "time" -> new Column.Time(name, json.choice("part", Column.Time.Part.class));
            case "ignore" -> new Column.Ignored(name, json.text("reason"));
            case "category" ->
                new Column.Category(
                        name,
                        json.text("table"),
                        json.text("separator"),
                        json.choice("pooling", Pooling.class),
                        json.integer("longest", 0, Integer.MAX_VALUE),
                        json.has("literals")
                                ? json.sections("literals").stream()
                                        .map(literal -> literal.text("word"))
                                        .toList()
                                : List.of());
            default -> number(name, json);
        };
    }

    private static Column.Numeric number(String name, Section json) {
        Transform transform = json.choice("transform", Transform.class);
        return new Column.Numeric(
                name,
                transform,
                json.has("log1p") ? json.flag("log1p") : transform == Transform.LOG1P || transform == Transform.AUTO,
                json.has("range") ? range(json.section("range")) : Column.Range.ANY,
                json.number("mean"),
                json.number("deviation"),
                embedding(json.section("embedding")),
                json.has("lead") ? Optional.of(lead(json.section("lead"))) : Optional.empty());
    }

    private static Column.Range range(Section json) {
        if (json.number("max") < json.number("min")) {
            throw json.invalid("max", "no less than min");
        }
        return new Column.Range(json.number("min") + 0.0, json.number("max") + 0.0);
    }

    private static Map<String, @Nullable Object> write(Column.Embedding embedding) {
        return switch (embedding) {
            case Column.Embedding.None _ -> Json.object("kind", "none");
            case Column.Embedding.ByValue value -> Json.object("kind", "value", "clamped", value.clamped());
            case Column.Embedding.Buckets buckets -> Json.object("kind", "buckets", "bounds", buckets.bounds());
        };
    }

    private static Column.Embedding embedding(Section json) {
        return switch (json.oneOf("kind", List.of("none", "value", "buckets"))) {
            case "none" -> new Column.Embedding.None();
            case "value" -> new Column.Embedding.ByValue(json.has("clamped") && json.flag("clamped"));
            default -> new Column.Embedding.Buckets(json.numbers("bounds"));
        };
    }
}
