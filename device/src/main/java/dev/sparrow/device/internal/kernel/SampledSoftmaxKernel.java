package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** Takes each row of scores through a line of its own, whose length is a multiple of any vector's. So no bit depends on the lanes. */
final class SampledSoftmaxKernel {
    private static final int ROWS_PER_PART = 64;
    private static final int SUMS = 16;
    private static final FloatVector NO_SCORE = Lanes.all(Float.NEGATIVE_INFINITY);

    private final Op.SampledSoftmax op;
    private final int columns;
    private final int padded;
    private final long step = Lanes.opaque(Lanes.COUNT);

    SampledSoftmaxKernel(Op.SampledSoftmax op) {
        this.op = op;
        columns = op.scores().columns();
        padded = Math.ceilDiv(columns, SUMS) * SUMS;
    }

    Task task() {
        return Task.ranges(op.scores().rows(), ROWS_PER_PART, (from, to, scratch) -> {
            long keys = scratch.address(Scratch.Use.LEFT, padded);
            long corrections = scratch.address(Scratch.Use.FACTORS, padded);
            long line = scratch.address(Scratch.Use.LINE, padded + SUMS);
            gatherCandidates(keys, corrections);
            for (int row = from; row < to; row++) {
                Memory.setFloat(op.margins().address(row, 0), 0, marginOf(row, keys, corrections, line));
            }
        });
    }

    private void gatherCandidates(long keys, long corrections) {
        int rows = op.scores().rows();
        for (int column = 0, place = 0; column < columns; place += Op.SampledSoftmax.CANDIDATE_FLOATS) {
            for (int row = 0; row < rows; row++, column++) {
                long candidate = op.candidates().address(row, place);
                Memory.setFloat(keys, column, Memory.floatAt(candidate, 0));
                Memory.setFloat(corrections, column, Memory.floatAt(candidate, 1));
            }
        }
    }

    private float marginOf(int row, long keys, long corrections, long line) {
        long scores = op.scores().address(row, 0);
        float own = Memory.floatAt(scores, row) - Memory.floatAt(corrections, row);
        float most = correct(scores, keys, corrections, Memory.floatAt(keys, row), line);
        if (most == Float.NEGATIVE_INFINITY) {
            Lanes.clear(scores, columns);
            // A score that is no number still shows.
            return Math.fma(own, 0, Op.SampledSoftmax.UNOPPOSED_MARGIN);
        }
        Exponential.ofEach(line, most, padded);
        float sum = spread(line, scores);
        Memory.setFloat(scores, row, 1);
        return own - most - (float) StrictMath.log(sum);
    }

    /** Fills the line with the corrected scores of all but the row's own item, and returns the highest. */
    private float correct(long scores, long keys, long corrections, float ownKey, long line) {
        FloatVector own = Lanes.all(ownKey);
        FloatVector highest = NO_SCORE;
        long column = 0;
        for (long end = Lanes.whole(columns); column < end; column += step) {
            FloatVector score = Lanes.load(scores, column)
                    .sub(Lanes.load(corrections, column))
                    .blend(NO_SCORE, Lanes.load(keys, column).compare(VectorOperators.EQ, own));
            Lanes.store(line, column, score);
            highest = highest.blend(score, score.compare(VectorOperators.GT, highest));
        }
        Lanes.store(line, padded, highest);
        float most = Float.NEGATIVE_INFINITY;
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
            most = Math.max(most, Memory.floatAt(line, padded + lane));
        }
        for (; column < padded; column++) {
            float score = column < columns && Memory.floatAt(keys, column) != ownKey
                    ? Memory.floatAt(scores, column) - Memory.floatAt(corrections, column)
                    : Float.NEGATIVE_INFINITY;
            Memory.setFloat(line, column, score);
            most = Math.max(most, score);
        }
        return most;
    }

    /** Gives each score minus its term's share of the line's sum, and returns that sum. */
    private float spread(long line, long scores) {
        for (int first = 0; first < SUMS; first += Lanes.COUNT) {
            FloatVector sums = Lanes.load(Lanes.ZEROS, 0);
            for (long column = first; column < padded; column += SUMS) {
                sums = sums.add(Lanes.load(line, column));
            }
            Lanes.store(line, padded + first, sums);
        }
        float sum = 0;
        for (int part = 0; part < SUMS; part++) {
            sum += Memory.floatAt(line, padded + part);
        }
        float factor = -1 / sum;
        FloatVector factors = Lanes.all(factor);
        long column = 0;
        for (long end = Lanes.whole(columns); column < end; column += step) {
            Lanes.store(scores, column, Lanes.load(line, column).mul(factors));
        }
        for (; column < columns; column++) {
            Memory.setFloat(scores, column, Memory.floatAt(line, column) * factor);
        }
        return sum;
    }
}
