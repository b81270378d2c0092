package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.data.internal.input.BlockEncoder;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Permutation;
import dev.sparrow.data.internal.input.ReadAhead;
import dev.sparrow.data.internal.input.Split;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;

/** Reads a run's rows into memory, for a regression or trees. A log that is too large gives blocks from all over. The seed plays no part. */
public record ExampleSample(Assignment assignment, Runnable stopIfWanted) {
    /** These bound the memory and the time of a fit. An input is a number or an id. */
    public static final long MOST_INPUTS = 16_000_000;

    private static final long MOST_ROWS = 1_000_000;

    /** Up to so many rows, a sample of a wide log still serves. */
    private static final long FEW_ROWS = 250_000;

    /** Beyond so many inputs, the commoner class is sampled. */
    private static final double ROOM_FOR_ALL = 4_000_000;

    /** More examples of the common class for each of the rare one add almost nothing. */
    private static final double ENOUGH_FOR_EACH = 10;

    private static final long ORDER = Hashes.text("baseline");

    /** Whether the rows that matter fit. Otherwise a network, which reads them all, has the better of it. */
    boolean holdsEnough() {
        double rows = keptRows();
        return rows <= FEW_ROWS || (rows <= MOST_ROWS && rows * inputsInARow() <= MOST_INPUTS);
    }

    /** What a logit that was fitted to the sample needs, to suit the training files. */
    public double shift() {
        return (positivesAreCommon() ? -1 : 1) * StrictMath.log(shareOfCommonClass());
    }

    /** The training rows, in up to so many inputs, and then the validation rows if they are wanted. */
    public Examples read(RunDatasets datasets, long mostInputs, boolean validates) {
        ModelSpec model = assignment.model();
        Progress progress = assignment.progress();
        RunDatasets.Rows judges = datasets.validationRows(progress);
        // A sample's size varies a little.
        long training = Math.min((long) (1.02 * keptRows()) + 4L * Dataset.BLOCK_ROWS, mostInputs / inputsInARow());
        long validation = validates
                ? Math.min(BlockEncoder.rows(judges.dataset(), judges.split()), mostInputs / 4 / inputsInARow())
                : 0;
        var rows = new EncodedRows(model.rowFormat(), (int) (training + validation));
        double kept = shareOfCommonClass();
        append(
                datasets.training(),
                Split.training(progress.holdout() + progress.validation()),
                kept,
                training,
                mostInputs,
                rows);
        int trained = rows.size();
        append(judges.dataset(), judges.split(), 1, trained + validation, mostInputs + mostInputs / 4, rows);
        // The validation rows are all there, and weigh as if they had been sampled like the others.
        double negatives = progress.validation() > 0
                ? 1
                : assignment.settings().data().files().negativeSampleRate();
        return Examples.of(
                model.schema(),
                rows,
                trained,
                row -> row < trained ? 1 : (isCommon(rows, row) ? kept : 1) * (rows.label(row, 0) > 0 ? 1 : negatives));
    }

    private void append(Dataset dataset, Split split, double kept, long mostRows, long mostInputs, EncodedRows all) {
        BlockEncoder encoder = BlockEncoder.forTraining(dataset, assignment.model(), split);
        var rows = new EncodedRows(assignment.model().rowFormat(), Dataset.BLOCK_ROWS);
        var order = new Permutation(dataset.blocks(), ORDER);
        long dense = 1L + assignment.model().schema().numberCount();
        for (long at = 0;
                at < dataset.blocks() && all.size() < mostRows && all.size() * dense + all.idCount() < mostInputs;
                at++) {
            stopIfWanted.run();
            dataset.report("sampling rows", at + 1, dataset.blocks());
            encoder.encode(order.at(at), ReadAhead.along(order::at, at, dataset.blocks()), rows);
            for (int row = 0; row < rows.size() && all.size() < mostRows; row++) {
                if (!isCommon(rows, row) || Hashes.fraction(Hashes.at(ORDER, at * Dataset.BLOCK_ROWS + row)) < kept) {
                    all.append(rows, row);
                }
            }
        }
    }

    private boolean isCommon(EncodedRows rows, int row) {
        return (rows.label(row, 0) > 0) == positivesAreCommon();
    }

    private boolean positivesAreCommon() {
        return assignment.logOdds() > 0;
    }

    private double keptRows() {
        return rareRows() + shareOfCommonClass() * ((double) assignment.rows() - rareRows());
    }

    private double shareOfCommonClass() {
        double room = Math.min(FEW_ROWS, ROOM_FOR_ALL / inputsInARow());
        return Math.min(
                1,
                Math.max(room - rareRows(), ENOUGH_FOR_EACH * rareRows()) / ((double) assignment.rows() - rareRows()));
    }

    private double rareRows() {
        return (double) assignment.rows() * BinaryMetrics.probability((float) -Math.abs(assignment.logOdds()));
    }

    private int inputsInARow() {
        Schema schema = assignment.model().schema();
        return 1 + schema.numberCount() + schema.bags().size();
    }
}
