package dev.sparrow.model.internal.linear;

import dev.sparrow.model.internal.metrics.Metrics;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.Arrays;
import java.util.List;

/**
 * The weights of a logistic regression, found by coordinate descent. Each table and each number has an L2 penalty of its own,
 * which is learnt with them by MacKay's evidence rule. So a column of noise shrinks to nothing, and no rows are spent on
 * tuning. What earlier chunks have shown is kept as one Gaussian for each weight.
 */
final class Posterior {
    private static final double FIRST_PENALTY = 4;
    private static final double BIAS_PENALTY = 1e-3;
    private static final int SWEEPS_BEFORE_PENALTIES = 2;
    /** The curvature holds only nearby. */
    private static final double LONGEST_STEP = 0.5;

    private final IdIndex index;
    private final int firstId;
    private final int tables;
    private final float[] centres;
    /** For the bias, and for each group that has a {@link Prior}. */
    private final double[] penalties;

    private final List<Prior> priors;

    private float[] weights;
    /** The earlier chunks' loss is taken as {@code curvature * w * w / 2 - pull * w}. */
    private float[] curvatures;

    private float[] pulls;
    private int sweepsDone;

    /** The penalties pull the first weights towards {@code centres}, which a parent gave, and all others towards 0. */
    Posterior(ModelSpec model, IdIndex index, float[] centres, double firstBias) {
        this.centres = centres;
        tables = model.tables().size();
        this.index = index;
        firstId = 1 + model.schema().numberCount();
        priors = Prior.of(model, centres.length > 0);
        penalties = new double[1 + priors.size()];
        Arrays.fill(penalties, FIRST_PENALTY);
        penalties[0] = BIAS_PENALTY;
        weights = Arrays.copyOf(centres, Math.max(1, centres.length));
        weights[0] = (float) firstBias;
        curvatures = new float[0];
        pulls = new float[0];
    }

    float weight(int weight) {
        return weights[weight];
    }

    float weightOfId(int id) {
        return id == IdIndex.ABSENT ? 0 : weights[firstId + id];
    }

    /** Returns the chunk's log evidence, by which forms of the model can be compared. {@code scale} is what a weight of 1 counts for. */
    double learn(Chunk chunk, Chunk.Columns columns, double scale, int sweeps) {
        weights = Arrays.copyOf(weights, firstId + index.size());
        curvatures = Arrays.copyOf(curvatures, weights.length);
        pulls = Arrays.copyOf(pulls, weights.length);
        var fit = new Fit(chunk, columns, scale);
        double complexity = 0;
        for (int sweep = 1; sweep <= sweeps; sweep++) {
            complexity = fit.sweep(sweep == sweeps);
        }
        return -fit.loss() - complexity;
    }

    private int groupOf(int weight) {
        return weight < firstId
                ? weight
                : firstId + index.tableOf(weight - firstId) + (weight < centres.length ? tables : 0);
    }

    /** How far the weight is from where its penalty pulls it. */
    private double departure(int weight) {
        return weights[weight] - (weight < centres.length ? centres[weight] : 0.0);
    }

    /** The logits of one chunk, and the first two derivatives of its loss by them. */
    private final class Fit {
        private final Chunk chunk;
        private final Chunk.Columns columns;
        private final double scale;
        private final float[] logits;
        private final float[] slopes;
        private final float[] bends;

        Fit(Chunk chunk, Chunk.Columns columns, double scale) {
            this.chunk = chunk;
            this.columns = columns;
            this.scale = scale;
            logits = new float[chunk.size()];
            slopes = new float[logits.length];
            bends = new float[logits.length];
            for (int weight = 0; weight < weights.length; weight++) {
                shift(weight, weights[weight]);
            }
        }

        /** Takes Newton's step for each weight in turn. The last sweep keeps what it saw, and returns the weights' cost in evidence. */
        double sweep(boolean last) {
            differentiate();
            double[] determined = new double[penalties.length];
            double[] squares = new double[penalties.length];
            double complexity = 0;
            for (int weight = 0; weight < weights.length; weight++) {
                int group = groupOf(weight);
                double penalty = penalties[group];
                double curvature = step(weight, penalty);
                double square = departure(weight) * departure(weight);
                determined[group] += curvature / (curvature + penalty);
                squares[group] += square;
                if (last) {
                    curvatures[weight] = (float) curvature;
                    pulls[weight] = (float) (curvature * weights[weight] + penalty * departure(weight));
                    complexity += (StrictMath.log1p(curvature / penalty) + penalty * square) / 2;
                }
            }
            if (++sweepsDone > SWEEPS_BEFORE_PENALTIES) {
                for (int group = 1; group < penalties.length; group++) {
                    // What all rows of a table have in common is the bias's to explain.
                    double own = determined[group] - (group < firstId ? 0 : Math.min(1, determined[group] / 2));
                    penalties[group] = priors.get(group - 1).penalty(own, squares[group]);
                }
            }
            return complexity;
        }

        double loss() {
            double sum = 0;
            for (int example = 0; example < logits.length; example++) {
                sum += Math.abs(chunk.target(example)) * Metrics.loss(logits[example], chunk.target(example) > 0);
            }
            return sum * scale;
        }

        private void differentiate() {
            for (int example = 0; example < logits.length; example++) {
                double target = chunk.target(example) * scale;
                double score = Metrics.probability(logits[example]);
                slopes[example] = (float) (target > 0 ? target * (score - 1) : -target * score);
                bends[example] = (float) (Math.abs(target) * score * (1 - score));
            }
        }

        /** Returns the curvature of all chunks' loss along the weight. */
        private double step(int weight, double penalty) {
            int[] examples = columns.examples();
            float[] values = columns.values();
            double curvature = curvatures[weight];
            double slope = curvature * weights[weight] - pulls[weight] + penalty * departure(weight);
            for (int input = columns.starts()[weight], end = columns.ends()[weight]; input < end; input++) {
                double value = values[input];
                slope += slopes[examples[input]] * value;
                curvature += bends[examples[input]] * value * value;
            }
            float step = (float) Math.clamp(-slope / (curvature + penalty), -LONGEST_STEP, LONGEST_STEP);
            weights[weight] += step;
            shift(weight, step);
            return curvature;
        }

        private void shift(int weight, float step) {
            int[] examples = columns.examples();
            float[] values = columns.values();
            for (int input = columns.starts()[weight], end = columns.ends()[weight]; input < end; input++) {
                float change = step * values[input];
                logits[examples[input]] += change;
                slopes[examples[input]] += bends[examples[input]] * change;
            }
        }
    }
}
