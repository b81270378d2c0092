package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.BadInputException;
import dev.sparrow.model.internal.metrics.WeightedMean;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.Variations;
import dev.sparrow.runtime.internal.ensemble.EnsembleStage;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.report.History;
import dev.sparrow.runtime.internal.train.TrainedNetwork;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** Runs and judges trials, and holds the best one's model. Each fits only the part whose settings it changes. For one thread. */
final class TrialRunner implements AutoCloseable {
    /** What every trial works with. */
    record Context(TrainingRun training, RunDatasets datasets, Meters meters, TrialFolders folders, TrialTimer timer) {}

    record Result(Trial trial, Standing standing) {}

    /** A model that only has to be saved, and what to say of it. */
    record Model(TrainedNetwork trained, List<String> notes) {}

    private final Context context;
    private final Variations variations;
    private final SearchSpace space;
    private final FittedMembers members;
    private final TrialTimer timer;
    private final TrainingListener listener;
    private Optional<Model> best = Optional.empty();

    TrialRunner(Context context, Variations variations, SearchSpace space) {
        this.context = context;
        this.variations = variations;
        this.space = space;
        timer = context.timer();
        listener = context.training().listener();
        members = new FittedMembers(context.datasets(), timer::check);
    }

    /** It runs to its end whatever the time, and a failure is the search's own. */
    Result runDefault() {
        return attempt(1, Candidate.DEFAULT, Optional.empty());
    }

    /** @throws TrialTimer.OutOfTime if the search has to end */
    Result run(int number, Candidate candidate, Standing standing) {
        restore(standing);
        double begun = timer.spent();
        timer.begin(number, standing.best().seconds());
        Trial.Outcome outcome;
        try {
            return attempt(number, candidate, Optional.of(standing));
        } catch (NetworkMonitor.Hopeless _) {
            outcome = Trial.Outcome.STOPPED;
        } catch (BadInputException | OutOfMemoryError e) {
            // A full disk or a signal is no fault of the settings.
            if (e.getCause() instanceof IOException || Thread.currentThread().isInterrupted()) {
                throw e;
            }
            members.close();
            listener.note("Trial " + number + " cannot go on. "
                    + (e instanceof OutOfMemoryError ? "The heap is full." : e.getMessage()));
            outcome = Trial.Outcome.FAILED;
        } finally {
            timer.end();
        }
        return new Result(Trial.unfinished(number, outcome, candidate, timer.spent() - begun), standing);
    }

    /** Whether the best trial's model is in memory, as it is not at the start of a resumed search. */
    boolean holdsBest() {
        return best.isPresent();
    }

    /** The same as a plain run with the best settings would save. No trial may follow. */
    Model winner(Standing standing) {
        if (!variations.withholdsRows()) {
            return restore(standing);
        }
        listener.note("Training the best settings again, with the validation rows too.");
        variations.releaseRows();
        return new Model(retrain(assignmentOf(standing.best().settings()), 0), List.of());
    }

    Assignment assignmentOf(Map<String, String> settings) {
        return variations.with(space.settingsWith(settings));
    }

    @Override
    public void close() {
        members.close();
    }

