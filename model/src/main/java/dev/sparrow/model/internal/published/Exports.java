package dev.sparrow.model.internal.published;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.retrieval.IndexBuilder;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.SavedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens a model by whichever path a user gives, and exports one. A published folder goes wherever an export does. */
public final class Exports {
    private Exports() {}

    /** Whether it is a file or a published folder, and so not the folder of a training run. */
    public static boolean isAt(Path path) {
        return Files.isRegularFile(path) || PublishedFolder.isAt(path);
    }

    public static ExportFile open(Path path) {
        return PublishedFolder.isAt(path) ? PublishedFolder.open(path, Optional.empty()) : ExportFile.open(path);
    }

    /** One that can score. */
    public static ExportFile openModel(Path path) {
        return open(path).requireLabels(path);
    }

    /** Whether the model there, which may be a training run's folder, has learnt from events. */
    public static boolean recommends(Path model) {
        if (isAt(model)) {
            try (var export = open(model)) {
                return export.model().retrieval().isPresent();
            }
        }
        try (var saved = SavedModel.open(model)) {
            return saved.events().isPresent();
        }
    }

    /** The model may be a training run's folder. */
    public static RetrievalModel openRetrieval(Path model, Consumer<String> onCaveat) {
        if (isAt(model)) {
            return RetrievalModel.of(open(model), model);
        }
        try (var saved = SavedModel.open(model)) {
            saved.manifest().caveat().ifPresent(onCaveat);
            return RetrievalModel.of(saved, model);
        }
    }

    /** {@code name} is what the user calls the width. */
    public static void requireWidth(String name, int bits) {
        if (!PackedRows.WIDTHS.contains(bits)) {
            throw new BadInputException(name + " is " + bits + ", but must be 32, 16, 8, 4 or 2.");
        }
    }

    /** Refuses a file in a folder that has to hold nothing else. */
    public static void requireOutsideModels(Path file) {
        ModelFolder.requireOutside(file);
        if (PublishedFolder.isAt(file.toAbsolutePath().resolveSibling(""))) {
            throw new BadInputException(
                    file + " is inside a published folder, which has to hold nothing else. Write it elsewhere.");
        }
    }

    /** Exports the model of this digest, unless another has taken its place in the folder. Returns the size of the file. */
    public static long write(Path folder, String digest, int bits, Path target) {
        requireWidth("bits", bits);
        requireOutsideModels(target);
        try (var saved = SavedModel.open(folder)) {
            if (!saved.manifest().weightsDigest().equals(Optional.of(digest))) {
                throw new BadInputException(folder + " no longer holds the model " + digest
                        + " that this run trained. Export it before another run trains there.");
            }
            return write(saved, folder, bits, target, _ -> {});
        }
    }

    /** Exports the model that was opened from this folder. Returns the size of the file. */
    public static long write(SavedModel saved, Path folder, int bits, Path target, Consumer<String> note) {
        return RetrievalModel.export(saved, folder, bits, target, IndexBuilder.usual(note));
    }
}
