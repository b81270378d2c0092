package dev.sparrow.model.internal.linear;

import java.util.Arrays;

/** The weights of an {@link IdIndex}'s ids, which take Newton's step one at a time. */
final class IdWeights {
    /** The curvature holds only nearby. */
    private static final double LONGEST_STEP = 0.5;

    private final IdIndex index;
    private final int firstGroup;
    private final int tables;
    private final float[] centres;
    private float[] weights;
    /** The earlier chunks' loss is taken as {@code curvature * w * w / 2 - pull * w}. */
    private float[] pastCurvatures = new float[0];

    private float[] pastPulls = new float[0];

    /** The first ids are a parent's, and their penalties pull them towards {@code centres}. */
    IdWeights(IdIndex index, int firstGroup, int tables, float[] centres) {
        this.index = index;
        this.firstGroup = firstGroup;
        this.tables = tables;
        this.centres = centres;
        weights = centres;
    }

    float weight(int id) {
        return id == IdIndex.ABSENT ? 0 : weights[id];
    }

    /** Takes in the ids that the chunk has brought. */
    void addTo(Chunk.Columns columns, Residuals residuals) {
        weights = Arrays.copyOf(weights, index.size());
        pastCurvatures = Arrays.copyOf(pastCurvatures, weights.length);
        pastPulls = Arrays.copyOf(pastPulls, weights.length);
        for (int id = 0; id < weights.length; id++) {
            shift(columns, residuals, id, weights[id]);
        }
    }

    /** The last step of a chunk keeps what it saw, and returns the weights' cost in log evidence. */
    double step(Chunk.Columns columns, Residuals residuals, Penalties penalties, boolean last) {
        int[] examples = columns.examples();
        float[] values = columns.values();
        double cost = 0;
        for (int id = 0; id < weights.length; id++) {
            boolean inherited = id < centres.length;
            int group = firstGroup + index.tableOf(id) + (inherited ? tables : 0);
            double centre = inherited ? centres[id] : 0;
            double penalty = penalties.of(group);
            double curvature = pastCurvatures[id];
            double slope = curvature * weights[id] - pastPulls[id] + penalty * (weights[id] - centre);
            for (int input = columns.starts()[id], end = columns.ends()[id]; input < end; input++) {
                double value = values[input];
                slope += residuals.slopes[examples[input]] * value;
                curvature += residuals.bends[examples[input]] * value * value;
            }
            float step = (float) Math.clamp(-slope / (curvature + penalty), -LONGEST_STEP, LONGEST_STEP);
            weights[id] += step;
            shift(columns, residuals, id, step);
            double departure = weights[id] - centre;
            penalties.observe(group, departure, curvature / (curvature + penalty));
            if (last) {
                pastCurvatures[id] = (float) curvature;
                pastPulls[id] = (float) (curvature * weights[id] + penalty * departure);
                cost += StrictMath.log1p(curvature / penalty) + penalty * departure * departure;
            }
        }
        return cost / 2;
    }

    private static void shift(Chunk.Columns columns, Residuals residuals, int id, float step) {
        int[] examples = columns.examples();
        float[] values = columns.values();
        for (int input = columns.starts()[id], end = columns.ends()[id]; input < end; input++) {
            residuals.shift(examples[input], step * values[input]);
        }
    }
}
