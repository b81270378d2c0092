package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.StoreSettings;
import dev.sparrow.store.internal.StoreFolder;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.config.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Chooses the folder of a run's row store. */
final class StoreFolders {
    private StoreFolders() {}

    /** Beside the model, unless another is set. What a dead run left beside the model goes either way. */
    static Supplier<StoreFolder> forTraining(StoreSettings store, Path modelFolder) {
        Path own = modelFolder.resolve(ModelFolder.STORE);
        Path chosen = store.directory().orElse(own);
        if (!absolute(chosen).equals(absolute(own)) && absolute(chosen).startsWith(absolute(modelFolder))) {
            throw new BadInputException("store.directory is " + chosen + ", but the model's folder has to hold nothing else. Choose a folder outside "
                    + modelFolder + ", or leave the setting out.");
        }
        if (Files.isDirectory(own)) {
            StoreFolder.remove(own);
        }
        return () -> StoreFolder.claim(chosen);
    }

    /** A model's folder may be read-only, and many may score with it at once. */
    static Supplier<StoreFolder> forScoring(StoreSettings store) {
        return () -> store.directory().map(StoreFolder::claim).orElseGet(StoreFolder::temporary);
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }
}
