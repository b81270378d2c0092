package dev.sparrow.config.internal;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * How examples are fed to the model. What is empty is worked out from the schema.
 *
 * @param epochs at least; more only if it {@code stopsEarly}
 * @param holdoutBy the column whose latest times or whole groups are held out, or empty for random rows
 * @param checkpointEvery the steps between two checkpoints, 0 for none, or empty to go by the clock
 */
public record TrainSettings(
        int batchSize,
        boolean batchSizeIsAuto,
        int epochs,
        boolean stopsEarly,
        long seed,
        boolean shuffle,
        boolean byInput,
        OptionalInt shuffleWindow,
        double holdout,
        Optional<String> holdoutBy,
        OptionalInt maxIdsPerBatch,
        int threads,
        Schedule schedule,
        OptionalLong checkpointEvery) {
    public static final int MAX_IDS_PER_BATCH = 1 << 28;

    private static final int USUAL_BATCH = 256;
    private static final int SMALLEST_BATCH = 16;
    private static final int STEPS_IN_A_SMALL_EPOCH = 100;
    private static final int LARGEST_GPU_BATCH = 4096;
    private static final int STEPS_IN_A_LARGE_EPOCH = 4000;

    /** A small log gets smaller batches, or an epoch would have too few updates to learn from. */
    public static int batchSizeFor(long rows) {
        return Integer.highestOneBit(Math.clamp(rows / STEPS_IN_A_SMALL_EPOCH, SMALLEST_BATCH, USUAL_BATCH));
    }

    /** The usual batch would leave most of a GPU idle, so it grows where the log still has many steps for it. */
    static int gpuBatchSizeFor(long rows) {
        return Integer.highestOneBit(Math.clamp(rows / STEPS_IN_A_LARGE_EPOCH, batchSizeFor(rows), LARGEST_GPU_BATCH));
    }

    static TrainSettings read(Section train) {
        double holdout = train.number("holdout");
        if (!(holdout >= 0 && holdout < 1)) {
            throw train.invalid("holdout", "a share, at least 0 and below 1");
        }
        Schedule schedule = Schedule.read(train);

        return new TrainSettings(
                train.integerOrAuto("batch-size", 1, 1 << 20).orElse(USUAL_BATCH),
                train.isAuto("batch-size"),
                train.integerOrAuto("epochs", 0, 1_000_000).orElse(1),
                train.isAuto("epochs") && !schedule.needsLength(),
                train.whole("seed", Long.MIN_VALUE, Long.MAX_VALUE),
                train.flag("shuffle"),
                train.oneOf("order", List.of("mixed", "by-input")).equals("by-input"),
                train.integerOrAuto("shuffle-window", 1, 1 << 24),
                holdout,
                train.optionalText("holdout-by").filter(name -> !name.isEmpty()),
                train.integerOrAuto("max-ids-per-batch", 1, MAX_IDS_PER_BATCH),
                train.integerOrAuto("threads", 1, 1024)
                        .orElse(Runtime.getRuntime().availableProcessors()),
                schedule,
                train.wholeOrAuto("checkpoint-every", 0, Long.MAX_VALUE));
    }
}