    private Result attempt(int number, Candidate candidate, Optional<Standing> before) {
        double begun = timer.spent();
        Optional<Standing.Best> rival = before.map(Standing::best);
        Optional<Standing.Leader> leader = before.map(Standing::leader);
        Assignment assignment = assignmentOf(candidate.settings());
        var monitor = new NetworkMonitor(assignment, leader.map(Standing.Leader::curve), timer, listener);
        TrainedNetwork network = candidate.trainsNetwork()
                ? train(assignment, number, monitor)
                : best.orElseThrow().trained().as(assignment);
        double trained = timer.spent();
        if (leader.isEmpty() || monitor.curve().loss() < leader.get().curve().loss()) {
            leader = Optional.of(new Standing.Leader(candidate.settings(), monitor.curve()));
        }

        if (before.isEmpty() && assignment.hasEnsemble()) {
            listener.note("Fitting a regression, crosses and trees beside the network.");
        }
        Optional<EnsembleStage.Blended> blend = blend(network);
        Validation validation = blend.map(blended ->
                        Validation.of(blended, assignment.model().schema().targets()))
                .orElseGet(monitor::validation);
        Optional<WeightedMean> gain = rival.map(
                other -> validation.losses().gainOver(other.validation().losses()));
        boolean wins = gain.isEmpty()
                || Acceptance.accepts(
                        candidate.kind(),
                        number,
                        gain.get(),
                        validation.ranksWorseThan(rival.orElseThrow().validation()));

        if (wins) {
            best = Optional.of(modelOf(network, blend));
        }
        Standing.Best now = !wins
                ? rival.orElseThrow()
                : new Standing.Best(
                        number,
                        candidate.settings(),
                        validation,
                        candidate.trainsNetwork()
                                ? checkpointOf(network, number)
                                : rival.orElseThrow().network(),
                        candidate.trainsNetwork()
                                ? trained - begun
                                : rival.orElseThrow().networkSeconds(),
                        candidate.kind() == Candidate.Kind.NETWORK
                                ? rival.orElseThrow().memberSeconds()
                                : timer.spent() - trained);
        int usualTrees = before.map(Standing::usualTrees)
                .orElseGet(() -> blend.isPresent() ? members.of(assignment).mostTrees() : 0);
        members.keepOnly(space.settingsWith(now.settings()).ensemble());
        var trial = new Trial(
                number,
                wins ? Trial.Outcome.ACCEPTED : Trial.Outcome.REJECTED,
                candidate.change(),
                candidate.settings(),
                OptionalDouble.of(validation.losses().mean()),
                gain.stream().mapToDouble(WeightedMean::mean).findAny(),
                gain.stream()
                        .mapToDouble(WeightedMean::standardError)
                        .filter(Double::isFinite)
                        .findAny(),
                Optional.of(validation.figures()),
                timer.spent() - begun);
        return new Result(trial, new Standing(now, leader.orElseThrow(), usualTrees));
    }

    /** After a resume, the best network is on disk, unless the search had finished. Its trees and crosses are fitted again. */
    private Model restore(Standing standing) {
        if (best.isEmpty()) {
            listener.note("Restoring the model of trial " + standing.best().trial() + ".");
            Assignment assignment = assignmentOf(standing.best().settings());
            Standing.Checkpoint saved = standing.best().network();
            TrainedNetwork network = context.folders()
                    .find(saved)
                    .map(file -> new TrainedNetwork(
                            assignment.from(file, Manifest.read(file), Assignment.Task.SAVE),
                            saved.measured(),
                            new History()))
                    .orElseGet(() -> retrain(assignment, saved.trial()));
            best = Optional.of(modelOf(network, blend(network)));
        }
        return best.orElseThrow();
    }

    private TrainedNetwork retrain(Assignment assignment, int folder) {
        return train(assignment, folder, new NetworkMonitor(assignment, Optional.empty(), timer, listener));
    }

    private TrainedNetwork train(Assignment assignment, int number, NetworkMonitor monitor) {
        try (var folder = context.folders().claim(number)) {
            return context.training()
                    .with(monitor)
                    .trainNetwork(assignment, context.datasets(), folder, context.meters(), monitor);
        }
    }

    private Optional<EnsembleStage.Blended> blend(TrainedNetwork network) {
        Assignment assignment = network.assignment();
        return assignment.hasEnsemble()
                ? Optional.of(
                        members.of(assignment).blendWith(assignment.manifest().orElseThrow()))
                : Optional.empty();
    }

    private static Model modelOf(TrainedNetwork network, Optional<EnsembleStage.Blended> blend) {
        return blend.map(EnsembleStage.Blended::result)
                .map(result -> new Model(network.with(result), result.notes()))
                .orElseGet(() -> new Model(network, List.of()));
    }

    private static Standing.Checkpoint checkpointOf(TrainedNetwork network, int trial) {
        return new Standing.Checkpoint(trial, network.assignment().stepsDone(), network.measured());
    }
}
