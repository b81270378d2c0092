package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schema's fields of a model's JSON. A field that an older model lacks is read as that model behaved. */
final class SchemaJson {
    private SchemaJson() {}

    static Map<String, @Nullable Object> write(Schema schema) {
        return Json.object(
                "label",
                write(schema.label()),
                "columns",
                schema.columns().stream().map(SchemaJson::write).toList());
    }

    static Schema read(Section json) {
        return new Schema(
                label(json.section("label")),
                json.sections("columns").stream().map(SchemaJson::column).toList());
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
            case Column.Time time ->
                Json.object("kind", "time", "name", column.name(), "part", Wording.spelling(time.part()));
            case Column.Category category ->
                Json.object(
                        "kind", "category",
                        "name", column.name(),
                        "table", category.table(),
                        "separator", category.separator(),
                        "pooling", Wording.spelling(category.pooling()),
                        "longest", category.longest());
            case Column.Numeric number ->
                Json.object(
                        "kind", "number",
                        "name", column.name(),
                        "transform", Wording.spelling(number.transform()),
                        "mean", number.mean(),
                        "deviation", number.deviation(),
                        "embedding", write(number.embedding()));
        };
    }

    private static Column column(Section json) {
        String name = json.text("name");
        return switch (json.oneOf("kind", List.of("ignore", "category", "number", "time"))) {
            case "time" -> new Column.Time(name, json.choice("part", Column.Time.Part.class));
            case "ignore" -> new Column.Ignored(name, json.text("reason"));
            case "category" ->
                new Column.Category(
                        name,
                        json.text("table"),
                        json.text("separator"),
                        json.choice("pooling", Pooling.class),
                        json.integer("longest", 0, Integer.MAX_VALUE));
            default ->
                new Column.Numeric(
                        name,
                        json.choice("transform", Transform.class),
                        json.number("mean"),
                        json.number("deviation"),
                        embedding(json.section("embedding")));
        };
    }

    private static Map<String, @Nullable Object> write(Column.Embedding embedding) {
        return switch (embedding) {
            case Column.Embedding.None _ -> Json.object("kind", "none");
            case Column.Embedding.ByValue _ -> Json.object("kind", "value");
            case Column.Embedding.Buckets buckets -> Json.object("kind", "buckets", "bounds", buckets.bounds());
        };
    }

    private static Column.Embedding embedding(Section json) {
        return switch (json.oneOf("kind", List.of("none", "value", "buckets"))) {
            case "none" -> new Column.Embedding.None();
            case "value" -> new Column.Embedding.ByValue();
            default -> new Column.Embedding.Buckets(json.numbers("bounds"));
        };
    }
}
