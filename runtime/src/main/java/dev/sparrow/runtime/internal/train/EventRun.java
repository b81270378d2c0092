package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.EventSettings;
import dev.sparrow.data.internal.events.EventLog;
import dev.sparrow.data.internal.events.EventsBuilder;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.metrics.RankingFigures;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.EventAssignment;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.RunEvents;
import dev.sparrow.runtime.internal.checkpoint.Resumption;
import dev.sparrow.runtime.internal.evaluate.RankingJudge;
import dev.sparrow.runtime.internal.report.RunReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One run, from a log of events to a saved and judged model that recommends. */
record EventRun(RunSession session) {
    TrainingResult run(Optional<Resumption> resumed) {
        TrainingRun run = session.run();
        if (run.network().isPresent()) {
            throw new BadInputException(
                    "A run on events trains its own two towers, and takes no network. Shape them with model.top and tables.default.dim.");
        }
        try (var memory = new TemporaryMemory()) {
            List<Progress.Input> validationFiles = new ArrayList<>();
            Optional<Events> validation = read(run.paths().validation(), memory, validationFiles);
            Optional<Events> test = read(run.paths().tests(), memory, new ArrayList<>());
            Assignment first = new EventAssignment(
                            run.paths(), session.settings(), resumed, run.listener()::reading, run.listener()::note)
                    .make(session.folder(), validationFiles);
            RunNotes.of(first.model()).forEach(run.listener()::note);
            try (var input = new RunEvents(session.folder().path(), first.progress());
                    Supervisor supervisor =
                            session.supervisor(first, input.events().exampleCount())) {
                validation.ifPresent(next -> RankingJudge.requireTelling(input.events(), next, run.listener()::note));
                supervisor.rankBy(checkpoint -> validate(checkpoint, validation, supervisor::stopIfWanted));
                return conclude(first, session.lead(supervisor, input, () -> {}), test);
            }
        }
    }

    /** Before training, so that a fault in these files costs no time. */
    private Optional<Events> read(List<Path> files, TemporaryMemory memory, List<Progress.Input> identities) {
        if (files.isEmpty()) {
            return Optional.empty();
        }
        DataSettings data = session.settings().data();
        EventSettings columns = data.events().orElseThrow();
        TrainingListener listener = session.run().listener();
        try (var log = EventLog.open(
                files, new EventSettings(columns.user(), columns.item(), Optional.empty()), data, listener::reading)) {
            identities.addAll(RunDatasets.identities(log.dataset(), true));
            return Optional.of(EventsBuilder.build(log, Optional.empty(), false, memory, listener::note));
        }
    }

    private Progress.Best validate(Path checkpoint, Optional<Events> validation, Runnable stopIfWanted) {
        Path folder = session.folder().path();
        try (var saved = SavedModel.openManifest(folder, checkpoint);
                var model = RetrievalModel.of(saved, folder)) {
            RankingJudge.Result result = judge(model, stopIfWanted).validate(validation);
            return new Progress.Best(saved.manifest().step(), result.merit(), List.of(), result.figures());
        }
    }

    private RankingJudge judge(RetrievalModel model, Runnable stopIfWanted) {
        return new RankingJudge(
                model, RankingJudge.USUAL_TOP, false, session.settings().train().threads(), share -> {
                    stopIfWanted.run();
                    session.run().listener().reading("ranking", share);
                });
    }

    private TrainingResult conclude(Assignment first, Supervisor.Outcome outcome, Optional<Events> test) {
        Manifest manifest = outcome.model();
        Manifest.Ending ending = manifest.ending().orElseThrow();
        Optional<RankingFigures> validation = manifest.progress().best().flatMap(Progress.Best::ranking);
        Optional<RankingFigures> tested = test.flatMap(next -> {
            try (var model = Exports.openRetrieval(session.folder().path(), _ -> {})) {
                return judge(model, () -> {}).test(next, session.run().listener()::note);
            }
        });
        Optional<RankingFigures> judged = tested.or(() -> validation);
        String events = tested.isPresent()
                ? "the test events"
                : first.hasLastPass() ? "the latest event" : "the validation events";
        var summary = new EventRunSummary(
                manifest.progress().position().examples(),
                manifest.step(),
                manifest.step(),
                (double) (System.nanoTime() - session.startNanos()) / 1e9,
                judged,
                validation,
                judged.map(figures -> figures.sentences(events))
                        .orElse("No event was set aside to judge the model by."),
                ending.digest(),
                session.folder().path(),
                TrainingStats.of(ending.measured()),
                first.runtimeSpec().predict(outcome.plan(), first.settings()),
                session.cluster().map(used -> new RunSummary.Cluster(used.nodes(), used.recoveries())));
        new RunReport(
                        summary,
                        manifest,
                        first.settings(),
                        summary.plan(),
                        Optional.empty(),
                        summary.measured().counts(),
                        outcome.history())
                .writeTo(session.folder().path(), session.run().listener()::note);
        return summary;
    }
}
