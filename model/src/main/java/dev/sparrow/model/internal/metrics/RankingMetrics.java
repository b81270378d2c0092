package dev.sparrow.model.internal.metrics;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;

/** Adds up how well lists of items hold those that each user had next. For one thread. */
public final class RankingMetrics {
    /** What a user had next. */
    public static final class Wanted {
        private final int[] known;
        private final int count;

        /** {@code known} has the items that the model knows, ascending. The count takes in the others, which no list can hold. */
        public Wanted(int[] known, int count) {
            this.known = known.clone();
            this.count = count;
        }

        public int count() {
            return count;
        }

        /** The share of them that the first so many of a list hold. */
        public double recall(int[] list, int top) {
            return (double) Arrays.stream(list).limit(top).filter(this::has).count() / count;
        }

        double ndcg(int[] list, int top) {
            double found = IntStream.range(0, Math.min(top, list.length))
                    .filter(rank -> has(list[rank]))
                    .mapToDouble(Wanted::gain)
                    .sum();
            return found
                    / IntStream.range(0, Math.min(top, count))
                            .mapToDouble(Wanted::gain)
                            .sum();
        }

        private boolean has(int item) {
            return Arrays.binarySearch(known, item) >= 0;
        }

        private static double gain(int rank) {
            return 1 / StrictMath.log(rank + 2.0);
        }
    }

    private final int top;
    private final int items;
    private final BitSet recommended = new BitSet();
    private long users;
    private double recall;
    private double ndcg;
    private double popularRecall;
    private double popularNdcg;

    public RankingMetrics(int top, int items) {
        this.top = top;
        this.items = items;
    }

    /** Only the top of each list counts. */
    public void add(Wanted wanted, int[] list, int[] popular) {
        users++;
        recall += wanted.recall(list, top);
        ndcg += wanted.ndcg(list, top);
        popularRecall += wanted.recall(popular, top);
        popularNdcg += wanted.ndcg(popular, top);
        Arrays.stream(list).limit(top).forEach(recommended::set);
    }

    /** Empty with no user. */
    public Optional<RankingFigures> figures() {
        double count = (double) users;
        return Optional.of(new RankingFigures(
                        users,
                        top,
                        recall / count,
                        ndcg / count,
                        (double) recommended.cardinality() / items,
                        popularRecall / count,
                        popularNdcg / count))
                .filter(_ -> users > 0);
    }
}
