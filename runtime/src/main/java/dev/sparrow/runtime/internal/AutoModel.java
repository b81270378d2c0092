package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.model.internal.dense.LinearPath;
import dev.sparrow.model.internal.safetensors.InitialWeights;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Settles what a new model takes neither from its log nor from a setting. */
final class AutoModel {
    /** Beside a linear path, the products of embeddings are left to find what is harder, and gain from longer steps. */
    private static final float ADAGRAD_RATE = 0.04f;

    private AutoModel() {}

    /** A file of first weights shows how many dense inputs its model had. */
    static ModelSpec settle(ModelSpec inferred, Settings settings, Optional<Path> initialWeights) {
        if (initialWeights.isEmpty()) {
            return settings.modelIsAuto() ? withRates(withANumber(inferred), settings) : inferred;
        }
        long inputs = InitialWeights.denseInputs(initialWeights.get());
        return Stream.of(inferred, withANumber(inferred), withoutFlags(inferred))
                .filter(model -> model.schema().numberCount() == inputs)
                .findFirst()
                .orElse(inferred);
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
        columns.add(last + 1, new Column.Missing(columns.get(last).name()));
        return model.withColumns(columns);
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
        return new ModelSpec(model.schema(), tables, model.dim(), model.dense(), model.seed());
    }

    private static ModelSpec withoutFlags(ModelSpec model) {
        return model.withColumns(model.schema().columns().stream()
                .filter(column -> !(column instanceof Column.Missing))
                .toList());
    }
}
