package dev.sparrow.data.internal.infer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.DoubleStream;

/** Cuts numbers into buckets of about equal counts. */
final class Buckets {
    private static final int QUANTILES = 32;

    private Buckets() {}

    /**
     * The lower bounds of all buckets but the first. A value that would fill a bucket gets its own, and the rest share the
     * quantiles, so the tail of a column that is mostly zero is still told apart.
     */
    static List<Double> bounds(double[] sorted) {
        var bounds = new TreeSet<Double>();
        DoubleStream.Builder light = DoubleStream.builder();
        int start = 0;
        for (int end = 1; end <= sorted.length; end++) {
            if (end < sorted.length && sorted[end] == sorted[start]) {
                continue;
            }
            if ((long) (end - start) * QUANTILES >= sorted.length) {
                bounds.add(sorted[start]);
                bounds.add(sorted[Math.min(end, sorted.length - 1)]);
            } else {
                Arrays.stream(sorted, start, end).forEach(light);
            }
            start = end;
        }
        double[] rest = light.build().toArray();
        for (int quantile = 1; quantile < QUANTILES && rest.length > 0; quantile++) {
            bounds.add(rest[(int) ((long) quantile * rest.length / QUANTILES)]);
        }
        return new ArrayList<>(bounds.tailSet(sorted[0], false));
    }
}
