package dev.sparrow.model.internal.boosting;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.additive.Tree;
import dev.sparrow.model.internal.linear.Examples;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Boosts trees on top of given logits. For one thread. */
public final class Booster {
    static final double LEAF_PENALTY = 3;

    private static final int LEAST_PATIENCE = 100;

    /** Keeps the odds finite. */
    private static final double LARGEST_LOGIT = 30;

    private static final int BIAS_STEPS = 12;

    /** How a forest is grown. The key decides its samples. */
    public record Recipe(int depth, double rate, int mostTrees, long key) {}

    private final Examples examples;
    private final List<BinnedColumn> columns;
    private final Recipe recipe;
    private final Runnable onTree;
    private final float[] slopes;
    private final float[] bends;
    private final int[] leafOf;

    /** A tree multiplies them, which takes one exponential for a leaf and none for a row. */
    private final double[] odds;

    private final List<List<TreeGrower.Split>> shapes = new ArrayList<>();
    private final List<float[]> leaves = new ArrayList<>();
    private double[] bestOdds = {};
    private double bias;

    /** {@code onTree} may end the work by throwing. */
    public Booster(Examples examples, List<BinnedColumn> columns, Recipe recipe, Runnable onTree) {
        this.examples = examples;
        this.columns = columns;
        this.recipe = recipe;
        this.onTree = onTree;
        slopes = new float[examples.size()];
        bends = new float[examples.size()];
        leafOf = new int[examples.size()];
        odds = new double[examples.size()];
    }

    /** About how many sums one tree of this depth takes. */
    public static double workOfATree(Examples examples, int columns, int depth) {
        return depth * (TreeGrower.workOfALevel(columns, examples.training()) + 2.0 * examples.size());
    }

    /** Adds trees while they help the validation rows. */
    public Booster grow(float[] logits) {
        start(logits, examples.training());
        var grower = new TreeGrower(columns, examples.training(), recipe.depth());
        double leastLoss = validationLoss();
        int best = 0;
        bestOdds = odds.clone();
        while (shapes.size() < recipe.mostTrees()
                && !columns.isEmpty()
                && shapes.size() - best < Math.max(LEAST_PATIENCE, best / 4)) {
            differentiate(examples.training());
            shapes.add(grower.grow(shapes.size(), Hashes.at(recipe.key(), shapes.size()), slopes, bends));
            leaves.add(fitLeaves(shapes.getLast(), examples.training()));
            double loss = validationLoss();
            if (loss < leastLoss) {
                leastLoss = loss;
                best = shapes.size();
                System.arraycopy(
                        odds, examples.training(), bestOdds, examples.training(), odds.length - examples.training());
            }
        }
        shapes.subList(best, shapes.size()).clear();
        leaves.subList(best, leaves.size()).clear();
        return this;
    }

    /** That of a validation row, after {@link #grow}. */
    public double logit(int row) {
        return StrictMath.log(bestOdds[row]);
    }

    /** Keeps the splits, and fits the leaves again to all rows, on top of other logits. */
    public Booster refit(float[] logits) {
        start(logits, examples.size());
        for (int tree = 0; tree < shapes.size(); tree++) {
            differentiate(examples.size());
            leaves.set(tree, fitLeaves(shapes.get(tree), examples.size()));
        }
        return this;
    }

    /** What it adds to every logit, besides the trees. */
    public double bias() {
        return bias;
    }

    public List<Tree> trees() {
        return IntStream.range(0, shapes.size())
                .mapToObj(tree -> new Tree(
                        shapes.get(tree).stream()
                                .map(split -> new Tree.Split(split.column().term(), split.low(), split.high()))
                                .toList(),
                        leaves.get(tree)))
                .toList();
    }

    private void start(float[] logits, int count) {
        Arrays.setAll(odds, row -> StrictMath.exp(Math.clamp(logits[row], -LARGEST_LOGIT, LARGEST_LOGIT)));
        Arrays.fill(leafOf, 0);
        bias = 0;
        for (int step = 0; step < BIAS_STEPS; step++) {
            differentiate(count);
            bias += apply(1, count, 1)[0];
        }
    }

    private void differentiate(int count) {
        float[] weights = examples.weights();
        for (int row = 0; row < count; row++) {
            double miss = 1 / (1 + odds[row]);
            double score = odds[row] * miss;
            slopes[row] = (float) (weights[row] * (score - examples.rows().label(row, 0)));
            bends[row] = (float) (weights[row] * score * miss);
        }
    }

    private float[] fitLeaves(List<TreeGrower.Split> splits, int count) {
        onTree.run();
        Arrays.fill(leafOf, 0);
        for (int level = 0; level < splits.size(); level++) {
            TreeGrower.Split split = splits.get(level);
            for (int row = 0; row < leafOf.length; row++) {
                leafOf[row] |= split.answer(row) << level;
            }
        }
        return apply(1 << splits.size(), count, recipe.rate());
    }

    /** Takes a share of Newton's step in each leaf, by the first so many rows, and returns the steps. */
    private float[] apply(int leafCount, int count, double rate) {
        double[] sums = new double[2 * leafCount];
        for (int row = 0; row < count; row++) {
            sums[2 * leafOf[row]] += slopes[row];
            sums[2 * leafOf[row] + 1] += bends[row];
        }
        float[] steps = new float[leafCount];
        double[] factors = new double[leafCount];
        for (int leaf = 0; leaf < leafCount; leaf++) {
            steps[leaf] = (float) Math.clamp(-rate * sums[2 * leaf] / (sums[2 * leaf + 1] + LEAF_PENALTY), -1, 1);
            factors[leaf] = StrictMath.exp(steps[leaf]);
        }
        for (int row = 0; row < odds.length; row++) {
            odds[row] *= factors[leafOf[row]];
        }
        return steps;
    }

    private double validationLoss() {
        double sum = 0;
        for (int row = examples.training(); row < odds.length; row++) {
            sum += examples.weights()[row] * StrictMath.log1p(examples.isPositive(row) ? 1 / odds[row] : odds[row]);
        }
        return sum;
    }
}
