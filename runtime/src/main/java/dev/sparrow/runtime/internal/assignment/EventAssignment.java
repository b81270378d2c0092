package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.EventSettings;
import dev.sparrow.config.internal.Recipe;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.events.Catalogue;
import dev.sparrow.data.internal.events.EventLog;
import dev.sparrow.data.internal.events.EventsBuilder;
import dev.sparrow.data.internal.events.TwoTowerModel;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.EventsFormat;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes the first assignment of a run on events. A resumed run reads its files again, to check them and to plan as it did. */
public record EventAssignment(
        RunFiles paths, Settings settings, Optional<Resumption> resumed, PassListener listener, Consumer<String> note) {
    private static final int SMALLEST_BATCH = 16;
    private static final int USUAL_BATCH = 512;
    private static final int STEPS_IN_A_SMALL_EPOCH = 25;

    /** What the files come to. The settings have their batch size. */
    public record Prepared(
            Events events,
            TwoTowerModel towers,
            Settings settings,
            List<Progress.Input> inputs,
            Optional<String> initialWeights) {}

    /** A new run's events go into the folder. {@code validation} has the files that decide when to stop, if any. */
    public Assignment make(ModelFolder folder, List<Progress.Input> validation) {
        return prepare(validation, prepared -> {
            Events events = prepared.events();
            var fresh = new Assignment(
                    prepared.settings(),
                    prepared.towers().model(),
                    prepared.towers().loads(),
                    resumed.map(saved -> saved.manifest().progress()).orElseGet(() -> start(prepared, folder)),
                    events.trainingExamples(),
                    0,
                    settings.train().epochs() > 0 && (events.heldOut() > 0 || !validation.isEmpty()),
                    Assignment.Task.TRAIN,
                    0,
                    Optional.empty(),
                    paths.initialWeights());
            return resumed.map(saved -> fresh.from(saved.file(), saved.manifest(), Assignment.Task.TRAIN))
                    .orElse(fresh);
        });
    }

    /** The events last only until {@code use} returns. */
    public <T> T prepare(List<Progress.Input> validation, Function<Prepared, T> use) {
        requireFitting();
        EventSettings columns = settings.data().events().orElseThrow();
        try (var memory = new TemporaryMemory();
                var log = EventLog.open(paths.training(), columns, settings.data(), listener);
                Catalogue items = paths.items().isEmpty()
                        ? null
                        : Catalogue.open(paths.items(), log.columns().item(), settings, listener)) {
            Optional<Catalogue> catalogue = Optional.ofNullable(items);
            List<Progress.Input> inputs = new ArrayList<>(RunDatasets.identities(log.dataset(), false));
            catalogue.ifPresent(file -> inputs.addAll(RunDatasets.identities(file.dataset(), false)));
            inputs.addAll(validation);
            Optional<String> initialWeights =
                    paths.initialWeights().filter(Files::isRegularFile).map(FileIo::checksumOf);
            resumed.ifPresent(saved -> saved.requireSame(inputs, initialWeights, Optional.empty(), 0));
            Events events = EventsBuilder.build(log, catalogue, holdsOut(), memory, note);
            Settings sized = settings.withAutoBatchSize(Integer.highestOneBit(
                    Math.clamp(events.exampleCount() / STEPS_IN_A_SMALL_EPOCH, SMALLEST_BATCH, USUAL_BATCH)));
            TwoTowerModel towers = TwoTowerModel.of(events, log.columns(), catalogue, sized);
            towers.setKeys(events);
            describe(events);
            return use.apply(new Prepared(events, towers, sized, inputs, initialWeights));
        }
    }

    private static Progress start(Prepared prepared, ModelFolder folder) {
        Events events = prepared.events();
        String run = FileIo.randomName();
        Segment file = folder.writeEvents(run, channel -> EventsFormat.write(events, channel));
        return Progress.ofEvents(
                run,
                prepared.inputs(),
                prepared.initialWeights(),
                (double) events.heldOut() / events.exampleCount(),
                file);
    }

    /** Test files play no part, so that a run is resumed with or without them. */
    private boolean holdsOut() {
        TrainSettings train = settings.train();
        return paths.validation().isEmpty() && train.epochs() > 0 && (train.stopsEarly() || train.holdout() > 0);
    }

    private void describe(Events events) {
        note.accept(Wording.format(
                "The events are of %s and %s, in %s.",
                Wording.count(events.users().size(), "user"),
                Wording.count(events.seenItems(), "item"),
                Wording.count(events.exampleCount(), "distinct pair")));
        if (settings.data().events().orElseThrow().time().isEmpty()) {
            note.accept("With no --time, each user's events are taken to stand in the order in which they happened.");
        }
        if (events.exampleCount() == events.users().size()) {
            note.accept(
                    "Warning: no user has two items, so there is little but popularity to learn. Check --user and --item.");
        }
    }

    /** Refuses what only a log with labels can use, so that no setting is passed over in silence. */
    private void requireFitting() {
        if (paths.items().isEmpty() && !settings.data().features().isEmpty()) {
            throw new BadInputException(
                    "In a run on events, data.features describes the columns of a catalogue, but there is none. Give one with --items.");
        }
        List<String> unused = Recipe.keysNotAtDefault(settings.tree().toConfig()).stream()
                .filter(EventSettings::hasNoUseFor)
                .toList();
        if (!unused.isEmpty()) {
            throw new BadInputException(
                    "A run on events has no use for " + Wording.some(unused) + ". Leave such settings out.");
        }
    }
}
