package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The folders in which trials keep their checkpoints, inside that of the model. */
record TrialFolders(Path root) {
    static TrialFolders in(Path modelFolder) {
        return new TrialFolders(modelFolder.resolve(ModelFolder.TRIALS));
    }

    /** Empty, whatever a killed trial has left there. */
    ModelFolder claim(int trial) {
        FileIo.deleteTree(folderOf(trial));
        return ModelFolder.claim(folderOf(trial));
    }

    /** Its manifest, if all of it is still there and whole. */
    Optional<Path> find(Standing.Checkpoint checkpoint) {
        try (var folder = ModelFolder.claim(folderOf(checkpoint.trial()))) {
            return Optional.of(Checkpoints.whole(folder, checkpoint.step()));
        } catch (BadInputException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    void keepOnly(int trial) {
        try {
            List<Path> folders = Files.isDirectory(root) ? FileIo.list(root) : List.of();
            folders.stream().filter(folder -> !folder.equals(folderOf(trial))).forEach(FileIo::deleteTree);
        } catch (IOException e) {
            throw Wording.cannot("tidy", root, e);
        }
    }

    void dropAll() {
        FileIo.deleteTree(root);
    }

    private Path folderOf(int trial) {
        return root.resolve(String.valueOf(trial));
    }
}
