package dev.sparrow.runtime.internal.evaluate;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.metrics.RankingFigures;
import dev.sparrow.model.internal.metrics.RankingMetrics;
import dev.sparrow.model.internal.retrieval.BatchSearch;
import dev.sparrow.model.internal.retrieval.Query;
import dev.sparrow.model.internal.retrieval.Ranked;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Ranks all items for some users, and holds the top against what they had next.
 *
 * @param onProgress hears the share of the users that is done
 */
public record RankingJudge(RetrievalModel model, int top, boolean keepsSeen, int threads, DoubleConsumer onProgress) {
    public static final int USUAL_TOP = 10;

    /** With more, a look would cost more, and be hardly surer. */
    private static final int MOST_VALIDATED_USERS = 10_000;

    /** A model's merit is the mean of its recall at these lengths, which is steadier than that at one. */
    private static final List<Integer> MERIT_TOPS = List.of(3, 10, 30, 100);

    /** The figures are empty if no user had anything next. */
    public record Result(Optional<RankingFigures> figures, double merit) {}

    private record Case(Query query, RankingMetrics.Wanted wanted) {}

    /** Refuses validation events on which all models would score the same. */
    public static void requireTelling(Events learnt, Events next, Consumer<String> note) {
        long telling = IntStream.range(0, next.users().size())
                .mapToObj(place -> caseOf(learnt, next, place, false))
                .filter(each -> each.query().hasHistory() && each.wanted().count() > 0)
                .count();
        if (telling == 0) {
            throw new BadInputException(
                    "No user of the --validation files has both a history and a new item, so they cannot tell when to stop."
                            + " Give later events of the same users, or leave out --validation.");
        }
        if (telling < next.users().size()) {
            note.accept("Only " + Wording.count(telling) + " of the "
                    + Wording.count(next.users().size())
                    + " users of --validation have both a history and a new item.");
        }
    }

    /** By these events, or else by the model's held-out ones. Users stand in the order of their hashes, so the first are a fair sample. */
    public Result validate(Optional<Events> next) {
        Events events = model.events();
        int users = Math.min(
                MOST_VALIDATED_USERS, next.map(given -> given.users().size()).orElse(events.heldOut()));
        return measure(
                users,
                place -> next.isPresent() ? caseOf(next.get(), place) : heldOut(place),
                MERIT_TOPS.getLast(),
                next.isPresent() ? IntUnaryOperator.identity() : events::popularInTraining);
    }

    /** By every user of these events. */
    public Optional<RankingFigures> test(Events next, Consumer<String> note) {
        Vocabulary users = next.users();
        long unknown = users.countAbsentFrom(model.events().users());
        if (unknown > 0) {
            note.accept(Wording.count(unknown) + " of " + Wording.count(users.size())
                    + " users have no history, and are judged by the most popular items.");
        }
        Optional<RankingFigures> figures = measure(
                        users.size(), place -> caseOf(next, place), top, IntUnaryOperator.identity())
                .figures();
        long unjudged = users.size() - figures.map(RankingFigures::users).orElse(0L);
        if (unjudged > 0) {
            note.accept(Wording.count(unjudged) + " of " + Wording.count(users.size())
                    + " users had only items that they had seen before, and are left out.");
        }
        return figures;
    }

    private Result measure(int users, IntFunction<Case> caseAt, int ranked, IntUnaryOperator popular) {
        var metrics = new RankingMetrics(top, model.events().items().size());
        var merits = new DoubleSummaryStatistics();
        int seenItems = model.events().seenItems();
        Iterator<Case> cases = IntStream.range(0, users)
                .mapToObj(caseAt)
                .filter(each -> each.wanted().count() > 0)
                .iterator();
        BatchSearch.run(model, cases, Case::query, ranked, threads, (each, found) -> {
            int[] list = found.items();
            metrics.add(
                    each.wanted(),
                    list,
                    Ranked.popular(popular, seenItems, each.query()::allows, top)
                            .items());
            MERIT_TOPS.forEach(length -> merits.accept(each.wanted().recall(list, length)));
            onProgress.accept((double) merits.getCount() / MERIT_TOPS.size() / users);
        });
        return new Result(metrics.figures(), merits.getAverage());
    }

    private Case heldOut(int index) {
        Events events = model.events();
        int item = events.itemAt(events.positionOf(events.trainingExamples() + index));
        return new Case(
                Query.of(events.historyBeforeHeldOut(index), keepsSeen),
                new RankingMetrics.Wanted(new int[] {item}, 1));
    }

    private Case caseOf(Events next, int place) {
        return caseOf(model.events(), next, place, keepsSeen);
    }

    /** An item that the model does not know is a miss. One that may not be recommended, as it has been seen, does not count. */
    private static Case caseOf(Events learnt, Events next, int place, boolean keepsSeen) {
        int user = next.users().numberAt(place);
        Query query = Query.ofUser(learnt, next.users().id(user), keepsSeen);
        int[] wanted = Arrays.stream(next.historyOf(user))
                .distinct()
                .map(item -> learnt.items().find(next.items().id(item)))
                .filter(query::allows)
                .sorted()
                .toArray();
        return new Case(
                query,
                new RankingMetrics.Wanted(
                        Arrays.stream(wanted)
                                .filter(item -> item != Vocabulary.ABSENT)
                                .toArray(),
                        wanted.length));
    }
}
