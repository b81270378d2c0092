package dev.sparrow.model.internal.linear;

import java.util.stream.IntStream;

/**
 * The weights of one cross's cells, under one penalty. If many cells have a single row, the penalty pulls each weight towards a line
 * in the logarithm of its cell's count. A row is left out of its own count, so the line's end is what an id that is new typically does.
 */
final class CellGroup {
    /** The curvature holds only nearby. */
    private static final double LONGEST_STEP = 0.5;

    private static final int FEWEST_SINGLES = 30;
    private static final double SLOPE_PENALTY = 10;
    private static final double LEVEL_PENALTY = 1;

    private final CrossCells cells;
    private final Penalty penalty;
    private final boolean hasEachRowOnce;

    /** How far each weight lies from the line. */
    private final float[] departures;

    private final float[] curvatures;
    private int[] ends = {};
    private float[] logCounts = {};
    private boolean hasSlope;
    private double level;
    private double slope;

    CellGroup(CrossCells cells, Penalty penalty, int examples) {
        this.cells = cells;
        this.penalty = penalty;

        hasEachRowOnce = cells.cross().list().isEmpty() && cells.rows().length == examples;
        departures = new float[cells.size()];
        curvatures = new float[cells.size()];
    }

    CrossCells cells() {
        return cells;
    }

    Penalty penalty() {
        return penalty;
    }

    /** What all rows get, whatever their cell. */
    double level() {
        return level;
    }

    /** From now on, it learns from the first so many rows. */
    void useRows(int count) {
        ends = cells.endsBefore(count);
        hasSlope |= hasEachRowOnce
                && IntStream.range(0, ends.length)
                                .filter(cell -> countOf(cell) == 1)
                                .count()
                        >= FEWEST_SINGLES;
        logCounts = new float[ends.length];
        for (int cell = 0; hasSlope && cell < ends.length; cell++) {
            logCounts[cell] = countOf(cell) > 1 ? (float) StrictMath.log(countOf(cell)) : 0;
        }
    }

    /** For a row that it has not learnt from, without the {@link #level}. */
    float weight(int cell) {
        return (float) (departures[cell] + (hasSlope ? slope * StrictMath.log1p(countOf(cell)) : 0));
    }

    /** Adds its part to the logits of the first so many rows. */
    void addTo(float[] logits) {
        for (int cell = 0; cell < ends.length; cell++) {
            float learnt = (float) (level + departures[cell] + slope * logCounts[cell]);
            float fresh = ends[cell] < cells.starts()[cell + 1] ? (float) (level + weight(cell)) : 0;
            for (int use = cells.starts()[cell];
                    use < cells.starts()[cell + 1] && cells.rows()[use] < logits.length;
                    use++) {
                logits[cells.rows()[use]] += cells.value(use) * (use < ends[cell] ? learnt : fresh);
            }
        }
    }

    /** Adds how unsure its part of each row's logit would be without that row. */
    void addVariances(Residuals residuals, float[] variances) {
        for (int cell = 0; cell < ends.length; cell++) {
            for (int use = cells.starts()[cell]; use < ends[cell]; use++) {
                int row = cells.rows()[use];
                float square = cells.value(use) * cells.value(use);
                variances[row] += (float) (square
                        / (Math.max(0, curvatures[cell] - square * residuals.bends[row]) + penalty.value()));
            }
        }
    }

    /** How much its weights matter to the loss. */
    double strength() {
        double sum = 0;
        for (int cell = 0; cell < ends.length; cell++) {
            sum += curvatures[cell] * departures[cell] * departures[cell];
        }
        return sum;
    }

    /** Its weights' cost in log evidence. */
    double cost() {
        double cost = 0;
        for (int cell = 0; cell < ends.length; cell++) {
            cost += StrictMath.log1p(curvatures[cell] / penalty.value())
                    + penalty.value() * departures[cell] * departures[cell];
        }
        return cost / 2;
    }

    /** Newton's step for each weight. Cells that share no row take it together with the line. */
    void step(Residuals residuals) {
        float[] slopes = new float[ends.length];
        double levelBefore = level;
        double slopeBefore = slope;
        if (hasEachRowOnce) {
            for (int cell = 0; cell < ends.length; cell++) {
                slopes[cell] = gather(cell, residuals);
            }
            stepLine(slopes);
        }
        double lambda = penalty.value();
        double determined = 0;
        double squares = 0;
        for (int cell = 0; cell < ends.length; cell++) {
            if (countOf(cell) == 0) {
                continue;
            }
            double own = hasEachRowOnce ? slopes[cell] : gather(cell, residuals);
            double line = level - levelBefore + (slope - slopeBefore) * logCounts[cell];
            float change = (float) Math.clamp(
                    (lambda * (line - departures[cell]) - own) / (curvatures[cell] + lambda),
                    -LONGEST_STEP,
                    LONGEST_STEP);
            departures[cell] += (float) (change - line);
            for (int use = cells.starts()[cell]; use < ends[cell]; use++) {
                residuals.shift(cells.rows()[use], change * cells.value(use));
            }
            determined += curvatures[cell] / (curvatures[cell] + lambda);
            squares += departures[cell] * departures[cell];
        }
        // What all cells have in common is the bias's to explain.
        penalty.observe(determined - Math.min(1, determined / 2), squares);
    }

    /** Notes the cell's curvature, and returns its slope. */
    private float gather(int cell, Residuals residuals) {
        double first = 0;
        double second = 0;
        for (int use = cells.starts()[cell]; use < ends[cell]; use++) {
            float value = cells.value(use);
            first += residuals.slopes[cells.rows()[use]] * value;
            second += residuals.bends[cells.rows()[use]] * value * value;
        }
        curvatures[cell] = (float) second;
        return (float) first;
    }

    /** With each departure taken to follow. */
    private void stepLine(float[] slopes) {
        double lambda = penalty.value();
        double[][] curvature = new double[2][2];
        double[] gradient = {LEVEL_PENALTY * level, SLOPE_PENALTY * slope};
        for (int cell = 0; cell < ends.length; cell++) {
            double share = lambda / (curvatures[cell] + lambda);
            double first = share * (slopes[cell] - curvatures[cell] * departures[cell]);
            double second = share * curvatures[cell];
            gradient[0] += first;
            gradient[1] += first * logCounts[cell];
            curvature[0][0] += second;
            curvature[1][0] += second * logCounts[cell];
            curvature[1][1] += second * logCounts[cell] * logCounts[cell];
        }
        double[] step = new Cholesky(curvature, new double[] {LEVEL_PENALTY, SLOPE_PENALTY}).solve(gradient);
        double length = 1 / Math.max(1, Math.max(Math.abs(step[0]), 2 * Math.abs(step[1])) / LONGEST_STEP);
        level -= length * step[0];
        slope -= length * step[1];
    }

    private int countOf(int cell) {
        return ends[cell] - cells.starts()[cell];
    }
}
