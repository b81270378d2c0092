package dev.sparrow.model.internal.follow;

import dev.sparrow.model.internal.export.ExportFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A path at which one version of a model follows another. Both methods throw {@link BadInputException}. */
public interface ModelSource {
    /** Cheap enough to call many times a second. Empty if there is no version yet. */
    Optional<Offer> look();

    /** The newest version. It may share files with the one before, which has to stay open meanwhile. */
    ExportFile open(Optional<ExportFile> previous);

    /** With {@code copies}, a lone export is read from a private copy, which no writer can change. */
    static ModelSource at(Path path, boolean copies) {
        return Files.isDirectory(path) ? FolderSource.of(path) : new ExportSource(path, copies);
    }
}
