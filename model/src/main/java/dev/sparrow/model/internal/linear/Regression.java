package dev.sparrow.model.internal.linear;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.additive.CellWeights;
import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import dev.sparrow.model.internal.additive.Tree;
import dev.sparrow.model.internal.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A logistic regression that corrects an earlier model, which may be a constant. For one thread, though any may read it between changes. */
public final class Regression {
    private static final int FIRST_SWEEPS = 15;
    private static final int SWEEPS_BEFORE_PENALTIES = 2;
    private static final double LOOSER = 0.6;
    private static final int MOST_LOOSENINGS = 6;
    private static final int SWEEPS_TO_SETTLE = 4;

    /** In log-likelihood. */
    private static final double CLEAR_GAIN = 0.5;

    /** Trees sort a column into no more bins. */
    private static final int MOST_DENSE_VALUES = 129;

    private final Examples examples;
    private final AdditiveModel base;
    private final float[] baseLogits;
    private final List<NumberBlock> blocks = new ArrayList<>();
    private final List<CellGroup> groups = new ArrayList<>();
    private final List<Penalty> penalties = new ArrayList<>();
    private final Set<Integer> sparseBags = new HashSet<>();
    private final Runnable onSweep;
    private Residuals residuals;
    private double numbersCost;
    private int sweeps;
    private boolean penaltiesAreSettled;

    /** Fits each column alone, and the base's crosses, to the training rows. {@code onSweep} may end it by throwing. */
    public Regression(Examples examples, AdditiveModel base, Runnable onSweep) {
        this.examples = examples;
        this.base = base;
        this.onSweep = onSweep;
        baseLogits = new float[examples.size()];
        for (int row = 0; row < baseLogits.length; row++) {
            baseLogits[row] = (float) base.logit(examples.rows(), row);
        }
        residuals = new Residuals(examples, Arrays.copyOf(baseLogits, examples.training()));
        double first = Penalty.firstAmong(
                examples.schema().numberCount() + 2 * examples.schema().bags().size());
        addNumbers(first);
        addColumns(first);
        sweep(FIRST_SWEEPS);
    }

    /** By which forms of the model can be compared. */
    public double logEvidence() {
        return -residuals.loss()
                - numbersCost
                - groups.stream().mapToDouble(CellGroup::cost).sum();
    }

    public void sweep(int times) {
        for (int sweep = 0; sweep < times; sweep++) {
            onSweep.run();
            residuals.differentiate();
            numbersCost = 0;
            for (NumberBlock block : blocks) {
                numbersCost += block.step(residuals);
            }
            groups.forEach(group -> group.step(residuals));
            if (++sweeps > SWEEPS_BEFORE_PENALTIES && !penaltiesAreSettled) {
                Penalty.update(penalties);
            }
        }
    }

    /**
     * The evidence rule takes a cell's likelihood for a bell, which that of a few rows is not, and so shrinks small cells too much. This lowers
     * their penalties for as long as the validation rows gain by it. The penalties then stay as they are.
     */
    public void settlePenalties() {
        penaltiesAreSettled = true;
        double least = validationLoss();
        for (int step = 0; step < MOST_LOOSENINGS && sparseGroups().findAny().isPresent(); step++) {
            loosen(LOOSER);
            double loss = validationLoss();

            if (loss > least - CLEAR_GAIN) {
                loosen(1 / LOOSER);
                return;
            }
            least = loss;
        }
    }

    /** Later sweeps learn from the validation rows too. */
    public void useAllRows() {
        groups.forEach(group -> group.useRows(examples.size()));
        residuals = new Residuals(examples, fitted());
    }

    /** For each row, the logit that it would have if the fit had not seen it. For a row that it has seen, that is an estimate. */
    public float[] logits() {
        float[] logits = fitted();
        float[] variances = variances();
        for (int row = 0; row < variances.length; row++) {
            logits[row] += residuals.slopes[row] * variances[row];
        }
        return logits;
    }

    /** Those of the base alone. Do not change them. */
    public float[] baseLogits() {
        return baseLogits;
    }

    /** The base, with this share of the regression, a shift, and more trees. */
    public AdditiveModel toModel(double share, double shift, List<Tree> trees) {
        double bias = base.bias()
                + shift
                + share * blocks.stream().mapToDouble(NumberBlock::bias).sum();
        double[] own =
                blocks.stream().flatMapToDouble(NumberBlock::numberWeights).toArray();
        List<Cross> crosses = new ArrayList<>(base.crosses());
        var weights = new CellWeights.Builder(base.cells());
        for (CellGroup group : share > 0 ? groups : List.<CellGroup>of()) {
            CrossCells cells = group.cells();
            if (!crosses.contains(cells.cross())) {
                crosses.add(cells.cross());
            }
            int place = crosses.indexOf(cells.cross());
            for (int cell = 0; cell < cells.size(); cell++) {
                weights.add(place, cells.keys()[cell], (float) (share * group.weight(cell)));
            }
            bias += share * group.level();
        }
        return AdditiveModel.of(
                (float) bias,
                IntStream.range(0, own.length)
                        .mapToObj(number -> (float) (base.numberWeights().get(number) + share * own[number]))
                        .toList(),
                crosses,
                weights.build(),
                Stream.concat(base.trees().stream(), trees.stream()).toList());
    }

