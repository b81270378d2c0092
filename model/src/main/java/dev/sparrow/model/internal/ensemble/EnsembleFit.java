package dev.sparrow.model.internal.ensemble;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.EnsembleSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.additive.Tree;
import dev.sparrow.model.internal.boosting.BinnedColumn;
import dev.sparrow.model.internal.boosting.Booster;
import dev.sparrow.model.internal.linear.CrossSearch;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.linear.Parallel;
import dev.sparrow.model.internal.linear.Regression;
import dev.sparrow.model.internal.metrics.BinaryMetrics;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Fits the members of an ensemble but its network, and then blends them with that. The members are a regression with crosses;
 * the same with trees on top; and trees alone. For one thread.
 */
public final class EnsembleFit implements AutoCloseable {
    /** The members, in the order of their shares. */
    public enum Member {
        NETWORK,
        REGRESSION,
        REGRESSION_WITH_TREES,
        TREES;

        @SuppressWarnings("EnumOrdinal") // The shares are never stored.
        public double shareIn(double[] shares) {
            return shares[ordinal()];
        }
    }

    private static final double USUAL_RATE = 0.05;
    private static final int USUAL_TREES = 1500;
    private static final int FEWEST_TREES = 100;

    /** The sums that the trees of one kind may take. A larger log gets fewer trees, and longer steps. */
    private static final double WORK = 6e9;

    /** The rate times the trees, by which most logs are fitted. */
    private static final double LENGTH = 50;

    private static final double HIGHEST_RATE = 0.3;
    private static final int SWEEPS_ON_ALL_ROWS = 8;

    /** A parent with more takes no more crosses or trees, or its scores would get ever slower. */
    private static final int MOST_TERMS = 2048;

    /** By member. Where a few hundred rows cannot tell them apart, the simpler one is more often right. */
    private static final double[] DOUBTS = {6, 0, 2, 3};

    private final Examples examples;
    private final Parallel parallel;
    private final Regression regression;
    private final List<BinnedColumn> columns = new ArrayList<>();
    private final Map<Member, List<Booster>> forests = new EnumMap<>(Member.class);
    private final Map<Member, float[]> logits = new EnumMap<>(Member.class);
    private int mostTrees;

    /** Without validation rows, it fits only the regression. {@code stopIfWanted} is called often, and ends the fit by throwing. */
    public EnsembleFit(Examples examples, AdditiveModel base, Settings settings, Runnable stopIfWanted) {
        this.examples = examples;
        parallel = new Parallel(settings.train().threads(), stopIfWanted);
        try {
            regression = new Regression(examples, base, parallel::stopIfWanted);
            boolean grows = examples.training() < examples.size() && base.termCount() < MOST_TERMS;
            CrossSearch.run(
                    regression,
                    grows
                            ? Math.min(settings.ensemble().crosses(), EnsembleSettings.MOST_CROSSES - crossesOf(base))
                            : 0,
                    parallel);
            if (examples.training() < examples.size()) {
                regression.settlePenalties();
            }
            logits.put(Member.REGRESSION, regression.logits());
            growForests(grows ? EnsembleSettings.MOST_TREES - base.treeCount() : 0, settings);
        } catch (RuntimeException | Error e) {
            parallel.close();
            throw e;
        }
    }

    /** The trees that each forest was allowed. */
    public int mostTrees() {
        return mostTrees;
    }

    /** A logit for each row. Only those of the validation rows count. */
    public float[] logitsOf(Member member) {
        return requireNonNull(logits.get(member));
    }

    /** What the network's logits need for its mean score to be the regression's. Its last few updates leave that off by a tenth or more. */
    public double shiftFor(float[] network) {
        return shiftToMatch(network, logitsOf(Member.REGRESSION));
    }

    /** For each member, its share by the validation rows. */
    public double[] blendWith(float[] network, double shift) {
        float[] moved = new float[network.length];
        for (int row = examples.training(); row < moved.length; row++) {
            moved[row] = (float) (network[row] + shift);
        }
        logits.put(Member.NETWORK, moved);
        return Blend.shares(examples, List.copyOf(logits.values()), DOUBTS, parallel);
    }

