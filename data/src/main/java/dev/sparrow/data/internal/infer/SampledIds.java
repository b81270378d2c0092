package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.IdFrequencies;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/** Works out how often a table's ids come from a uniform sample of them, and from the counts of the whole input. */
final class SampledIds {
    private final int size;

    /** For each count, how many ids the sample has so often. */
    private final SortedMap<Integer, Integer> idsByCount = new TreeMap<>();

    private final double draws;
    private final double distinct;

    private SampledIds(long[] sample, long draws, long distinct) {
        size = sample.length;
        Arrays.sort(sample);
        for (int start = 0, end = 1; end <= size; end++) {
            if (end == size || sample[end] != sample[start]) {
                idsByCount.merge(end - start, 1, Integer::sum);
                start = end;
            }
        }
        this.draws = (double) Math.max(size, draws);
        this.distinct = Math.max((double) distinct, withinSample(size));
    }

    /** It sorts the sample. {@code draws} and {@code distinct} are those of the whole input. */
    static IdFrequencies frequencies(long[] sample, long draws, long distinct) {
        if (sample.length < 2) {
            return IdFrequencies.ofPowerLaw((double) distinct, 0);
        }
        var ids = new SampledIds(sample, draws, distinct);
        return IdFrequencies.of(ids.draws, ids::distinctIn, ids.repeatChance());
    }

    private double distinctIn(double someDraws) {
        return someDraws <= size ? withinSample(someDraws) : Math.min(distinct, beyondSample(someDraws));
    }

    /** An id is missed only if each of its uses is. */
    private double withinSample(double someDraws) {
        double found = 0;
        for (var entry : idsByCount.entrySet()) {
            found += entry.getValue() * (1 - StrictMath.pow(1 - someDraws / size, entry.getKey()));
        }
        return found;
    }

    /**
     * On logarithmic scales, the cubic that ends at the whole input's count. It leaves the sample with the slope and
     * the bend that the ids seen once and twice give.
     */
    private double beyondSample(double someDraws) {
        double seen = withinSample(size);
        double slope = idsByCount.getOrDefault(1, 0) / seen;
        double bend = (slope - slope * slope) / 2 - idsByCount.getOrDefault(2, 0) / seen;
        double end = StrictMath.log(draws / size);
        double twist = (StrictMath.log(distinct / seen) - end * (slope + end * bend)) / (end * end * end);
        double at = StrictMath.log(someDraws / size);
        return seen * StrictMath.exp(at * (slope + at * (bend + at * twist)));
    }

    private double repeatChance() {
        double pairs = 0;
        for (var entry : idsByCount.entrySet()) {
            pairs += (double) entry.getValue() * entry.getKey() * (entry.getKey() - 1);
        }
        return pairs / size / (size - 1);
    }
}
