package dev.sparrow.runtime.internal.checkpoint;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.WantedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The finished model that a run goes on from, with new files, and what the user sets for that run. */
public record ParentModel(Path file, Manifest manifest, Overrides overrides) {
    public static ParentModel open(Path folder, Path out, Overrides overrides) {
        Path file = new ModelFiles(folder).finished();
        if (!Files.isRegularFile(file)) {
            throw new BadInputException("--from is " + folder
                    + ", which holds no finished model. Give the folder that train wrote with --out.");
        }
        try {
            if (Files.exists(out)
                    ? out.toRealPath().startsWith(folder.toRealPath())
                    : out.toAbsolutePath()
                            .normalize()
                            .startsWith(folder.toAbsolutePath().normalize())) {
                throw new BadInputException(
                        "--out is in the folder of --from, which has to stay as it is. Choose another --out.");
            }
        } catch (IOException e) {
            throw Wording.cannot("read", folder, e);
        }
        Manifest manifest = Manifest.read(file);
        if (manifest.model().retrieval().isPresent()) {
            throw new BadInputException(
                    "--from is " + folder + ", which has learnt from events. No run can go on from such a model.");
        }
        if (overrides.settings().data().events().isPresent()) {
            throw new BadInputException(
                    "--from is only for models with labels. To recommend from newer events, train on all of them again.");
        }
        return new ParentModel(
                file, manifest, overrides.forTables(manifest.model().tableNames()));
    }

    public Progress.Parent identity() {
        Manifest.Ending ending = manifest.ending().orElseThrow();
        return new Progress.Parent(
                ending.digest(), manifest.step(), manifest.model().ensemble().isPresent());
    }

    /** Opens the weights of a parent, whose manifest was read some time ago. */
    public static SavedModel weights(Path manifest, Progress.Parent parent, WantedRows wanted) {
        var saved = SavedModel.openPart(manifest, wanted);
        if (!saved.manifest().ending().map(Manifest.Ending::digest).equals(Optional.of(parent.digest()))) {
            saved.close();
            throw new BadInputException(manifest + " was replaced while the run was going on from it.");
        }
        return saved;
    }

    /** The user's, over the parent's. */
    public Settings settings() {
        Config tree = Names.withTablesSpeltAs(manifest.model().tableNames(), manifest.settings());
        List<String> labels = manifest.model().schema().targets().names();
        // By name, since the new files may have the label in another position.
        Config inherited = Recipe.of(tree)
                .withFallback(tree.withOnlyPath("train.max-ids-per-batch"))
                .withValue(
                        "data.label", ConfigValueFactory.fromAnyRef(labels.size() == 1 ? labels.getFirst() : labels));
        // An import had no epochs, which is nothing to pass on.
        if (tree.getString("train.epochs").equals("0")) {
            inherited = inherited.withoutPath("train.epochs");
        }
        // The schema has them by column, and there they yield to a file that shows otherwise.
        if (!manifest.model().schema().spellings().isEmpty()) {
            inherited = inherited.withoutPath("data.decimal-mark").withoutPath("data.date-order");
        }
        if (batchSizeWasAuto()) {
            inherited = inherited.withoutPath("train.batch-size");
        }
        Set<String> setBefore =
                tree.hasPath("data.features") ? tree.getObject("data.features").keySet() : Set.of();
        // What the user says of a column is judged alone, not mixed with what was said of it before.
        for (String column : overrides.settings().data().features().keySet()) {
            inherited = inherited.withoutPath(Wording.key("data", "features", Names.spelling(column, setBefore)));
        }
        return overrides.over(inherited).settings();
    }

    /** Where only the number was saved, it is taken as automatic if auto gives the same. */
    private boolean batchSizeWasAuto() {
        Progress progress = manifest.progress();
        long rows = progress.inputs().stream().mapToLong(Progress.Input::rows).sum();
        return progress.batchSizeWasAuto()
                .orElseGet(() -> manifest.settings()
                        .getString("train.batch-size")
                        .equals(String.valueOf(TrainSettings.batchSizeFor(rows))));
    }

    /** What the parent's first output needs, to suit a log that is sampled as the settings now say. */
    public static double biasShift(Manifest parent, Settings settings) {
        return StrictMath.log(
                parent.negativeSampleRate() / settings.data().files().negativeSampleRate());
    }

    /** What each label's offset holds beyond the sample rate. It is the best guess until the child is calibrated itself. */
    public static List<Double> calibrations(Manifest parent) {
        List<Double> offsets = new ArrayList<>(parent.model().schema().targets().offsets());
        offsets.set(0, offsets.getFirst() - StrictMath.log(parent.negativeSampleRate()));
        return offsets;
    }

    /** The parent's schema and shapes, with the rates and precisions that are set now. It refuses settings that ask for other shapes. */
    public ModelSpec modelFor(Settings settings, Header header) {
        ModelSpec old = manifest.model();
        List<String> conflicts = ParentConflicts.find(manifest, overrides, settings, header);
        if (!conflicts.isEmpty()) {
            throw new BadInputException("--from keeps the schema and the shapes of " + file.resolveSibling("")
                    + ", and only its rates may change. These settings differ: " + Wording.some(conflicts)
                    + ". Leave them out, or train a new model without --from.");
        }
        old.schema().targets().requireFitForSample(settings.data().files().negativeSampleRate());
        Schedule schedule = settings.train().schedule();
        if (!schedule.needsLength() && schedule.over(1).factor(manifest.step() + 1) == 0) {
            throw new BadInputException(
                    "By step " + Wording.count(manifest.step())
                            + ", where --from goes on, the rates have decayed to 0. Set train.decay = none, or raise train.decay-steps or train.decay-to.");
        }
        List<TableSpec> renewed =
                old.tables().stream().map(table -> renew(table, settings)).toList();
        // The network trains alone, and the ensemble is fitted again afterwards.
        return old.with(renewed, settings.model()).with(Optional.empty());
    }

    /** With the rates that are set, and else its own. */
    public static TableSpec withRates(TableSpec old, Settings settings) {
        TableSettings set = settings.table(old.name());
        return old.withRates(set.learningRate().orElse(old.learningRate()), set.weightDecay());
    }

    private static TableSpec renew(TableSpec old, Settings settings) {
        TableSettings set = settings.table(old.name());
        return withRates(old, settings)
                .withPrecision(set.precision())
                .withRetention(old.isExact() ? set.retention() : old.retention());
    }
}