    /** That of a validation row, after {@link #blendWith}. */
    public double logit(double[] shares, int row) {
        return Blend.logit(List.copyOf(logits.values()), shares, row);
    }

    /** Learns from the validation rows too, with the crosses and the splits that it has. */
    public void refit() {
        columns.forEach(BinnedColumn::useAllRows);
        regression.useAllRows();
        regression.sweep(SWEEPS_ON_ALL_ROWS);
        inEachForest((forest, offsets) -> forest.refit(offsets));
    }

    /** The members but the network, in these proportions. {@code shift} is added to the logit. */
    public AdditiveModel toModel(double[] shares, double shift) {
        double all = 1 - Member.NETWORK.shareIn(shares);
        double bias = shift;
        List<Tree> trees = new ArrayList<>();
        for (Member kind : forests.keySet()) {
            List<Booster> ofKind = requireNonNull(forests.get(kind));
            double share = kind.shareIn(shares) / all / ofKind.size();
            for (Booster forest : share > 0 ? ofKind : List.<Booster>of()) {
                bias += share * forest.bias();
                forest.trees().forEach(tree -> trees.add(tree.times(share)));
            }
        }
        double whole = (Member.REGRESSION.shareIn(shares) + Member.REGRESSION_WITH_TREES.shareIn(shares)) / all;
        return regression.toModel(whole, bias, trees);
    }

    @Override
    public void close() {
        parallel.close();
    }

    private void growForests(int room, Settings settings) {
        EnsembleSettings set = settings.ensemble();
        int most = Math.min(room / (2 * set.depths().size()), set.trees().orElse(USUAL_TREES));
        if (most > 0) {
            columns.addAll(BinnedColumn.allOf(regression, parallel));
        }
        double work = set.depths().stream()
                .mapToDouble(depth -> Booster.workOfATree(examples, columns.size(), depth))
                .sum();
        int trees = set.trees().isPresent() ? most : (int) Math.min(most, Math.max(FEWEST_TREES, WORK / work));
        double rate = set.treeRate().orElse(Math.clamp(LENGTH / trees, USUAL_RATE, HIGHEST_RATE));
        mostTrees = trees;
        long key = settings.train().seed();
        for (Member kind : List.of(Member.REGRESSION_WITH_TREES, Member.TREES)) {
            List<Booster> ofKind = new ArrayList<>();
            for (int depth : set.depths()) {
                key = Hashes.at(key, depth);
                ofKind.add(new Booster(
                        examples, columns, new Booster.Recipe(depth, rate, trees, key), parallel::stopIfWanted));
            }
            forests.put(kind, ofKind);
        }
        inEachForest((forest, offsets) -> forest.grow(offsets));
        forests.forEach((kind, ofKind) -> {
            float[] means = new float[examples.size()];
            for (int row = examples.training(); row < means.length; row++) {
                for (Booster forest : ofKind) {
                    means[row] += (float) (forest.logit(row) / ofKind.size());
                }
            }
            logits.put(kind, means);
        });
    }

    /** The work gets the forest, and the logits that it stands on. */
    private void inEachForest(BiFunction<Booster, float[], Booster> work) {
        List<Supplier<Booster>> tasks = new ArrayList<>();
        forests.forEach((kind, ofKind) -> {
            float[] offsets = kind == Member.TREES ? regression.baseLogits() : regression.logits();
            ofKind.forEach(forest -> tasks.add(() -> work.apply(forest, offsets)));
        });
        parallel.map(tasks, Supplier::get);
    }

    private double shiftToMatch(float[] moved, float[] fixed) {
        double shift = 0;
        for (int step = 0; step < 8; step++) {
            double excess = 0;
            double bend = Double.MIN_NORMAL;
            for (int row = examples.training(); row < moved.length; row++) {
                double score = BinaryMetrics.probability((float) (moved[row] + shift));
                excess += examples.weights()[row] * (score - BinaryMetrics.probability(fixed[row]));
                bend += examples.weights()[row] * score * (1 - score);
            }
            shift -= Math.clamp(excess / bend, -1, 1);
        }
        return shift;
    }

    private static int crossesOf(AdditiveModel model) {
        return (int) model.crosses().stream().filter(cross -> cross.order() > 1).count();
    }
}
