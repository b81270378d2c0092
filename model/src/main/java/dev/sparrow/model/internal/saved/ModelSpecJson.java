package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A model's description in JSON. Everything is spelled out, so that no later default can change a saved model. */
public final class ModelSpecJson {
    private ModelSpecJson() {}

    public static Map<String, @Nullable Object> write(ModelSpec model) {
        ModelSettings dense = model.dense();
        Map<String, @Nullable Object> json = Json.object(
                "seed",
                model.seed(),
                "dim",
                model.dim(),
                "tables",
                model.tables().stream().map(ModelSpecJson::write).toList(),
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
        json.putAll(SchemaJson.write(model.schema()));
        return json;
    }

    public static ModelSpec read(Section json) {
        var model = new ModelSpec(
                SchemaJson.read(json),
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

    /** 0.05 rather than 0.05000000074505806. */
    private static double shortest(float value) {
        return Double.parseDouble(Float.toString(value));
    }
}
