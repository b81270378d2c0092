package dev.sparrow.model.internal.additive;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A logit that is a sum: of a bias, the weighted numbers, the weights of the row's cells in each cross, and a leaf of each tree. Immutable. */
public final class AdditiveModel {
    private final SavedAdditive saved;
    private final float[] numberWeights;
    private final Term.Reader[] readers;
    private final int[][] termsOfCross;
    private final Forest forest;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    private AdditiveModel(SavedAdditive saved) {
        this.saved = saved;
        numberWeights = new float[saved.numbers().size()];
        for (int number = 0; number < numberWeights.length; number++) {
            numberWeights[number] = saved.numbers().get(number);
        }
        readers = saved.terms().stream().map(Term::reader).toArray(Term.Reader[]::new);
        termsOfCross = saved.crosses().stream()
                .map(cross -> cross.terms().stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
        forest = new Forest(saved.trees(), readers.length);
    }

    public static AdditiveModel of(
            float bias, List<Float> numberWeights, List<Cross> crosses, CellWeights cells, List<Tree> trees) {
        return new AdditiveModel(SavedAdditive.of(bias, numberWeights, crosses, cells, trees));
    }

    /** It gives every row this logit. */
    public static AdditiveModel constant(float bias, int numbers) {
        return of(bias, Collections.nCopies(numbers, 0f), List.of(), CellWeights.NONE, List.of());
    }

    public AdditiveModel plus(double shift) {
        return new AdditiveModel(new SavedAdditive(
                (float) (saved.bias() + shift),
                saved.numbers(),
                saved.terms(),
                saved.crosses(),
                saved.cells(),
                saved.trees()));
    }

    /** The row need not have been ended. */
    public double logit(EncodedRows rows, int row) {
        double logit = saved.bias();
        for (int number = 0; number < numberWeights.length; number++) {
            logit += numberWeights[number] * rows.number(row, number);
        }
        long[] values = rows.scratch(readers.length + forest.questions());
        for (int term = 0; term < readers.length; term++) {
            values[term] = readers[term].valueIn(rows, row);
        }
        for (int cross = 0; cross < termsOfCross.length; cross++) {
            logit += weightIn(cross, values, rows, row);
        }
        return logit + forest.sum(values);
    }

    public float bias() {
        return saved.bias();
    }

    public List<Float> numberWeights() {
        return saved.numbers();
    }

    public List<Cross> crosses() {
        return saved.crosses().stream().map(saved::toCross).toList();
    }

    public CellWeights cells() {
        return saved.cells();
    }

    public List<Tree> trees() {
        return saved.trees().stream().map(saved::toTree).toList();
    }

    public int treeCount() {
        return saved.trees().size();
    }

    public int termCount() {
        return readers.length;
    }

    /** Whether it can read rows with so many numbers and bags. */
    public boolean fits(int numbers, int bags) {
        return numberWeights.length == numbers
                && saved.terms().stream().allMatch(term -> term.fits(numbers, bags))
                && saved.crosses().stream()
                        .flatMap(cross -> cross.list().stream())
                        .allMatch(list -> list.bag() < bags);
    }

    /** A hash of all its weights. */
    public long digest() {
        long hash = Hashes.at(saved.cells().digest(), Float.floatToIntBits(saved.bias()));
        for (float weight : numberWeights) {
            hash = Hashes.at(hash, Float.floatToIntBits(weight));
        }
        for (SavedAdditive.SavedTree tree : saved.trees()) {
            hash = Hashes.at(hash, Hashes.text(tree.leaves()));
        }
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AdditiveModel model && saved.equals(model.saved);
    }

    @Override
    public int hashCode() {
        return Float.hashCode(saved.bias());
    }

    @JsonValue
    SavedAdditive saved() {
        return saved;
    }

    private double weightIn(int cross, long[] values, EncodedRows rows, int row) {
        long key = 0;
        for (int term : termsOfCross[cross]) {
            key = Cross.keyWith(key, values[term]);
        }
        Optional<Cross.Ids> list = saved.crosses().get(cross).list();
        if (list.isEmpty()) {
            return saved.cells().weight(cross, key);
        }
        int from = rows.bagStart(row, list.get().bag());
        int to = rows.bagStart(row, list.get().bag() + 1);
        double sum = 0;
        for (int id = from; id < to; id++) {
            sum += rows.weight(id) * saved.cells().weight(cross, Cross.keyWith(key, rows.id(id)));
        }
        return list.get().mean() ? sum / Math.max(1, to - from) : sum;
    }
}
