package dev.sparrow.data.internal.duplicates;

import static dev.sparrow.data.internal.duplicates.Multiplicities.LEAST_WITNESSES;

import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * Shows that a share of a label's rows are there so many times, even among rows that repeat by nature. Natural counts thin out
 * smoothly, so many ones, few fours and many fives come from copies.
 */
record CopySpike(int times, double share) {
    private static final int MOST_TIMES = 32;
    private static final int STEEP = 4;

    /** The rows that each cell keeps; empty unless a label has a spike. */
    static Optional<UnaryOperator<Cell>> quota(Multiplicities cells) {
        Optional<CopySpike> ofPositives = find(cells, true);
        Optional<CopySpike> ofNegatives = find(cells, false);
        return ofPositives.or(() -> ofNegatives).map(either -> {
            LongUnaryOperator positives = keptOf(cells, true, ofPositives, either);
            LongUnaryOperator negatives = keptOf(cells, false, ofNegatives, either);
            return cell -> new Cell(positives.applyAsLong(cell.positives()), negatives.applyAsLong(cell.negatives()));
        });
    }

    /** A label that is common in every cell cannot show a spike, and is taken to be copied like the other. */
    private static LongUnaryOperator keptOf(
            Multiplicities cells, boolean positive, Optional<CopySpike> own, CopySpike other) {
        boolean isAsItSeems = own.isEmpty()
                && count(cells, positive, 1) >= LEAST_WITNESSES
                && count(cells, positive, other.times) <= count(cells, positive, other.times - 1);
        return isAsItSeems ? LongUnaryOperator.identity() : own.orElse(other)::originals;
    }

    private static Optional<CopySpike> find(Multiplicities cells, boolean positive) {
        double once = count(cells, positive, 1);
        if (Math.min(once, cells.cells(cell -> cell.rows() == 1)) < LEAST_WITNESSES) {
            return Optional.empty();
        }
        for (int times = 3; times <= MOST_TIMES; times++) {
            double spike = count(cells, positive, times);
            if (spike >= STEEP * (count(cells, positive, times - 1) + 2) && spike > count(cells, positive, times + 1)) {
                return Optional.of(new CopySpike(times, spike / (once + spike)));
            }
        }
        return Optional.empty();
    }

    private static double count(Multiplicities cells, boolean positive, int rows) {
        return cells.cells(cell -> cell.rows(positive) == rows);
    }

    /** The likeliest number of separate rows behind so many equal ones. */
    private long originals(long rows) {
        long likeliest = rows;
        double gain = 0;
        double mostGain = 0;
        // Each turn takes so many more single rows for one copied row, which changes the binomial probability by these
        // factors.
        for (long copied = 1, single = rows; single >= times; copied++, single -= times) {
            gain += StrictMath.log(share / (double) copied) - times * StrictMath.log(1 - share);
            for (int i = 0; i < times; i++) {
                gain += StrictMath.log((double) (single - i) / (double) (i == 0 ? 1 : single + copied - i));
            }
            if (gain > mostGain) {
                mostGain = gain;
                likeliest = single - times + copied;
            }
        }
        return likeliest;
    }
}
