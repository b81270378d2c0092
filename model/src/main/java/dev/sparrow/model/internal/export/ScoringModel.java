package dev.sparrow.model.internal.export;

import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.model.internal.encoding.CallRows;
import dev.sparrow.model.internal.encoding.InputColumns;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An export that scores labels. */
public final class ScoringModel implements LoadedModel {
    private final ExportFile export;
    private final InputColumns columns;
    private final List<String> labels;
    private final FrozenKernels kernels;
    private final Pool<ScoringContext> contexts;

    /** Takes the export over, even if it refuses it. Messages name the path. */
    public ScoringModel(ExportFile export, Path path) {
        this.export = export.requireLabels(path);
        columns = new InputColumns(export.model());
        labels = export.model().schema().targets().names();
        kernels = new FrozenKernels();
        contexts = new Pool<>(() -> new ScoringContext(export, columns, kernels));
    }

    @Override
    public ExportFile export() {
        return export;
    }

    public InputColumns columns() {
        return columns;
    }

    public List<String> labels() {
        return labels;
    }

    /** For each of the first so many labels, the score of each row. Throws {@link UnscorableRowException}. */
    public double[][] score(int labelCount, Function<ScoringContext, CallRows> rows) {
        return contexts.use(context -> context.score(labelCount, rows.apply(context)));
    }

    /** A full chunk and one row more take both ways through the network, which packs the weights for each. */
    @Override
    public void warm(int threads) {
        Map<String, String> blank = columns.names().stream().collect(Collectors.toMap(name -> name, _ -> ""));
        List<Map<String, String>> rows = Collections.nCopies(ExportScorer.CHUNK + 1, blank);
        contexts.grow(threads, context -> context.score(0, context.maps().of(Map.of(), rows)));
    }

    /** Packs the weights for many rows, which calls would otherwise block on each other for. It is quicker than {@link #warm}. */
    public void prepare() {
        contexts.grow(1, _ -> {});
    }

    @Override
    public void close() {
        contexts.drain(ScoringContext::close);
        kernels.close();
        export.close();
    }
}
