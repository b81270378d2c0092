package dev.sparrow.model.internal.safetensors;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * An ensemble's crosses and trees are no tensors, so a file's metadata carries them. One more tensor stands for them, so that a
 * PyTorch module which is only the network refuses the file.
 */
public final class EnsembleMetadata {
    static final String TENSOR = "ensemble.network_share";
    private static final String KEY = "ensemble";

    private EnsembleMetadata() {}

    static Map<String, String> of(ModelSpec model) {
        return model.ensemble()
                .map(ensemble -> Map.of(KEY, Json.write(ensemble)))
                .orElse(Map.of());
    }

    public static boolean isIn(Path file) {
        try (var tensors = SafetensorsFile.open(file)) {
            return tensors.metadata().containsKey(KEY);
        }
    }

    /** The model, with the file's ensemble if that has one. */
    public static ModelSpec takeFrom(Path file, ModelSpec model) {
        try (var tensors = SafetensorsFile.open(file)) {
            Optional<Ensemble> ensemble =
                    Optional.ofNullable(tensors.metadata().get(KEY)).map(json -> Json.read(json, Ensemble.class, file));
            if (ensemble.isPresent() && !model.takes(ensemble.get())) {
                throw new BadInputException(
                        file
                                + " holds an ensemble for other columns or another network. Give the log and the settings that it was trained with.");
            }
            return model.with(ensemble);
        }
    }
}
