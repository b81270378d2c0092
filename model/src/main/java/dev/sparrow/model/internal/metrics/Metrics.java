package dev.sparrow.model.internal.metrics;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * AUC and log loss of any number of examples, in 16 MiB. Logits are counted in bins, 0.00002 wide around zero and
 * wider further out; two examples in one bin count as a tie. For one thread.
 */
public final class Metrics {
    private static final int BINS = 1 << 20;
    /** Half of the bins lie within this distance of zero. */
    private static final double SPREAD = 8;

    /** Multiples of its inverse add up exactly, over millions of rows, so how they were shared among nodes changes no bit. */
    private static final double LOSS_GRID = 0x1p30;

    /** Examples with neighbouring scores. */
    public record Group(long examples, double meanScore, double positiveShare) {}

    private final long[] positivesByBin = new long[BINS];
    private final long[] negativesByBin = new long[BINS];
    private long positives;
    private long examples;
    private double totalLoss;

    public static double probability(float logit) {
        return 1 / (1 + StrictMath.exp(-logit));
    }

    public static float requireFinite(float logit) {
        if (!Float.isFinite(logit)) {
            throw new BadInputException(
                    "The model's score for a row is not finite. The row's numbers are too large for it: train with transform = log1p.");
        }
        return logit;
    }

    public void add(float logit, boolean positive) {
        double squeezed = logit / (SPREAD + Math.abs(logit));
        int bin = Math.min(BINS - 1, (int) ((squeezed + 1) / 2 * BINS));
        (positive ? positivesByBin : negativesByBin)[bin]++;
        positives += positive ? 1 : 0;
        examples++;
        double loss = Math.max(positive ? -logit : logit, 0) + StrictMath.log1p(StrictMath.exp(-Math.abs(logit)));
        totalLoss += Math.rint(loss * LOSS_GRID) / LOSS_GRID;
    }

    public long examples() {
        return examples;
    }

    public OptionalDouble logLoss() {
        return examples == 0 ? OptionalDouble.empty() : OptionalDouble.of(totalLoss / (double) examples);
    }

    public OptionalDouble auc() {
        if (whyNoAuc().isPresent()) {
            return OptionalDouble.empty();
        }
        double orderedPairs = 0;
        double negativesBelow = 0;
        for (int bin = 0; bin < BINS; bin++) {
            orderedPairs += (double) positivesByBin[bin] * (negativesBelow + (double) negativesByBin[bin] / 2);
            negativesBelow += (double) negativesByBin[bin];
        }
        return OptionalDouble.of(orderedPairs / ((double) positives * negativesBelow));
    }

    public Optional<String> whyNoAuc() {
        if (examples == 0) {
            return Optional.of("there are no examples to evaluate");
        }
        if (positives == 0 || positives == examples) {
            return Optional.of("all " + Wording.count(examples) + " evaluated examples are "
                    + (positives == 0 ? "negative" : "positive"));
        }
        return Optional.empty();
    }

    /** The examples in order of score, in up to so many groups of about one size. Ties stay together. */
    public List<Group> calibration(int mostGroups) {
        List<Group> groups = new ArrayList<>();
        long seen = 0;
        long size = 0;
        long positive = 0;
        double scores = 0;
        for (int bin = 0; bin < BINS; bin++) {
            long count = positivesByBin[bin] + negativesByBin[bin];
            if (count == 0) {
                continue;
            }
            double squeezed = (2.0 * bin + 1) / BINS - 1;
            scores += (double) count * probability((float) (SPREAD * squeezed / (1 - Math.abs(squeezed))));
            positive += positivesByBin[bin];
            size += count;
            seen += count;
            if (seen * mostGroups / examples > (seen - size) * mostGroups / examples) {
                groups.add(new Group(size, scores / (double) size, (double) positive / (double) size));
                size = 0;
                positive = 0;
                scores = 0;
            }
        }
        return groups;
    }

    void writeTo(DataOutputStream output) throws IOException {
        output.writeDouble(totalLoss);
        for (int bin = 0; bin < BINS; bin++) {
            if (positivesByBin[bin] + negativesByBin[bin] > 0) {
                output.writeInt(bin);
                output.writeLong(positivesByBin[bin]);
                output.writeLong(negativesByBin[bin]);
            }
        }
        output.writeInt(BINS);
    }

    void addFrom(DataInputStream input) throws IOException {
        totalLoss += input.readDouble();
        for (int bin = input.readInt(); bin != BINS; bin = input.readInt()) {
            long positive = input.readLong();
            long negative = input.readLong();
            positivesByBin[bin] += positive;
            negativesByBin[bin] += negative;
            positives += positive;
            examples += positive + negative;
        }
    }
}
