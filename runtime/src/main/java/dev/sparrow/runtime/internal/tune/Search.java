package dev.sparrow.runtime.internal.tune;

import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.report.History;
import dev.sparrow.runtime.internal.train.TrainedNetwork;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The trials of one run of {@code tune}, and then the saving of the best. For one thread. */
final class Search {
    private final TrialRunner.Context context;
    private final TrialRunner runner;
    private final SearchSpace space;
    private final ModelFolder folder;
    private final TrialTimer timer;
    private final TrainingListener listener;

    Search(TrialRunner.Context context, TrialRunner runner, SearchSpace space, ModelFolder folder) {
        this.context = context;
        this.runner = runner;
        this.space = space;
        this.folder = folder;
        timer = context.timer();
        listener = context.training().listener();
    }

    /** Runs the trial of the default settings. */
    Journal start(Journal.Subject subject) {
        listener.note(
                subject.searched().isEmpty()
                        ? "Every setting that could be searched is given, so there is only one trial."
                        : "The first trial has the defaults. The others search " + String.join(", ", subject.searched())
                                + ".");
        TrialRunner.Result first;
        try {
            first = runner.runDefault();
        } catch (RuntimeException | Error e) {
            context.folders().dropAll();
            throw e;
        }
        return recorded(Journal.of(subject, first.trial(), first.standing(), timer.spent()));
    }

    /** Until the budget or the candidates are used up. */
    Journal goOn(Journal start) {
        Journal journal = start;
        while (true) {
            Standing standing = journal.standing();
            int done = journal.trials().size();
            double room = timer.room(done, standing.best().seconds())
                    - (runner.holdsBest() ? 0 : standing.best().seconds());
            Optional<Candidate> next = room > 0 ? space.next(journal.trials(), standing, room) : Optional.empty();
            if (next.isEmpty()) {
                return journal;
            }
            try {
                TrialRunner.Result result = runner.run(done + 1, next.get(), standing);
                journal = recorded(journal.after(result.trial(), result.standing(), timer.spent()));
            } catch (TrialTimer.OutOfTime _) {
                listener.note("The time is up, so trial " + (done + 1) + " is left unfinished.");
                return journal;
            }
        }
    }

    /** Only now are test or held-out rows scored. */
    TuningResult finish(Journal journal, long startNanos) {
        Trial best = journal.best();
        listener.note("The best is trial " + best.number() + " of "
                + journal.trials().size() + ", with " + best.describeSettings() + ".");
        TrialRunner.Model winner = alreadySaved(journal).orElseGet(() -> runner.winner(journal.standing()));
        // Their memory is better spent on the save.
        runner.close();
        winner.notes().forEach(listener::note);
        TrainingResult result =
                context.training().finish(winner.trained(), context.datasets(), folder, context.meters(), startNanos);
        SearchFiles.writeBestSettings(folder.path(), context.training().overrides(), best);
        SearchFiles.writeTable(
                folder.path(),
                journal,
                winner.trained().assignment().model().schema().targets());
        journal.finishedWith(result.weightsDigest(), timer.spent()).writeTo(folder.path());
        context.folders().dropAll();
        return new TuningResult(result, best.number(), journal.trials());
    }

    private Optional<TrialRunner.Model> alreadySaved(Journal journal) {
        Path file = folder.files().finished();
        return journal.savedDigest()
                .filter(_ -> Files.exists(file))
                .map(_ -> Manifest.read(file))
                .filter(saved -> saved.weightsDigest().equals(journal.savedDigest()))
                .map(saved -> new TrainedNetwork(
                        runner.assignmentOf(journal.best().settings()).from(file, saved, Assignment.Task.EVALUATE),
                        saved.measured().orElseThrow(),
                        new History()))
                .map(saved ->
                        new TrialRunner.Model(saved, List.of("Its model is already saved, so it is only evaluated.")));
    }

    /** The old best's checkpoint goes only once the journal names the new one. */
    private Journal recorded(Journal journal) {
        context.datasets().requireUnchanged();
        journal.writeTo(folder.path());
        context.folders().keepOnly(journal.standing().best().network().trial());
        listener.note(journal.trials().getLast().describe());
        return journal;
    }
}
