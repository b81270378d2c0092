package dev.sparrow.model.internal.retrieval;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.util.OptionalDouble;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Items, the best first, with their scores unless they are only the most popular. */
public final class Ranked {
    public static final int MOST_ITEMS = 10_000;

    private final int[] items;
    private final float[] scores;

    Ranked(int[] items, float[] scores) {
        this.items = items;
        this.scores = scores;
    }

    /** {@code order} gives the item at each rank, of so many. */
    public static Ranked popular(IntUnaryOperator order, int count, IntPredicate allowed, int top) {
        return new Ranked(
                IntStream.range(0, count).map(order).filter(allowed).limit(top).toArray(), new float[0]);
    }

    /** {@code name} is that of the option or the argument. */
    public static int requireTop(int top, String name) {
        if (top < 1 || top > MOST_ITEMS) {
            throw new BadInputException(
                    name + " is " + top + ", but must be from 1 to " + Wording.count(MOST_ITEMS) + ".");
        }
        return top;
    }

    public int size() {
        return items.length;
    }

    public int item(int rank) {
        return items[rank];
    }

    public int[] items() {
        return items.clone();
    }

    public OptionalDouble score(int rank) {
        return scores.length == 0 ? OptionalDouble.empty() : OptionalDouble.of(scores[rank]);
    }
}
