package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The folder inside a model's where a run on a stream keeps its journal, what it has set aside, and its latest events. */
public final class StreamFolder {
    static final String NAME = "sparrow-stream";

    private StreamFolder() {}

    public static Path in(Path modelFolder) {
        return modelFolder.resolve(NAME);
    }

    /** Makes the model that a stop has left a checkpoint again, and returns that. Scoring would otherwise prefer it to all later ones. */
    public static Path reopen(ModelFolder folder) {
        Path finished = folder.files().finished();
        Manifest model = Manifest.read(finished);
        Path checkpoint = folder.files().checkpoint(model.progress().run(), model.step());
        folder.dropAllBut(model);
        try {
            new Manifest(
                            model.model(),
                            model.step(),
                            model.dense(),
                            model.rows(),
                            model.progress(),
                            model.settings(),
                            Optional.empty())
                    .write(checkpoint);
            Files.delete(finished);
        } catch (IOException e) {
            throw Wording.cannot("write to", folder.path(), e);
        }
        return checkpoint;
    }
}
