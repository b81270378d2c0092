package dev.sparrow.model.internal.additive;

import dev.sparrow.config.internal.json.Checked;
import dev.sparrow.config.internal.json.InvalidFieldException;
import dev.sparrow.config.internal.json.Within;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An {@link AdditiveModel} as it is saved, with each term once. The others name a term by its place.
 *
 * @param numbers a weight for each dense input
 */
record SavedAdditive(
        float bias,
        List<Float> numbers,
        List<Term> terms,
        List<SavedCross> crosses,
        CellWeights cells,
        List<SavedTree> trees)
        implements Checked {
    static final int SPLIT_INTS = 3;

    record SavedCross(@Within List<Integer> terms, Optional<Cross.Ids> list) {}

    /**
     * @param splits for each, its term, its low and its high
     * @param leaves little-endian floats in base64
     */
    record SavedTree(@Within List<Integer> splits, String leaves) implements Checked {
        float[] leafValues() {
            FloatBuffer floats = ByteBuffer.wrap(Base64.getDecoder().decode(leaves))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer();
            float[] values = new float[floats.remaining()];
            floats.get(values);
            return values;
        }

        @Override
        public void check() {
            int depth = splits.size() / SPLIT_INTS;
            float[] values = leafValues();
            if (splits.size() % SPLIT_INTS != 0
                    || depth > Tree.MOST_DEPTH
                    || values.length != 1 << depth
                    || !IntStream.range(0, values.length).allMatch(leaf -> Float.isFinite(values[leaf]))) {
                throw new InvalidFieldException("leaves", "a finite float for each way to answer the splits");
            }
        }
    }

    static SavedAdditive of(float bias, List<Float> numbers, List<Cross> crosses, CellWeights cells, List<Tree> trees) {
        Map<Term, Integer> places = new LinkedHashMap<>();
        // A term may have thousands of bounds, so it is hashed once and not at each of its uses.
        var known = new IdentityHashMap<Term, Integer>();
        Function<Term, Integer> placeOf =
                term -> known.computeIfAbsent(term, _ -> places.computeIfAbsent(term, _ -> places.size()));
        List<SavedCross> savedCrosses = crosses.stream()
                .map(cross -> new SavedCross(cross.terms().stream().map(placeOf).toList(), cross.list()))
                .toList();
        List<SavedTree> savedTrees = new ArrayList<>();
        for (Tree tree : trees) {
            ByteBuffer leaves =
                    ByteBuffer.allocate(tree.leaves().length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            leaves.asFloatBuffer().put(tree.leaves());
            savedTrees.add(new SavedTree(
                    tree.splits().stream()
                            .flatMap(split -> Stream.of(placeOf.apply(split.term()), split.low(), split.high()))
                            .toList(),
                    Base64.getEncoder().encodeToString(leaves.array())));
        }
        return new SavedAdditive(
                bias, numbers, List.copyOf(places.keySet()), savedCrosses, cells, List.copyOf(savedTrees));
    }

    Cross toCross(SavedCross cross) {
        return new Cross(cross.terms().stream().map(terms::get).toList(), cross.list());
    }

    Tree toTree(SavedTree tree) {
        List<Integer> ints = tree.splits();
        return new Tree(
                IntStream.iterate(0, at -> at < ints.size(), at -> at + SPLIT_INTS)
                        .mapToObj(at -> new Tree.Split(terms.get(ints.get(at)), ints.get(at + 1), ints.get(at + 2)))
                        .toList(),
                tree.leafValues());
    }

    @Override
    public void check() {
        Stream<Integer> inTrees = trees.stream()
                .flatMap(tree -> IntStream.range(0, tree.splits().size() / SPLIT_INTS)
                        .mapToObj(at -> tree.splits().get(at * SPLIT_INTS)));
        if (Stream.concat(crosses.stream().flatMap(cross -> cross.terms().stream()), inTrees)
                .anyMatch(term -> term >= terms.size())) {
            throw new InvalidFieldException("terms", "a list with every term that a cross or a tree names");
        }
    }
}
