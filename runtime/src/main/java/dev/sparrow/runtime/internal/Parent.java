package dev.sparrow.runtime.internal;

import com.typesafe.config.Config;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSettings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The finished model that a run goes on from, with new files. */
record Parent(Path file, Manifest manifest) {
    static Parent open(Path folder, Path out) {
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
        return new Parent(file, Manifest.read(file));
    }

    Progress.Parent identity() {
        return new Progress.Parent(manifest.ending().orElseThrow().digest(), manifest.step());
    }

    /** The user's, over the parent's. An import had no epochs, which is nothing to pass on. */
    Settings settings(Overrides overrides) {
        Config tree = manifest.settings();
        Config inherited = Recipe.of(tree).withFallback(tree.withOnlyPath("train.max-ids-per-batch"));
        return overrides
                .over(tree.getString("train.epochs").equals("0") ? inherited.withoutPath("train.epochs") : inherited)
                .settings();
    }

    /** What the parent's last bias needs, to suit a log that is sampled as the settings now say. */
    static double biasShift(Manifest parent, Settings settings) {
        String key = "data.negative-sample-rate";
        return StrictMath.log(
                (parent.settings().hasPath(key) ? parent.settings().getDouble(key) : 1)
                        / settings.data().files().negativeSampleRate());
    }

    /** The parent's schema and shapes, with the rates that are set now. It refuses settings that ask for other shapes. */
    ModelSpec modelFor(Settings settings) {
        ModelSpec old = manifest.model();
        List<String> conflicts = new ArrayList<>();
        Label label = old.schema().label();
        require(
                settings.data()
                        .label()
                        .filter(name -> !name.equals(label.column()) && !name.matches("\\d+"))
                        .isEmpty(),
                "data.label",
                conflicts);
        require(settings.data().weight().orElse("").equals(label.weight()), "data.weight", conflicts);
        require(
                !settings.data().positive().orElse(label.positive()).equalsIgnoreCase(label.negative()),
                "data.positive",
                conflicts);
        require(settings.train().seed() == old.seed(), "train.seed", conflicts);
        require(
                settings.model().frozen().equals(old.dense().frozen())
                        && settings.model().optimizer() == old.dense().optimizer(),
                "model",
                conflicts);
        Map<String, TableSpec> tables = old.tablesByName();
        settings.namedTables()
                .keySet()
                .forEach(name -> require(tables.containsKey(name), Wording.key("tables", name), conflicts));
        List<TableSpec> renewed = old.tables().stream()
                .map(table -> renew(table, settings, conflicts))
                .toList();
        if (!conflicts.isEmpty()) {
            throw new BadInputException("--from keeps the schema and the shapes of " + file.resolveSibling("")
                    + ", and only its rates may change. These settings differ: " + Wording.some(conflicts) + ".");
        }
        Schedule schedule = settings.train().schedule();
        if (!schedule.needsLength() && schedule.over(1).factor(manifest.step() + 1) == 0) {
            throw new BadInputException(
                    "By step " + Wording.count(manifest.step())
                            + ", where --from goes on, the rates have decayed to 0. Set train.decay = none, or raise train.decay-steps or train.decay-to.");
        }
        return new ModelSpec(old.schema(), renewed, old.dim(), settings.model(), old.seed());
    }

    private static TableSpec renew(TableSpec old, Settings settings, List<String> conflicts) {
        TableSettings set = settings.table(old.name());
        boolean sameRows = !settings.shapesTable(old.name())
                || (set.rows().orElse(old.rows()) == old.rows() && set.ids() == old.ids());
        require(
                sameRows && set.dim() == old.dim() && set.optimizer().orElse(old.optimizer()) == old.optimizer(),
                Wording.key("tables", old.name()),
                conflicts);
        return new TableSpec(
                old.name(),
                old.rows(),
                old.dim(),
                old.ids(),
                old.optimizer(),
                set.learningRate(),
                old.initRange(),
                set.weightDecay(),
                old.buckets(),
                old.eviction());
    }

    private static void require(boolean same, String key, List<String> conflicts) {
        if (!same) {
            conflicts.add(key);
        }
    }
}
