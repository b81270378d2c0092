package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A model's description in JSON. Everything is spelled out, so that no later default can change a saved model. */
public final class ModelSpecJson {
    private ModelSpecJson() {}

    public static Map<String, @Nullable Object> write(ModelSpec model) {
        Label label = model.schema().label();
        ModelSettings dense = model.dense();
        return Json.object(
                "seed", model.seed(),
                "dim", model.dim(),
                "label",
                        Json.object(
                                "column",
                                label.column(),
                                "positive",
                                label.positive(),
                                "negative",
                                label.negative(),
                                "weight",
                                label.weight(),
                                "offset",
                                label.offset()),
                "columns",
                        model.schema().columns().stream()
                                .map(ModelSpecJson::write)
                                .toList(),
                "tables", model.tables().stream().map(ModelSpecJson::write).toList(),
                "dense",
                        Json.object(
                                "kind",
                                dense.kind(),
                                "bottom",
                                dense.bottom(),
                                "cross-layers",
                                dense.crossLayers(),
                                "top",
                                dense.top(),
                                "optimizer",
                                Wording.spelling(dense.optimizer()),
                                "learning-rate",
                                shortest(dense.learningRate()),
                                "weight-decay",
                                shortest(dense.weightDecay())));
    }

    public static ModelSpec read(Section json) {
        Section label = json.section("label");
        var schema = new Schema(
                new Label(
                        label.text("column"),
                        label.text("positive"),
                        label.text("negative"),
                        label.optionalText("weight").orElse(""),
                        label.has("offset") ? label.number("offset") : 0),
                json.sections("columns").stream().map(ModelSpecJson::column).toList());
        var model = new ModelSpec(
                schema,
                json.sections("tables").stream().map(ModelSpecJson::table).toList(),
                json.integer("dim", 1, TableSpec.MAX_DIM),
                ModelSettings.read(json.section("dense")),
                json.whole("seed", Long.MIN_VALUE, Long.MAX_VALUE));
        requireTables(model, json);
        return model;
    }

    /** The ids of times and buckets are used as row numbers unchecked, so their tables have to be large enough. */
    private static void requireTables(ModelSpec model, Section json) {
        if (model.tables().stream().map(TableSpec::name).distinct().count()
                < model.tables().size()) {
            throw json.invalid("tables", "tables with a name of their own");
        }
        Map<String, TableSpec> tables = model.tablesByName();
        for (Column column : model.schema().columns()) {
            long rows = switch (column) {
                case Column.Time time -> time.part().rows();
                case Column.Numeric number
                when number.embedding() instanceof Column.Embedding.Buckets buckets ->
                    buckets.bounds().size() + 1L;
                default -> 1;
            };
            if (column.bag().isPresent()
                    && column.bag()
                            .map(bag -> tables.get(bag.table()))
                            .filter(table -> table.rows() >= rows)
                            .isEmpty()) {
                throw json.invalid(
                        "tables", "a list with a table that fits the column " + Wording.quote(column.name()));
            }
        }
    }

    private static Map<String, @Nullable Object> write(TableSpec table) {
        return Json.object(
                "name",
                table.name(),
                "rows",
                table.rows(),
                "dim",
                table.dim(),
                "ids",
                Wording.spelling(table.ids()),
                "optimizer",
                Wording.spelling(table.optimizer()),
                "learning-rate",
                shortest(table.learningRate()),
                "init-range",
                shortest(table.initRange()),
                "weight-decay",
                shortest(table.weightDecay()),
                "buckets",
                table.buckets(),
                "eviction",
                Wording.spelling(table.eviction()));
    }

    private static TableSpec table(Section json) {
        return new TableSpec(
                json.text("name"),
                json.whole("rows", 1, TableSpec.MAX_ROWS),
                json.integer("dim", 1, TableSpec.MAX_DIM),
                json.choice("ids", IdMapping.class),
                json.choice("optimizer", Optimizer.class),
                json.nonNegative("learning-rate"),
                json.nonNegative("init-range"),
                json.nonNegative("weight-decay"),
                json.integer("buckets", 0, TableSpec.MAX_BUCKETS),
                json.choice("eviction", Eviction.class));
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

    /** 0.05 rather than 0.05000000074505806. */
    private static double shortest(float value) {
        return Double.parseDouble(Float.toString(value));
    }
}
