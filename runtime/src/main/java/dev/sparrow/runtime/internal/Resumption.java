package dev.sparrow.runtime.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.model.internal.saved.Checkpoints;
import java.util.List;
import dev.sparrow.config.BadInputException;
import java.util.ArrayList;
import dev.sparrow.model.internal.saved.Manifest;
import java.util.Optional;
import dev.sparrow.model.internal.saved.ModelFolder;
import java.util.function.Consumer;
import java.nio.file.Files;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.config.internal.Wording;
import java.nio.file.Path;
import dev.sparrow.config.internal.Recipe;

/**
 * What a run goes on from: a checkpoint, or a model that it has already finished.
 *
 * @param settings the user's, over those of the manifest that decide the weights
 */
record Resumption(Path file, Manifest manifest, Settings settings) {
    /** Empty if there is nothing to go on from, or if the user does not mean to. */
    static Optional<Resumption> find(ModelFolder folder, boolean wanted, Overrides overrides, Consumer<String> note) {
        if (!wanted) {
            if (!folder.files().checkpoints().isEmpty()) {
                throw new BadInputException(folder.path() + " holds the checkpoints of an unfinished run. Add --resume to go on with it."
                        + " To start over, delete its checkpoint-*.manifest files, or choose another --out.");
            }
            return Optional.empty();
        }
        Optional<Path> file = Checkpoints.lastWhole(folder, note).or(() -> Optional.of(folder.files().finished()).filter(Files::exists));
        if (file.isEmpty()) {
            note.accept("There is no checkpoint in " + folder.path() + ", so the run starts at step 0.");
            return Optional.empty();
        }
        Manifest manifest = Manifest.read(file.get());
        return Optional.of(new Resumption(file.get(), manifest, overrides.over(Recipe.of(manifest.settings())).settings()));
    }

    /** Refuses other data or another model, and says what differs. */
    void requireSame(List<Progress.Input> inputs, double holdout) {
        List<String> differences = new ArrayList<>(Recipe.differences(manifest.settings(), settings.tree().toConfig()));
        List<Progress.Input> before = manifest.progress().inputs();
        if (differences.isEmpty() && holdout != manifest.progress().holdout()) {
            differences.add(holdout == 0 ? "--test is given, but the run held rows out instead" : "no --test is given, but the run had one, and held no rows out");
        }
        if (inputs.size() != before.size()) {
            differences.add("there are " + inputs.size() + " input files, but there were " + before.size());
        }
        for (int i = 0; i < Math.min(inputs.size(), before.size()); i++) {
            Progress.Input now = inputs.get(i);
            Progress.Input then = before.get(i);
            if (now.rows() != then.rows()) {
                differences.add(Wording.printable(now.name() + " has " + Wording.count(now.rows()) + " rows, but " + then.name() + " had " + Wording.count(then.rows())));
            } else if (now.checksum() != then.checksum()) {
                differences.add(Wording.printable(now.name() + " does not have the contents that " + then.name() + " had"));
            }
        }
        if (!differences.isEmpty()) {
            throw new BadInputException("This is not the run that wrote " + file + ":\n  " + String.join("\n  ", differences) + "\n"
                    + (manifest.ending().isPresent() ? "To replace that finished model, leave out --resume." : "Give the same data and settings, or choose another --out."));
        }
    }
}
