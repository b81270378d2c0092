package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.model.internal.metrics.Evaluation;

/**
 * When a run with {@code epochs = auto} looks at its validation rows, and when it has seen enough. The first look comes
 * once every row has been trained on. Click models often turn worse just after that, so the next ones come soon.
 */
public record EarlyStopping(long firstStep, long stepsPerEpoch, int mostEpochs, int patience, int checksPerEpoch) {
    private static final int MOST_EPOCHS = 100;

    /** From so many rows on, a look at the validation rows is sure enough to be the last. */
    private static final long MANY_ROWS = 200_000;

    private static final long LARGE_LOG = 900_000;

    /** With fewer rows for each id, a second epoch over a large log only learns the rare ids by heart. */
    private static final long ROWS_FOR_EACH_ID = 1000;

    private static final int CHECKS_PER_EPOCH = 4;
    private static final int LEAST_STEPS_BETWEEN = 20;
    private static final int PATIENCE = 3;

    private static final double USUAL_SHARE = 0.05;
    private static final double BLEND_SHARE = 0.1;
    private static final double ENOUGH_TO_BLEND = 10_000;
    private static final double LARGEST_SHARE = 0.2;
    private static final double ENOUGH_ROWS = 500;
    private static final double ENOUGH_TO_CALIBRATE = 5000;
    private static final double MOST_ROWS = 100_000;
    private static final double TOO_FEW_ROWS = 100;

    /** With the looks that suit a click model. */
    public EarlyStopping(long firstStep, long stepsPerEpoch, int mostEpochs, int patience) {
        this(firstStep, stepsPerEpoch, mostEpochs, patience, CHECKS_PER_EPOCH);
    }

    /** Two towers turn worse slowly, and the recall of a small log is noisy. So such a log gets one look in an epoch. */
    static EarlyStopping forEvents(long stepsPerEpoch, long examples) {
        return examples < LARGE_LOG
                ? new EarlyStopping(0, stepsPerEpoch, MOST_EPOCHS, PATIENCE, 1)
                : new EarlyStopping(0, stepsPerEpoch, MOST_EPOCHS, PATIENCE - 1);
    }

    static int mostEpochs(boolean isAuto, long rows, long ids) {
        return isAuto && rows >= LARGE_LOG && ids * ROWS_FOR_EACH_ID > rows ? 1 : MOST_EPOCHS;
    }

    /** How many looks without a gain end the run. The swings of a label that is learnt hide the gains of a slower one for a while. */
    static int patience(boolean isAuto, long rows, int labels) {
        return isAuto && rows >= MANY_ROWS ? 1 : labels > 1 ? 2 * PATIENCE : PATIENCE;
    }

    /** Whether files of so many rows are too few to stop by, beside this share of a log's rows. */
    static boolean needsMore(long fileRows, double share, long logRows) {
        return (double) fileRows < Math.min(TOO_FEW_ROWS, share * (double) logRows);
    }

    /** The share of all rows to validate on; 0 if the log is too small to spare any. An ensemble learns from them in the end, so it can spare more. */
    static double validationShare(long rows, double holdout, boolean calibrates, boolean blends) {
        double left = (double) rows * (1 - holdout);
        double wanted = Math.min(
                Math.clamp(
                        Math.max(USUAL_SHARE * left, blends ? Math.min(BLEND_SHARE * left, ENOUGH_TO_BLEND) : 0),
                        calibrates ? ENOUGH_TO_CALIBRATE : ENOUGH_ROWS,
                        MOST_ROWS),
                LARGEST_SHARE * left);
        return left < TOO_FEW_ROWS ? 0 : wanted / (double) rows;
    }

    /**
     * The default model is judged by its log loss, since it may rank better just as its scores go wrong. That of a plain network,
     * which starts far from the log's rate, swings with the last few batches, so its AUC is the steadier sign, if it has one label and that is binary.
     */
    public static double meritOf(Evaluation validation, boolean isAuto) {
        double byLoss = -validation.loss().orElse(0);
        return isAuto || !validation.targets().isOneBinary()
                ? byLoss
                : validation.figures().auc().orElse(byLoss);
    }

    /** The first step beyond this one after which the run looks. */
    public long checkAfter(long step) {
        long first = firstStep + stepsPerEpoch;
        long next = step < first ? first : step + between() - (step - first) % between();
        return Math.min(next, lastStep());
    }

    public boolean checksAt(long step) {
        return step > firstStep && checkAfter(step - 1) == step;
    }

    /** Whether a check at this step, which found no improvement, is the last. */
    public boolean givesUp(long step, long bestStep) {
        return step == lastStep() || step - bestStep >= patience * between();
    }

    public long lastStep() {
        return firstStep + mostEpochs * stepsPerEpoch;
    }

    private long between() {
        return Math.max(LEAST_STEPS_BETWEEN, Math.ceilDiv(stepsPerEpoch, checksPerEpoch));
    }
}
