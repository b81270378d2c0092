package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.kernel.LossSum;
import dev.sparrow.model.internal.metrics.WeightedMean;
import dev.sparrow.model.internal.schema.Targets;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * A model's loss on each validation row. Beyond some thousands, rows are summed in groups, which bounds the size and changes
 * neither the mean nor, by much, its error.
 *
 * @param sums the weighted losses
 */
record RowLosses(List<Double> sums, List<Double> weights) implements Checked {
    private static final int MOST_GROUPS = 4096;

    /** Takes the rows in their order. For one thread. */
    static final class Builder {
        private final List<Head> heads;
        private final LossSum loss = new LossSum();
        private final double[] sums = new double[MOST_GROUPS];
        private final double[] weights = new double[MOST_GROUPS];
        private long rows;

        Builder(Targets targets) {
            heads = targets.heads();
        }

        /** The loss is the one that training lowers. */
        void add(float[] outputs, float[] targets) {
            float rowWeight = 0;
            for (int label = 0; label < heads.size(); label++) {
                Head head = heads.get(label);
                float weight = targets[label * Head.TARGET_FLOATS + 1];
                rowWeight = Math.max(rowWeight, weight);
                if (weight > 0 && (head.given() == Head.ALWAYS || targets[head.given() * Head.TARGET_FLOATS] != 0)) {
                    loss.add(
                            head, outputs[label], targets[label * Head.TARGET_FLOATS], (double) weight * head.weight());
                }
            }
            int group = (int) (rows++ % MOST_GROUPS);
            sums[group] += loss.take();
            weights[group] += rowWeight;
        }

        RowLosses build() {
            return new RowLosses(used(sums), used(weights));
        }

        private List<Double> used(double[] groups) {
            return DoubleStream.of(groups).limit(rows).boxed().toList();
        }
    }

    @Override
    public void check() {
        if (sums.size() != weights.size()) {
            throw new InvalidFieldException("weights", "as many as the sums");
        }
    }

    double mean() {
        return meanOf(sums::get).mean();
    }

    /** Row by row, so that what makes a row hard for both models cancels. */
    WeightedMean gainOver(RowLosses other) {
        return meanOf(group -> other.sums.get(group) - sums.get(group));
    }

    private WeightedMean meanOf(IntToDoubleFunction sum) {
        var mean = new WeightedMean();
        for (int group = 0; group < weights.size(); group++) {
            double weight = weights.get(group);
            if (weight > 0) {
                mean.add(sum.applyAsDouble(group) / weight, weight);
            }
        }
        return mean;
    }
}
