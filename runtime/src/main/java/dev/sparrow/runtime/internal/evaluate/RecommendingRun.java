package dev.sparrow.runtime.internal.evaluate;

import com.typesafe.config.ConfigFactory;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DataSettings;
import dev.sparrow.config.internal.EventSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.events.EventLog;
import dev.sparrow.data.internal.events.EventsBuilder;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.metrics.RankingFigures;
import dev.sparrow.model.internal.published.Exports;
import dev.sparrow.model.internal.retrieval.BatchSearch;
import dev.sparrow.model.internal.retrieval.Query;
import dev.sparrow.model.internal.retrieval.Ranked;
import dev.sparrow.model.internal.retrieval.SingleSearch;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.process.JvmOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/** Recommends with a model of two towers, from its folder or its export. Every search is exact. */
public record RecommendingRun(Path model, Overrides overrides, int top, boolean keepsSeen, TrainingListener listener) {
    /** Takes one of the items for a user, or near an item. The score is empty if the item is only popular. */
    @FunctionalInterface
    public interface Receiver {
        void item(String subject, int rank, String item, OptionalDouble score);
    }

    public RecommendingRun {
        Ranked.requireTop(top, "--top");
        JvmOptions.require();
    }

    /** For the users in these files, or with none for all. They come in the order in which a log first names them. */
    public void recommend(List<Path> files, Receiver receiver) {
        Settings settings = overrides.settings();
        try (var opened = Exports.openRetrieval(model, listener::note);
                var memory = new TemporaryMemory()) {
            Events events = opened.events();
            // A lone column of text shows no more of a header than the log did.
            boolean hasNames = Header.position(opened.retrieval().user()).isEmpty();
            DataSettings data = (hasNames
                            ? overrides
                            : overrides.over(ConfigFactory.parseString("data.header = false")))
                    .settings()
                    .data();
            Vocabulary users = files.isEmpty()
                    ? events.users()
                    : EventLog.usersIn(files, opened.retrieval().user(), data, memory, listener::note);
            BatchSearch.run(
                    opened,
                    IntStream.range(0, users.size()).iterator(),
                    user -> Query.ofUser(events, users.id(user), keepsSeen),
                    top,
                    settings.train().threads(),
                    (user, found) -> {
                        handOver(users.id(user), found, events, receiver);
                        listener.reading("ranking", (user + 1.0) / users.size());
                    });
            long unknown = files.isEmpty() ? 0 : users.countAbsentFrom(events.users());
            if (unknown > 0) {
                listener.note(Wording.format(
                        "%,d of %,d users have no history. They get the most popular items, with an empty score.",
                        unknown, users.size()));
            }
        }
    }

    public void similarTo(String id, Receiver receiver) {
        try (var opened = Exports.openRetrieval(model, listener::note);
                var search = new SingleSearch(opened)) {
            int item = opened.requireItem(id);
            handOver(opened.events().items().id(item), search.exactlySimilarTo(item, top), opened.events(), receiver);
        }
    }

    /** Holds the top of each user of these files against the items that the files give the user. */
    public RankingFigures evaluate(List<Path> files) {
        Settings settings = overrides.settings();
        try (var opened = Exports.openRetrieval(model, listener::note);
                var memory = new TemporaryMemory();
                var log = EventLog.open(
                        files,
                        new EventSettings(
                                opened.retrieval().user(), opened.retrieval().item(), Optional.empty()),
                        settings.data(),
                        listener::reading)) {
            Events next = EventsBuilder.build(log, Optional.empty(), false, memory, listener::note);
            return new RankingJudge(
                            opened,
                            top,
                            keepsSeen,
                            settings.train().threads(),
                            share -> listener.reading("ranking", share))
                    .test(next, listener::note)
                    .orElseThrow(
                            () -> new BadInputException(
                                    "The users had all of these items in the events that the model learnt from. Give later events, or add --keep-seen."));
        }
    }

    private static void handOver(String subject, Ranked found, Events events, Receiver receiver) {
        for (int rank = 0; rank < found.size(); rank++) {
            receiver.item(subject, rank + 1, events.items().id(found.item(rank)), found.score(rank));
        }
    }
}
