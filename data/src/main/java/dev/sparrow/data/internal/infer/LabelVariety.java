package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.Dataset;

/** Tells whether the start of a stream shows enough of its labels for them to be inferred. */
public final class LabelVariety {
    /** With fewer, the other values may all be slips. */
    private static final int FEWEST_OTHERS = 5;

    private LabelVariety() {}

    /** Refuses settings that name no label of the dataset. */
    public static boolean isEnough(Dataset dataset, Settings settings) {
        return new LabelSurvey(dataset, settings)
                .count(new TargetRules(dataset, settings).columns()).stream()
                        .map(counts -> counts.withoutMissing().values().stream()
                                .mapToLong(LabelCounts.Value::rows)
                                .summaryStatistics())
                        .allMatch(rows -> rows.getCount() > 1 && rows.getSum() - rows.getMax() >= FEWEST_OTHERS);
    }
}
