package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a run goes on from: a checkpoint, or a model that it has already finished.
 *
 * @param settings the user's, over those of the manifest that decide the weights
 */
public record Resumption(Path file, Manifest manifest, Settings settings) {
    /** Empty if there is nothing to go on from, or if the user does not mean to. */
    public static Optional<Resumption> find(
            ModelFolder folder, boolean wanted, Overrides overrides, Consumer<String> note) {
        if (!wanted) {
            if (!folder.files().checkpoints().isEmpty()) {
                throw new BadInputException(
                        folder.path() + " holds the checkpoints of an unfinished run. Add --resume to go on with it."
                                + " To start over, delete its checkpoint-*.manifest files, or choose another --out.");
            }
            return Optional.empty();
        }
        Optional<Path> file = Checkpoints.lastWhole(folder, note)
                .or(() -> Optional.of(folder.files().finished()).filter(Files::exists));
        if (file.isEmpty()) {
            note.accept("There is no checkpoint in " + folder.path() + ", so the run starts at step 0.");
            return Optional.empty();
        }
        Manifest manifest = Manifest.read(file.get());
        manifest.model().requireNetwork(file.get());
        int batchSize = manifest.settings().getInt("train.batch-size");
        Settings settings =
                overrides.over(Recipe.of(manifest.settings())).settings().withAutoBatchSize(batchSize);
        List<String> inherited = Recipe.changedKeys(
                overrides.settings().withAutoBatchSize(batchSize).tree().toConfig(),
                settings.tree().toConfig());
        if (!inherited.isEmpty()) {
            note.accept("These settings are not given, and keep the values of the saved run: "
                    + Wording.printable(String.join(", ", inherited)) + ".");
        }
        return Optional.of(new Resumption(file.get(), manifest, settings));
    }

    /** Refuses other data or another model, and says what differs. */
    public void requireSame(
            List<Progress.Input> inputs,
            Optional<String> initialWeights,
            Optional<Progress.Parent> parent,
            double holdout) {
        if (manifest.progress().stream().isPresent()) {
            throw new BadInputException(file + " is of a run on a stream. To go on with it, add --follow.");
        }
        List<String> differences = new ArrayList<>(
                Recipe.differences(manifest.settings(), settings.tree().toConfig()));
        if (differences.isEmpty() && holdout != manifest.progress().holdout()) {
            differences.add(whyHoldoutDiffers(holdout));
        }
        if (initialWeights.isPresent()
                && !initialWeights.equals(manifest.progress().initialWeights())) {
            differences.add("--init is not the file that the run started from");
        }
        differences.addAll(differences(manifest.progress().inputs(), inputs));
        refuseAny(differences, parent);
    }

    /** The same for a run on a stream, whose rates may change. */
    public void requireSameStream(Optional<Progress.Parent> parent) {
        refuseAny(
                Recipe.differencesBesideRates(
                        manifest.settings(), settings.tree().toConfig()),
                parent);
    }

    private void refuseAny(List<String> found, Optional<Progress.Parent> parent) {
        List<String> differences = new ArrayList<>(found);
        if (parent.isPresent() && !parent.equals(manifest.progress().parent())) {
            differences.add("--from is not the model that the run started from");
        }
        if (!differences.isEmpty()) {
            throw new BadInputException(
                    "This is not the run that wrote " + file + ":\n  " + String.join("\n  ", differences) + "\n"
                            + (manifest.ending().isPresent()
                                            && manifest.progress().stream().isEmpty()
                                    ? "To replace that finished model, leave out --resume."
                                    : "Give the same data and settings, or choose another --out."));
        }
    }

    /** Of a share that differs although the settings do not. */
    public static String whyHoldoutDiffers(double holdout) {
        return holdout == 0
                ? "--test is given, but the run held rows out instead"
                : "no --test is given, but the run had one, and held no rows out";
    }

    /** A line for each way in which the files are not those of before. */
    public static List<String> differences(List<Progress.Input> before, List<Progress.Input> inputs) {
        List<String> differences = new ArrayList<>();
        if (inputs.size() != before.size()) {
            differences.add(
                    "the run is given " + Wording.count(inputs.size(), "input file") + ", but had " + before.size());
        }
        for (int i = 0; i < Math.min(inputs.size(), before.size()); i++) {
            Progress.Input now = inputs.get(i);
            Progress.Input then = before.get(i);
            if (now.rows() != then.rows()) {
                differences.add(Wording.printable(now.name() + " has " + Wording.count(now.rows(), "row") + ", but "
                        + then.name() + " had " + Wording.count(then.rows())));
            } else if (now.checksum() != then.checksum()) {
                differences.add(
                        Wording.printable(now.name() + " does not have the contents that " + then.name() + " had"));
            }
        }
        return differences;
    }
}
