package dev.sparrow.runtime;

/**
 * How well a model's top items hold those that users had next. Every item is ranked.
 *
 * @param users how many were judged
 * @param top the length of each list
 * @param recall the mean share of a user's next items that the list holds
 * @param ndcg the same, with less credit for a lower rank
 * @param coverage the share of all items that are on some user's list
 * @param popularRecall the recall of lists of the most popular items
 * @param popularNdcg their NDCG
 */
public record RankingResult(
        long users, int top, double recall, double ndcg, double coverage, double popularRecall, double popularNdcg) {}