    public Examples examples() {
        return examples;
    }

    double strengthOf(Cross cross) {
        return groups.stream()
                .filter(group -> group.cells().cross().equals(cross))
                .mapToDouble(CellGroup::strength)
                .sum();
    }

    /** Its crosses, single columns among them, by how much they matter. */
    Stream<Cross> strongest() {
        return groups.stream()
                .map(group -> Map.entry(group.cells().cross(), group.strength()))
                .sorted(Map.Entry.<Cross, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .distinct();
    }

    Residuals residuals() {
        return residuals;
    }

    /** How unsure each learnt row's logit would be without that row. */
    float[] variances() {
        float[] variances = new float[residuals.size()];
        groups.forEach(group -> group.addVariances(residuals, variances));
        return variances;
    }

    /** Its weights are 0 until its first step. */
    CellGroup add(CrossCells cells, Penalty penalty) {
        var group = new CellGroup(cells, penalty, examples.size());
        group.useRows(residuals.size());
        groups.add(group);
        penalties.add(penalty);
        return group;
    }

    private void loosen(double factor) {
        sparseGroups().forEach(group -> group.penalty().multiply(factor));
        sweep(SWEEPS_TO_SETTLE);
    }

    private double validationLoss() {
        float[] logits = fitted();
        return examples.validationLoss(row -> logits[row]);
    }

    /** Whether it has a term with more values than a tree can ask about. */
    boolean isSparse(Cross cross) {
        return cross.list().filter(list -> sparseBags.contains(list.bag())).isPresent()
                || cross.terms().stream()
                        .anyMatch(term -> term instanceof Term.Whole whole
                                ? sparseBags.contains(whole.bag())
                                : term instanceof Term.Bins bins
                                        && bins.bounds().size() > MOST_DENSE_VALUES);
    }

    private void addNumbers(double first) {
        List<Column> numbers = examples.schema().numbers();
        boolean hasParent = !base.crosses().isEmpty() || base.treeCount() > 0;
        numbers.forEach(column -> penalties.add(new Penalty(Prior.ofNumber(column, hasParent), first)));
        for (int from = 0; from == 0 || from < numbers.size(); from += NumberBlock.MOST_NUMBERS) {
            blocks.add(new NumberBlock(
                    examples.rows(),
                    from,
                    List.copyOf(penalties.subList(from, Math.min(numbers.size(), from + NumberBlock.MOST_NUMBERS)))));
        }
    }

    private void addColumns(double first) {
        List<Cross> inherited = base.crosses();
        Set<Cross> own = new HashSet<>();
        for (Part part : Part.of(examples.schema())) {
            if (part.bag() >= 0) {
                Cross cross = part.isList()
                        ? Cross.ofList(
                                part.bag(), part.column().bag().orElseThrow().pooling() == Pooling.MEAN)
                        : Cross.of(new Term.Whole(part.bag()));
                own.add(cross);
                if (CrossCells.of(cross, examples).size() > MOST_DENSE_VALUES) {
                    sparseBags.add(part.bag());
                }
                addByAge(
                        cross,
                        inherited.indexOf(cross),
                        known -> new Penalty(Prior.ofIds(part.column(), known), first));
            }
        }
        for (int place = 0; place < inherited.size(); place++) {
            if (!own.contains(inherited.get(place))) {
                addByAge(
                        inherited.get(place),
                        place,
                        known -> new Penalty(
                                Prior.ofCross(known), Prior.ofCross(known).penalty()));
            }
        }
    }

    /** The cells that the base has change by less than new ones differ. {@code place} is the cross's there, or -1. */
    private void addByAge(Cross cross, int place, Function<Boolean, Penalty> penalty) {
        for (boolean known : place < 0 ? List.of(false) : List.of(true, false)) {
            CrossCells cells = CrossCells.of(
                    cross, examples, key -> place < 0 || (base.cells().weight(place, key) != 0) == known);
            if (cells.size() > 0) {
                add(cells, penalty.apply(known));
            }
        }
    }

    private float[] fitted() {
        float[] logits = baseLogits.clone();
        blocks.forEach(block -> block.addTo(logits));
        groups.forEach(group -> group.addTo(logits));
        return logits;
    }

    private Stream<CellGroup> sparseGroups() {
        return groups.stream().filter(group -> isSparse(group.cells().cross()));
    }
}
