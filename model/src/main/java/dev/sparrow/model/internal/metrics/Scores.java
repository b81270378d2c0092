package dev.sparrow.model.internal.metrics;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.Head;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Targets;
import java.util.List;
import java.util.stream.IntStream;

/** Takes the outputs of a network to the scores of its labels. Thread-safe. */
public final class Scores {
    /** A probability is held this far from 0 and 1, as a logit, which is further than a float can tell. */
    private static final double MOST_LOGIT = 80;

    private final List<Label> labels;
    private final int[] given;

    public Scores(Targets targets) {
        labels = targets.labels();
        given = IntStream.range(0, labels.size()).map(targets::given).toArray();
    }

    /** A probability, or a number in the label's own unit. If the label is given another, it is for both together. */
    public double of(int label, float[] outputs) {
        double score = unchecked(label, outputs);
        if (!isFinite(label, outputs, score)) {
            throw notFinite();
        }
        return score;
    }

    /** Whether {@link #of} gives a score for every label. */
    public boolean areFinite(float[] outputs) {
        return IntStream.range(0, labels.size()).allMatch(label -> isFinite(label, outputs, unchecked(label, outputs)));
    }

    /** That of a binary label's score. */
    public float logit(int label, float[] outputs) {
        if (!Float.isFinite(outputs[label])) {
            throw notFinite();
        }
        if (given[label] == Head.ALWAYS) {
            return outputs[label];
        }
        double joint = of(label, outputs);
        return (float) Math.clamp(StrictMath.log(joint) - StrictMath.log1p(-joint), -MOST_LOGIT, MOST_LOGIT);
    }

    private double unchecked(int label, float[] outputs) {
        double own = labels.get(label) instanceof Label.Numeric number
                ? number.valueOf(outputs[label])
                : BinaryMetrics.probability(outputs[label]);
        return given[label] == Head.ALWAYS ? own : own * unchecked(given[label], outputs);
    }

    private boolean isFinite(int label, float[] outputs, double score) {
        return Float.isFinite(outputs[label])
                && Float.isFinite((float) score)
                && (given[label] == Head.ALWAYS || isFinite(given[label], outputs, score));
    }

    private static BadInputException notFinite() {
        return new BadInputException(
                "The model's score for a row is not finite. The row's numbers are too large for it: train with transform = log1p.");
    }
}
