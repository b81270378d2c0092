package dev.sparrow.model.internal.metrics;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Within;

/**
 * How well the top items of some users hold those that the users had next, beside the most popular items.
 *
 * @param coverage the share of all items that are among some user's top
 */
public record RankingFigures(
        @Within long users,
        @Within int top,
        double recall,
        double ndcg,
        double coverage,
        double popularRecall,
        double popularNdcg) {
    public String describe() {
        return Wording.format("a recall@%d of %.4f and an NDCG of %.4f", top, recall, ndcg);
    }

    /** {@code events} says which were used, as in "the latest event". */
    public String sentences(String events) {
        return Wording.format(
                "On %s of %,d %s, recall@%d is %.4f and NDCG@%d is %.4f, where the most popular items have %.4f and %.4f.%n"
                        + "All items were ranked, and %.1f%% of them are among some user's top %d.%n"
                        + "The model %s the most popular items.",
                events,
                users,
                users == 1 ? "user" : "users",
                top,
                recall,
                top,
                ndcg,
                popularRecall,
                popularNdcg,
                100 * coverage,
                top,
                ndcg > popularNdcg ? "beats" : "does not beat");
    }
}
