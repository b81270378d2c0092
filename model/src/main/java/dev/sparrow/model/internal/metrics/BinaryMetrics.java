package dev.sparrow.model.internal.metrics;

import dev.sparrow.config.internal.Wording;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * AUC and log loss of any number of weighted examples, in 16 MiB. Logits are counted in bins, 0.00002 wide around zero and
 * wider further out; two examples in one bin count as a tie. For one thread.
 */
public final class BinaryMetrics implements LabelMetrics {
    private static final int FINE_BINS = 1 << 20;

    /** For a model with several labels, each of which is counted in several parts. */
    private static final int COARSE_BINS = 1 << 16;
    /** Half of the bins lie within this distance of zero. */
    private static final double SPREAD = 8;

    /** Multiples of its inverse add up exactly, over millions of rows, so how they were shared among nodes changes no bit. */
    private static final double LOSS_GRID = 0x1p30;

    /** Examples with neighbouring scores. */
    public record Group(long examples, double meanScore, double meanLabel) {}

    /** DeLong's term for the share of the other class that an example is ranked rightly against. Its mean in either class is the AUC. */
    @FunctionalInterface
    public interface Placements {
        double of(float logit, boolean positive);
    }

    private final int bins;
    private final double[] positivesByBin;
    private final double[] negativesByBin;

    /** A small log uses few of the bins, and is judged many times. */
    private final BitSet used = new BitSet();

    private double positives;
    private double negatives;
    private double positiveSquares;
    private double negativeSquares;
    private long positiveExamples;
    private double totalScore;
    private long examples;
    private double totalLoss;

    public BinaryMetrics() {
        this(FINE_BINS);
    }

    private BinaryMetrics(int bins) {
        this.bins = bins;
        positivesByBin = new double[bins];
        negativesByBin = new double[bins];
    }

    /** In 1 MiB, with bins that are 16 times as wide. */
    static BinaryMetrics coarse() {
        return new BinaryMetrics(COARSE_BINS);
    }

    public static double probability(float logit) {
        return 1 / (1 + StrictMath.exp(-logit));
    }

    public static double loss(double logit, boolean positive) {
        return Math.max(positive ? -logit : logit, 0) + StrictMath.log1p(StrictMath.exp(-Math.abs(logit)));
    }

    public void add(float logit, boolean positive) {
        add(logit, positive, 1);
    }

    public void add(float logit, boolean positive, double weight) {
        int bin = binOf(logit);
        (positive ? positivesByBin : negativesByBin)[bin] += weight;
        used.set(bin);
        positives += positive ? weight : 0;
        negatives += positive ? 0 : weight;
        positiveSquares += positive ? weight * weight : 0;
        negativeSquares += positive ? 0 : weight * weight;
        positiveExamples += positive ? 1 : 0;
        examples++;
        double small = StrictMath.exp(-Math.abs(logit));
        totalLoss += onGrid(weight * (Math.max(positive ? -logit : logit, 0) + StrictMath.log1p(small)));
        totalScore += weight * (logit >= 0 ? 1 : small) / (1 + small);
    }

    public double positiveWeight() {
        return positives;
    }

    @Override
    public OptionalDouble meanScore() {
        return mean(totalScore);
    }

    @Override
    public OptionalDouble meanLabel() {
        return mean(positives);
    }

    /** The log loss over that of always scoring the mean label. */
    public OptionalDouble normalizedEntropy() {
        return whyNoAuc().isPresent()
                ? OptionalDouble.empty()
                : OptionalDouble.of(logLoss().orElseThrow() / constantLogLoss());
    }

    /** The examples' weight, in a unit that makes the rarer class's add up to the examples that it is worth. */
    public double effectiveExamples() {
        boolean positivesAreRarer = positives > 0 && 2 * positiveExamples < examples;
        double squares = positivesAreRarer || negatives == 0 ? positiveSquares : negativeSquares;
        double weight = positivesAreRarer || negatives == 0 ? positives : negatives;
        return squares == 0 ? 0 : (positives + negatives) * weight / squares;
    }

