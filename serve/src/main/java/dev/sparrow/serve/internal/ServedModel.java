package dev.sparrow.serve.internal;

import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.LoadedModel;
import dev.sparrow.model.internal.export.ScoringModel;
import dev.sparrow.model.internal.retrieval.SearchingModel;
import java.nio.file.Path;
import java.util.List;

/** One version of the model, as the routes see it. Thread-safe. */
sealed interface ServedModel extends LoadedModel permits Predictor, ItemFinder {
    /** Takes the export over, even if it refuses it. */
    static ServedModel of(ExportFile export, Path path, ServerLimits limits) {
        return export.model().retrieval().isPresent()
                ? new ItemFinder(new SearchingModel(export, path), limits)
                : new Predictor(new ScoringModel(export, path), limits);
    }

    /** The one of the two routes that it answers. */
    Route route();

    /** Throws {@link Refusal}, {@link UnscorableRowException} or {@link BadInputException} for a bad request. */
    Reply answer(Body body);

    /** What a row has to have. It can be asked after {@link #close}, as can the labels. */
    List<ModelStatus.Input> columns();

    List<String> labels();
}
