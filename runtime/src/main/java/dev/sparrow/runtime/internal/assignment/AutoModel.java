package dev.sparrow.runtime.internal.assignment;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.model.internal.dense.LinearPath;
import dev.sparrow.model.internal.safetensors.InitialWeights;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.checkpoint.ParentModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Settles what a new model takes neither from its log nor from a setting. */
public final class AutoModel {
    /** Beside a linear path, the products of embeddings are left to find what is harder, and gain from longer steps. */
    private static final float ADAGRAD_RATE = 0.04f;

    /** Up to an epoch of so many steps, the dense weights take the usual rate. */
    private static final double SHORT_EPOCH = 320;

    private static final double LEAST_RATE = 1e-4;

    private AutoModel() {}

    /**
     * Adam's noise moves the dense weights by about the rate times the root of the steps. Over a long epoch that changes what an
     * embedding means between two uses of its id, so the rate falls to keep the product as it is.
     */
    static ModelSpec withDenseRate(Assignment first, Optional<ParentModel> parent, Dataset dataset) {
        Settings settings = first.settings();
        ModelSpec model = first.model();
        if (!settings.denseRateIsAuto()
                || !settings.modelIsAuto()
                || model.dense().optimizer() != Optimizer.ADAM
                || first.progress().initialWeights().isPresent()) {
            return model;
        }
        // With set epochs, inputs in their turn train as the first would, and then --from on the others.
        long rows = settings.train().byInput() ? dataset.rowsOfFirstPath() : dataset.usedRows();
        double steps = (double) rows / settings.train().batchSize();
        float own = (float) Math.clamp(
                ModelSettings.USUAL_RATE * Math.sqrt(SHORT_EPOCH / steps), LEAST_RATE, ModelSettings.USUAL_RATE);
        float rate = parent.map(earlier -> earlier.manifest().model().dense().learningRate())
                .map(inherited -> settings.train().stopsEarly() ? Math.min(inherited, own) : inherited)
                .orElse(own);
        return model.with(model.tables(), model.dense().withRate(rate));
    }

    /** A model whose tables are all {@code identity} is meant to be read by PyTorch. Crosses know no min-count and no expiry. */
    static boolean suitsEnsemble(ModelSpec model, Settings settings) {
        return settings.modelIsAuto()
                && settings.train().stopsEarly()
                && model.schema().targets().isOneBinary()
                && model.dense().kind() == ModelSettings.Kind.DLRM
                && model.dense().experts() == 0
                && model.tables().stream().allMatch(table -> table.retention().keepsEveryId())
                && !isForPyTorch(model);
    }

    private static boolean isForPyTorch(ModelSpec model) {
        Map<String, TableSpec> tables = model.tablesByName();
        List<String> categories = model.schema().columns().stream()
                .filter(Column.Category.class::isInstance)
                .flatMap(column -> column.bag().stream())
                .map(Column.Bag::table)
                .toList();
        return !categories.isEmpty()
                && categories.stream()
                        .allMatch(table -> requireNonNull(tables.get(table)).ids() == IdMapping.IDENTITY);
    }

    /** A file of first weights shows how many dense inputs its model had, and which shape the default had given it. */
    public static ModelSpec settle(ModelSpec inferred, Settings settings, Optional<Path> initialWeights) {
        Settings spelt = settings.forTables(inferred.tableNames());
        if (initialWeights.isEmpty()) {
            return settings.modelIsAuto()
                    ? withLinearTerms(withRates(withNarrowRows(withANumber(inferred), spelt), spelt))
                    : inferred;
        }
        Map<String, List<Long>> shapes = InitialWeights.shapesIn(initialWeights.get());
        long inputs =
                shapes.getOrDefault("bottom.0.weight", List.of(0L)).stream().reduce(0L, (_, last) -> last);
        ModelSpec fitting = Stream.of(inferred, withANumber(inferred), withoutFlags(inferred))
                .filter(model -> model.schema().numberCount() == inputs)
                .findFirst()
                .orElse(inferred);
        if (!settings.modelIsAuto()) {
            return fitting;
        }
        ModelSpec narrow = withNarrowRows(fitting, spelt);
        List<Long> lastBiases = shapes.get("bottom." + fitting.dense().bottom().size() + ".bias");
        ModelSpec shaped = List.of((long) narrow.dim()).equals(lastBiases) ? narrow : fitting;
        return shapes.containsKey("first-order.0.weight") ? withLinearTerms(shaped) : shaped;
    }

    /** A DLRM has room for one linear path. Several labels would compete for it, and the weaker would hardly learn what an id does alone. */
    private static ModelSpec withLinearTerms(ModelSpec model) {
        return model.schema().targets().labels().size() == 1 || isForPyTorch(model)
                ? model
                : new ModelSpec(
                        model.schema(),
                        model.tables(),
                        model.dim(),
                        model.dense().withKind(ModelSettings.Kind.WIDE_DLRM),
                        model.seed());
    }

    /** Without a bottom network, a DLRM cannot see what one category does alone. Identity tables keep the shape that PyTorch expects. */
    private static ModelSpec withANumber(ModelSpec model) {
        List<Column> columns = new ArrayList<>(model.schema().columns());
        boolean hashes = model.tables().stream().anyMatch(table -> table.ids() != IdMapping.IDENTITY)
                || columns.stream().anyMatch(Column.Time.class::isInstance);
        if (model.schema().numberCount() > 0 || !hashes) {
            return model;
        }
        int last = columns.size() - 1;
        while (columns.get(last).bag().isEmpty()) {
            last--;
        }
        columns.add(last + 1, new Column.Missing(columns.get(last).name(), /* filler= */ true));
        return model.withColumns(columns);
    }

    /**
     * A large table would have one Adagrad rate for each row. The linear path's cell then sets that rate, and the others hardly learn their
     * products. Half as many cells with a rate each take no more memory, and give a better model.
     */
    private static ModelSpec withNarrowRows(ModelSpec model, Settings settings) {
        boolean isOpen = model.tables().stream()
                .map(table -> settings.table(table.name()))
                .allMatch(set -> set.dimIsAuto() && set.optimizer().isEmpty() && set.precision() == Precision.FLOAT32);
        if (!isOpen
                || isForPyTorch(model)
                || LinearPath.of(model).isEmpty()
                || model.tables().stream().noneMatch(table -> table.optimizer().hasRowState())) {
            return model;
        }
        int dim = model.dim() / 2;
        List<TableSpec> tables = model.tables().stream()
                .map(table -> table.withShape(dim, Optimizer.ADAGRAD))
                .toList();
        return new ModelSpec(model.schema(), tables, dim, model.dense(), model.seed());
    }

    private static ModelSpec withRates(ModelSpec model, Settings settings) {
        if (LinearPath.of(model).isEmpty()) {
            return model;
        }
        List<TableSpec> tables = model.tables().stream()
                .map(table -> table.optimizer().isAdagrad()
                                && settings.table(table.name()).learningRate().isEmpty()
                        ? table.withRates(ADAGRAD_RATE, table.weightDecay())
                        : table)
                .toList();
        return model.with(tables, model.dense());
    }

    private static ModelSpec withoutFlags(ModelSpec model) {
        return model.withColumns(model.schema().columns().stream()
                .filter(column -> !(column instanceof Column.Missing))
                .toList());
    }
}
