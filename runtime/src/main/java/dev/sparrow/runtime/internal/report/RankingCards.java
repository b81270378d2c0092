package dev.sparrow.runtime.internal.report;

import static dev.sparrow.runtime.internal.report.Cards.bar;
import static dev.sparrow.runtime.internal.report.Cards.beside;
import static dev.sparrow.runtime.internal.report.Cards.card;
import static dev.sparrow.runtime.internal.report.Cards.figure;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.runtime.TrainingResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The part of the page that says how good a model's recommendations are. */
final class RankingCards {
    private RankingCards() {}

    static List<Element> of(TrainingResult result) {
        List<Element> parts = new ArrayList<>(List.of(Element.of("p", "verdict")
                .text(String.join(" ", result.quality().lines().toList()))));
        result.ranking().ifPresent(ranking -> {
            String recall = "recall@" + ranking.top();
            String ndcg = "NDCG@" + ranking.top();
            parts.add(Element.of("dl")
                    .add(
                            figure(recall, text(ranking.recall()), "most popular: " + text(ranking.popularRecall())),
                            figure(ndcg, text(ranking.ndcg()), "most popular: " + text(ranking.popularNdcg())),
                            figure("coverage", Wording.format("%.1f%%", 100 * ranking.coverage()), "of all items"),
                            figure("users judged", Wording.count(ranking.users()))));
            parts.addAll(beside(Stream.concat(
                            card(recall, bars(ranking.recall(), ranking.popularRecall())).stream(),
                            card(ndcg, bars(ranking.ndcg(), ranking.popularNdcg())).stream())
                    .toList()));
        });
        return parts;
    }

    private static List<Element> bars(double model, double popular) {
        double longest = Math.max(model, popular);
        return longest == 0
                ? List.of()
                : List.of(
                        bar("bar", "This model", model / longest, text(model)),
                        bar("bar", "Most popular", popular / longest, text(popular)));
    }

    private static String text(double metric) {
        return Wording.format("%.4f", metric);
    }
}
