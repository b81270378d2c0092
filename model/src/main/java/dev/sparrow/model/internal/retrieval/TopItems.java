package dev.sparrow.model.internal.retrieval;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** Keeps the best of the items that it is offered. Of two with one score, the more popular is the better. For one thread. */
final class TopItems {
    private record Scored(int item, float score) {}

    private static final Comparator<Scored> WORST_FIRST = (a, b) ->
            a.score() == b.score() ? Integer.compare(b.item(), a.item()) : Float.compare(a.score(), b.score());

    private final int size;
    private final PriorityQueue<Scored> kept = new PriorityQueue<>(WORST_FIRST);
    private float bar = Float.NEGATIVE_INFINITY;

    TopItems(int size) {
        this.size = size;
    }

    /** While items come in the order of their numbers, only one with a score above this can get in. */
    float bar() {
        return bar;
    }

    void offer(int item, float score) {
        kept.add(new Scored(item, score));
        if (kept.size() > size) {
            kept.remove();
        }
        if (kept.size() == size) {
            bar = kept.element().score();
        }
    }

    Ranked ranked() {
        List<Scored> best = kept.stream().sorted(WORST_FIRST.reversed()).toList();
        float[] scores = new float[best.size()];
        IntStream.range(0, scores.length)
                .forEach(rank -> scores[rank] = best.get(rank).score());
        return new Ranked(best.stream().mapToInt(Scored::item).toArray(), scores);
    }
}
