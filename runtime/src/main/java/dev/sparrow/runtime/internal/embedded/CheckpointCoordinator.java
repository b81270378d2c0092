package dev.sparrow.runtime.internal.embedded;

import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.control.RunLeader;
import dev.sparrow.runtime.internal.control.Save;
import dev.sparrow.runtime.internal.control.SideChannel;
import dev.sparrow.runtime.internal.protocol.EmbeddedReport;
import dev.sparrow.runtime.internal.protocol.EmbeddedVerdict;
import dev.sparrow.runtime.internal.protocol.GroupVerdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Leads the hosts of an embedded runtime: it says which checkpoint they save or restore, and alone publishes them. */
final class CheckpointCoordinator implements RunLeader, AutoCloseable {
    private final Optional<ModelFolder> folder;
    private final ModelSpec tables;
    private final Settings settings;
    private String run = FileIo.randomName();
    private Optional<Checkpoints> checkpoints = Optional.empty();

    CheckpointCoordinator(Optional<ModelFolder> folder, ModelSpec tables, Settings settings) {
        this.folder = folder;
        this.tables = tables;
        this.settings = settings;
    }

    @Override
    public String whyPlansDiffer() {
        return "The hosts do not declare the same tables, features and settings.";
    }

    @Override
    public Verdict answer(List<Report> reports, SideChannel sideChannel) {
        return switch (reports.getFirst()) {
            case EmbeddedReport.Saving _ ->
                agreed(reports, "The hosts are not at the same step, or have not all prefetched.", this::permitSaving);
            case EmbeddedReport.Restoring asked ->
                agreed(
                        reports,
                        "The hosts ask for different checkpoints, or have not all prefetched.",
                        () -> choose(asked));
            default -> new GroupVerdict.Proceed();
        };
    }

    @Override
    public void publish(Save save) {
        var state = (EmbeddedReport.SaveState) save.states().getFirst();
        checkpoints
                .orElseThrow()
                .add(save.manifest(tables, state.step(), Progress.ofCaller(run, state.turns()), settings));
    }

    @Override
    public Verdict refuse(BadInputException cause) {
        // Every host has a caller, and each of those has to hear it.
        return new GroupVerdict.Refused(String.valueOf(cause.getMessage()));
    }

    /** Call it before the folder closes. */
    @Override
    public void close() {
        checkpoints.ifPresent(Checkpoints::close);
    }

    private static Verdict agreed(List<Report> reports, String otherwise, Supplier<Verdict> verdict) {
        return Set.copyOf(reports).size() == 1 ? verdict.get() : new GroupVerdict.Refused(otherwise);
    }

    /** Saving over checkpoints that the tables do not come from would drop them. */
    private Verdict permitSaving() {
        ModelFolder own = ownFolder();
        if (checkpoints.isEmpty()) {
            if (!own.files().checkpoints().isEmpty()) {
                throw new BadInputException(
                        own.path()
                                + " holds checkpoints already. Call restore() first to go on from them, or choose another folder.");
            }
            own.dropLeftovers();
            checkpoints = Optional.of(new Checkpoints(own));
        }
        return new EmbeddedVerdict.SaveAs(run);
    }

    private Verdict choose(EmbeddedReport.Restoring asked) {
        ModelFolder own = ownFolder();
        Long step = asked.step();
        Optional<Path> file =
                step == null ? Checkpoints.lastWhole(own, _ -> {}) : Optional.of(Checkpoints.whole(own, step));
        if (file.isEmpty()) {
            return new GroupVerdict.Proceed();
        }
        Manifest manifest = Manifest.read(file.get());
        requireSameTables(manifest.model(), file.get());
        close();
        own.dropLeftovers();
        run = manifest.progress().run();
        checkpoints = Optional.of(new Checkpoints(own));
        checkpoints.get().goOnFrom(file.get());
        return new EmbeddedVerdict.RestoreFrom(FileIo.nameOf(file.get()));
    }

    /** How they learn may change, and so may the plan. */
    private void requireSameTables(ModelSpec saved, Path file) {
        Set<String> before = describe(saved);
        Set<String> now = describe(tables);
        if (saved.hasNetwork() || !before.equals(now)) {
            throw new BadInputException(file
                    + (!saved.hasNetwork()
                            ? " has " + only(before, now) + ", but the runtime has " + only(now, before) + "."
                            : " is from sparrow train, and not from a runtime. Choose another folder."));
        }
    }

    private static Set<String> describe(ModelSpec model) {
        Set<String> facts = new TreeSet<>(Set.of("the seed " + model.seed()));
        for (TableSpec table : model.tables()) {
            facts.add(Wording.format(
                    "the table %s (%s of dim %d, %s ids, %d buckets, %s, init-range %s, in %s)",
                    Wording.quote(table.name()),
                    rowsOf(table),
                    table.dim(),
                    Wording.spelling(table.ids()),
                    table.buckets(),
                    Wording.spelling(table.optimizer()),
                    table.initRange(),
                    Wording.spelling(table.precision())));
        }
        return facts;
    }

    private static String rowsOf(TableSpec table) {
        return table.isExact()
                ? Wording.format(
                        "min-count %d, expire-after %d, rows",
                        table.retention().minCount(), table.retention().expireAfter())
                : Wording.count(table.rows()) + " rows";
    }

    private static String only(Set<String> these, Set<String> others) {
        return these.stream()
                .filter(fact -> !others.contains(fact))
                .limit(5)
                .reduce((a, b) -> a + " and " + b)
                .orElse("no such table");
    }

    private ModelFolder ownFolder() {
        ModelFolder own = folder.orElseThrow(
                () -> new BadInputException("The runtime has no place for checkpoints. Give its builder a folder."));
        if (Files.exists(own.files().finished())) {
            throw new BadInputException(own.path() + " holds a model from sparrow train. Choose another folder.");
        }
        return own;
    }
}