    long positiveExamples() {
        return positiveExamples;
    }

    /** This and the two intervals need both classes. */
    double constantLogLoss() {
        double all = positives + negatives;
        return (positives * StrictMath.log(all / positives) + negatives * StrictMath.log(all / negatives)) / all;
    }

    Interval aucInterval() {
        double auc = auc().orElseThrow();
        double ofPositives = 0;
        double ofNegatives = 0;
        double negativesBelow = 0;
        double positivesAbove = positives;
        for (int bin : usedBins()) {
            double beaten = (negativesBelow + negativesByBin[bin] / 2) / negatives - auc;
            double beating = (positivesAbove - positivesByBin[bin] / 2) / positives - auc;
            ofPositives += positivesByBin[bin] / positives * beaten * beaten;
            ofNegatives += negativesByBin[bin] / negatives * beating * beating;
            negativesBelow += negativesByBin[bin];
            positivesAbove -= positivesByBin[bin];
        }
        double positiveCount = positives * positives / positiveSquares;
        double negativeCount = negatives * negatives / negativeSquares;
        return Interval.ofAuc(
                auc, ofPositives / positiveCount + ofNegatives / negativeCount, positiveCount, negativeCount);
    }

    /** It needs both classes. */
    public Placements placements() {
        float[] beaten = new float[bins];
        float[] beating = new float[bins];
        double negativesBelow = 0;
        double positivesAbove = positives;
        for (int bin = 0; bin < bins; bin++) {
            beaten[bin] = (float) ((negativesBelow + negativesByBin[bin] / 2) / negatives);
            beating[bin] = (float) ((positivesAbove - positivesByBin[bin] / 2) / positives);
            negativesBelow += negativesByBin[bin];
            positivesAbove -= positivesByBin[bin];
        }
        return (logit, positive) -> (positive ? beaten : beating)[binOf(logit)];
    }

    /** From how each example's loss differs from the constant's, times their ratio. */
    Interval entropyInterval() {
        double entropy = normalizedEntropy().orElseThrow();
        double constant = StrictMath.log(positives / negatives);
        double ofPositive = entropy * loss(constant, true);
        double ofNegative = entropy * loss(constant, false);
        double seen = 0;
        double expected = 0;
        for (int bin : usedBins()) {
            double logit = logitOf(bin);
            double asPositive = loss(logit, true);
            double up = asPositive - ofPositive;
            double down = asPositive + logit - ofNegative;
            double ofUp = positiveSquares / positives * up * up;
            double ofDown = negativeSquares / negatives * down * down;
            double score = probability((float) logit);
            seen += positivesByBin[bin] * ofUp + negativesByBin[bin] * ofDown;
            expected += (positivesByBin[bin] + negativesByBin[bin]) * (score * ofUp + (1 - score) * ofDown);
        }
        // A few positives may all miss the places where they would count most, and the scores know of those.
        return Interval.around(
                entropy, Math.sqrt(Math.max(seen, expected)) / (positives + negatives) / constantLogLoss());
    }

    @Override
    public long examples() {
        return examples;
    }

    @Override
    public Figures figures() {
        return new Figures.OfBinary(examples, auc(), logLoss(), meanScore(), meanLabel());
    }

    public OptionalDouble logLoss() {
        return mean(totalLoss);
    }

    public OptionalDouble auc() {
        if (whyNoAuc().isPresent()) {
            return OptionalDouble.empty();
        }
        double orderedPairs = 0;
        double negativesBelow = 0;
        for (int bin : usedBins()) {
            orderedPairs += positivesByBin[bin] * (negativesBelow + negativesByBin[bin] / 2);
            negativesBelow += negativesByBin[bin];
        }
        return OptionalDouble.of(orderedPairs / (positives * negativesBelow));
    }

