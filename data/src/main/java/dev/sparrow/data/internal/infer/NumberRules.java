package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Transform;
import dev.sparrow.model.internal.encoding.NumberEncoder;
import dev.sparrow.model.internal.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** Decides how a column of numbers is scaled and embedded. */
final class NumberRules {
    /** Below this {@link Moments#tailWeight}, a column needs no logarithm. */
    private static final double HEAVY = 1;

    /** The logarithm has to cut that weight by this factor. */
    private static final double CLEARLY_LIGHTER = 2;

    /** Whole numbers that come this often on average may be ids. */
    private static final int REPEATS = 2;

    /** With a heavy tail they are more likely counts, whose buckets would be missed. */
    private static final int REPEATS_OF_COUNTS = 4;

    /** With more values than this, and no heavy tail, they are more likely ids than hours or sizes. */
    private static final int MOST_STEPS = 1024;

    private NumberRules() {}

    /** With {@code rareIds}, values that mostly come once may get a row each. */
    static Column.Numeric number(ColumnProfile profile, Transform transform, boolean rareIds) {
        var none = new Column.Embedding.None();
        var plain = new Column.Numeric(profile.name(), transform, 0, 1, none);
        if (transform == Transform.NONE || transform == Transform.LOG1P) {
            return plain;
        }
        if (profile.counts().numbers == 0) {
            return transform == Transform.AUTO ? plain.with(new Column.Range(0, 0)) : plain;
        }
        double[] sorted = sample(profile);
        if (transform == Transform.AUTO) {
            return automatic(profile, sorted, rareIds);
        }
        Moments moments = Moments.of(sorted);
        if (moments.deviation() > 0) {
            return new Column.Numeric(profile.name(), transform, moments.mean(), moments.deviation(), none);
        }
        // A missing number is 0, so the column's only value must not be.
        double only = sorted[0];
        return new Column.Numeric(profile.name(), transform, only == 0 ? -1 : 0, only == 0 ? 1 : Math.abs(only), none);
    }

    /** A sample that has met only the column's usual value gets the rare extremes too. */
    private static double[] sample(ColumnProfile profile) {
        double[] sorted = profile.sampledNumbers();
        CellCounts counts = profile.counts();
        return sorted.length > 0 && sorted[0] < sorted[sorted.length - 1]
                ? sorted
                : DoubleStream.concat(DoubleStream.of(sorted), DoubleStream.of(counts.min, counts.max))
                        .sorted()
                        .toArray();
    }

    private static Column.Numeric automatic(ColumnProfile profile, double[] sorted, boolean rareIds) {
        boolean log1p = gainsFromLogarithm(sorted);
        Moments moments = Moments.withoutOutliers(log1p ? logarithms(sorted) : sorted);
        return new Column.Numeric(
                profile.name(),
                Transform.AUTO,
                log1p,
                new Column.Range(profile.counts().min, profile.counts().max),
                moments.mean(),
                moments.deviation() > 0 ? moments.deviation() : 1,
                embedding(profile, sorted, log1p, rareIds));
    }

    static boolean gainsFromLogarithm(double[] sorted) {
        double tailWeight = Moments.withoutOutliers(sorted).tailWeight();
        if (!(tailWeight > HEAVY)) {
            return false;
        }
        Moments ofLogs = Moments.withoutOutliers(logarithms(sorted));
        return ofLogs.deviation() > 0 && CLEARLY_LIGHTER * ofLogs.tailWeight() < tailWeight;
    }

    private static double[] logarithms(double[] sorted) {
        double[] logs = new double[sorted.length];
        for (int i = 0; i < sorted.length; i++) {
            logs[i] = i > 0 && sorted[i] == sorted[i - 1] ? logs[i - 1] : NumberEncoder.log1p(sorted[i]);
        }
        return logs;
    }

    /** Whole numbers that repeat may be ids under a name that does not say so, and so get a row each. */
    private static Column.Embedding embedding(
            ColumnProfile profile, double[] sorted, boolean heavyTailed, boolean rareIds) {
        CellCounts counts = profile.counts();
        boolean hasAll = profile.values().isComplete() && !counts.hasCodes;
        List<Double> distinct = firstDistinct(hasAll ? profile.values().numbers() : sorted);
        if (distinct.size() <= 2) {
            return new Column.Embedding.None();
        }
        if (distinct.size() <= ColumnProfile.FEW_VALUES) {
            return new Column.Embedding.Buckets(distinct.subList(1, distinct.size()));
        }
        long ids = profile.distinctIds();
        if (profile.idVerdict() != IdEvidence.Verdict.UNKNOWN && (rareIds || ids * REPEATS <= counts.numbers)) {
            return new Column.Embedding.ByValue(heavyTailed);
        }
        if (!counts.hasFractions()
                && profile.lead().isEmpty()
                && ids * (heavyTailed ? REPEATS_OF_COUNTS : REPEATS) <= counts.numbers
                && !new Column.Range(counts.min, counts.max).isUnixTime()) {
            return new Column.Embedding.ByValue(heavyTailed || ids <= MOST_STEPS);
        }
        return new Column.Embedding.Buckets(Buckets.bounds(sorted));
    }

    /** Stops at one more than a few. */
    private static List<Double> firstDistinct(double[] sorted) {
        List<Double> distinct = new ArrayList<>();
        for (int i = 0; i < sorted.length && distinct.size() <= ColumnProfile.FEW_VALUES; i++) {
            if (i == 0 || sorted[i] != sorted[i - 1]) {
                distinct.add(sorted[i]);
            }
        }
        return distinct;
    }
}
