package dev.sparrow.model.internal.explain;

import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.kernel.LossSum;
import dev.sparrow.model.internal.metrics.Interval;
import dev.sparrow.model.internal.metrics.WeightedMean;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures {@link Importance}: each row of a sample is scored as it is, and then with one cell at a time from another row. */
public final class PermutationImportance {
    private static final int MOST_ROWS = 50_000;
    private static final int FEWEST_ROWS = 256;

    /** A row is encoded once for each column, so the work grows with the square of their count. */
    private static final long MOST_CELLS = 200_000_000;

    /** Each mix also meets every dense weight. */
    private static final long MOST_PRODUCTS = 500_000_000_000L;

    /** A tree takes about as long as so many products of a dense layer. */
    private static final long PRODUCTS_OF_A_TREE = 200;

    /** A smaller sample is shuffled several times, since the luck of one shuffle would show. */
    private static final int ROWS_FOR_ONE_SHUFFLE = 20_000;

    private static final int MOST_SHUFFLES = 8;
    private static final int MIXES_PER_TASK = 256;
    private static final long SEED = 1;

    /** What one row weighs, and by how much each column's shuffles raise each label's loss. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Rise(double weight, double[][] byColumn) {}

    private final ScorerPool pool;
    private final FeatureRows sample;
    private final int shuffles;
    private final Schema schema;
    private final List<Head> heads;
    private final List<BitSet> singles = new ArrayList<>();

    /** The sample in a random order, so that any start of it is a sample too. */
    private final List<Integer> order;

    public PermutationImportance(ScorerPool pool, FeatureRows sample, int shuffles) {
        this.pool = pool;
        this.sample = sample;
        this.shuffles = shuffles;
        schema = pool.export().model().schema();
        heads = schema.targets().isOneBinary()
                ? List.of(Head.BINARY)
                : schema.targets().heads();
        for (int column = 0; column < pool.columns().size(); column++) {
            singles.add(new BitSet());
            singles.getLast().set(column);
        }
        order = IntStream.range(0, sample.size())
                .boxed()
                .sorted(Comparator.comparingLong(row -> Hashes.at(SEED, row)))
                .toList();
    }

    /** The size of a sample that bounds the time. */
    public static int rowsFor(ModelSpec model, int columns) {
        long trees = model.ensemble()
                .map(ensemble -> ensemble.additive().treeCount())
                .orElse(0);
        long mixes =
                Math.min(MOST_CELLS / columns, MOST_PRODUCTS / (model.weights().count() + PRODUCTS_OF_A_TREE * trees));
        return Math.clamp(mixes / columns, FEWEST_ROWS, MOST_ROWS);
    }

    /** For a sample of so many rows, where {@link #rowsFor} allows {@code mostRows}. */
    public static int shufflesFor(int rows, int mostRows) {
        return Math.clamp(Math.min(ROWS_FOR_ONE_SHUFFLE, mostRows) / Math.max(1, rows), 1, MOST_SHUFFLES);
    }

    /** {@code goesOn} is told how many rows have been begun, and may end the work there. */
    public Importance measure(IntPredicate goesOn) {
        int rowsPerTask = Math.max(1, MIXES_PER_TASK / (1 + shuffles * singles.size()));
        var sums = new Sums();
        pool.run(
                IntStream.iterate(0, first -> first < order.size() && goesOn.test(first), first -> first + rowsPerTask)
                        .<Function<MixScorer, List<Rise>>>mapToObj(
                                first -> scorer -> rises(first, Math.min(order.size(), first + rowsPerTask), scorer))
                        .iterator(),
                rises -> rises.forEach(sums::add));
        return sums.importance();
    }

    private List<Rise> rises(int first, int end, MixScorer scorer) {
        for (int place = first; place < end; place++) {
            scorer.setFirst(sample, order.get(place));
            scorer.add(new BitSet());
            for (int shuffle = 0; shuffle < shuffles; shuffle++) {
                // Turning the random order by some steps gives each row another's cells, and never its own.
                int steps = 1 + shuffle % Math.max(1, order.size() - 1);
                scorer.setSecond(sample, order.get((place + steps) % order.size()));
                singles.forEach(scorer::add);
            }
        }
        Iterator<float[]> outputs = scorer.takeOutputs().iterator();
        return order.subList(first, end).stream()
                .map(row -> riseOf(sample.targets(row), outputs))
                .toList();
    }

    private Rise riseOf(float[] targets, Iterator<float[]> outputs) {
        double weight = IntStream.range(0, heads.size())
                .mapToDouble(label -> targets[label * Head.TARGET_FLOATS + 1])
                .max()
                .orElseThrow();
        double[] own = losses(outputs.next(), targets);
        double[][] rise = new double[singles.size()][heads.size()];
        for (int shuffle = 0; shuffle < shuffles; shuffle++) {
            for (double[] ofColumn : rise) {
                double[] shuffled = losses(outputs.next(), targets);
                for (int label = 0; label < own.length && weight > 0; label++) {
                    ofColumn[label] += (shuffled[label] - own[label]) / weight / shuffles;
                }
            }
        }
        return new Rise(weight, rise);
    }

    /** Each label's term of the loss that training lowers. */
    private double[] losses(float[] outputs, float[] targets) {
        var sum = new LossSum();
        double[] losses = new double[heads.size()];
        for (int label = 0; label < losses.length; label++) {
            Head head = heads.get(label);
            if (head.given() == Head.ALWAYS || targets[head.given() * Head.TARGET_FLOATS] != 0) {
                int at = label * Head.TARGET_FLOATS;
                sum.add(head, outputs[label], targets[at], (double) targets[at + 1] * head.weight());
                losses[label] = sum.take();
            }
        }
        return losses;
    }

    private final class Sums {
        private final List<WeightedMean> totals = means(singles.size());
        private final List<List<WeightedMean>> byLabel =
                Stream.generate(() -> means(heads.size())).limit(singles.size()).toList();
        private int rows;

        void add(Rise rise) {
            rows++;
            for (int column = 0; column < totals.size(); column++) {
                double total = 0;
                for (int label = 0; label < heads.size(); label++) {
                    byLabel.get(column).get(label).add(rise.byColumn()[column][label], rise.weight());
                    total += rise.byColumn()[column][label];
                }
                totals.get(column).add(total, rise.weight());
            }
        }

        Importance importance() {
            List<Importance.OfColumn> columns = new ArrayList<>();
            for (String name : pool.columns()) {
                WeightedMean total = totals.get(columns.size());
                columns.add(new Importance.OfColumn(
                        name,
                        true,
                        total.mean(),
                        Interval.ofDifference(total.mean(), total.standardError()),
                        byLabel.get(columns.size()).stream()
                                .map(WeightedMean::mean)
                                .toList()));
            }
            Set<String> listed = new HashSet<>(pool.columns());
            listed.add(schema.targets().weight());
            for (Column column : schema.columns()) {
                if (column instanceof Column.Ignored && listed.add(column.name())) {
                    columns.add(new Importance.OfColumn(
                            column.name(), false, 0, new Interval(0, 0), Collections.nCopies(heads.size(), 0.0)));
                }
            }
            columns.sort(Comparator.comparingDouble(Importance.OfColumn::loss).reversed());
            return new Importance(rows, List.copyOf(columns));
        }

        private static List<WeightedMean> means(int count) {
            return Stream.generate(WeightedMean::new).limit(count).toList();
        }
    }
}