    public Optional<String> whyNoAuc() {
        if (positives + negatives == 0) {
            return Optional.of("there are no examples to evaluate");
        }
        if (positives == 0 || negatives == 0) {
            return Optional.of((examples == 1
                            ? "the one evaluated example is "
                            : "all " + Wording.count(examples) + " evaluated examples are ")
                    + (positives == 0 ? "negative" : "positive"));
        }
        return Optional.empty();
    }

    /** What to add to every logit for the mean score to be the mean label. 0 unless both classes are there. */
    @Override
    public double offsetToCalibrate() {
        int[] filled = usedBins();
        double low = -SPREAD;
        double high = SPREAD;
        while (high - low > 1e-4) {
            double middle = (low + high) / 2;
            double scores = Arrays.stream(filled)
                    .mapToDouble(bin ->
                            (positivesByBin[bin] + negativesByBin[bin]) * probability((float) (logitOf(bin) + middle)))
                    .sum();
            low = scores < positives ? middle : low;
            high = scores < positives ? high : middle;
        }
        return whyNoAuc().isPresent() ? 0 : low;
    }

    /** The examples in order of score, in up to so many groups of about one size. Ties stay together. */
    public List<Group> calibration(int mostGroups) {
        List<Group> groups = new ArrayList<>();
        double all = positives + negatives;
        double seen = 0;
        double size = 0;
        double positive = 0;
        double scores = 0;
        for (int bin : usedBins()) {
            double count = positivesByBin[bin] + negativesByBin[bin];
            scores += count * probability((float) logitOf(bin));
            positive += positivesByBin[bin];
            size += count;
            seen += count;
            // The slack lets the last group end, whatever the rounding of weights.
            if (Math.floor(seen * mostGroups / all + 1e-9) > Math.floor((seen - size) * mostGroups / all + 1e-9)) {
                groups.add(new Group(Math.round(size), scores / size, positive / size));
                size = 0;
                positive = 0;
                scores = 0;
            }
        }
        return groups;
    }

    @Override
    public void writeTo(DataOutputStream output) throws IOException {
        output.writeLong(examples);
        output.writeLong(positiveExamples);
        output.writeDouble(positiveSquares);
        output.writeDouble(negativeSquares);
        output.writeDouble(totalScore);
        output.writeDouble(totalLoss);
        for (int bin : usedBins()) {
            output.writeInt(bin);
            output.writeDouble(positivesByBin[bin]);
            output.writeDouble(negativesByBin[bin]);
        }
        output.writeInt(bins);
    }

    @Override
    public void addFrom(DataInputStream input, double factor) throws IOException {
        examples += input.readLong();
        positiveExamples += input.readLong();
        positiveSquares += factor * factor * input.readDouble();
        negativeSquares += factor * factor * input.readDouble();
        totalScore += factor * input.readDouble();
        totalLoss += factor * input.readDouble();
        for (int bin = input.readInt(); bin != bins; bin = input.readInt()) {
            double positive = factor * input.readDouble();
            double negative = factor * input.readDouble();
            positivesByBin[bin] += positive;
            negativesByBin[bin] += negative;
            used.set(bin);
            positives += positive;
            negatives += negative;
        }
    }

    static double onGrid(double term) {
        return Math.rint(term * LOSS_GRID) / LOSS_GRID;
    }

    private int binOf(float logit) {
        double squeezed = logit / (SPREAD + Math.abs(logit));
        return Math.min(bins - 1, (int) ((squeezed + 1) / 2 * bins));
    }

    private int[] usedBins() {
        return used.stream()
                .filter(bin -> positivesByBin[bin] + negativesByBin[bin] > 0)
                .toArray();
    }

    private OptionalDouble mean(double total) {
        return positives + negatives == 0 ? OptionalDouble.empty() : OptionalDouble.of(total / (positives + negatives));
    }

    private double logitOf(int bin) {
        double squeezed = (2.0 * bin + 1) / bins - 1;
        return SPREAD * squeezed / (1 - Math.abs(squeezed));
    }
}
