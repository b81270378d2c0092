package dev.sparrow.model.internal.additive;

import java.nio.FloatBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Trees, laid out for scoring. They ask the same questions again and again, so each is answered once. Immutable. */
final class Forest {
    private final int terms;

    /** For each question, its term, its low and its high. */
    private final int[] questions;

    /** Tree by tree, the place of each split's answer among the values. */
    private final int[] answers;

    private final byte[] depths;
    private final float[] leaves;

    Forest(List<SavedAdditive.SavedTree> trees, int terms) {
        this.terms = terms;
        Map<List<Integer>, Integer> places = new LinkedHashMap<>();
        IntStream.Builder asked = IntStream.builder();
        depths = new byte[trees.size()];
        FloatBuffer all = FloatBuffer.allocate(trees.stream()
                .mapToInt(tree -> 1 << (tree.splits().size() / SavedAdditive.SPLIT_INTS))
                .sum());
        for (int tree = 0; tree < depths.length; tree++) {
            List<Integer> splits = trees.get(tree).splits();
            for (int at = 0; at < splits.size(); at += SavedAdditive.SPLIT_INTS, depths[tree]++) {
                asked.add(terms
                        + places.computeIfAbsent(
                                splits.subList(at, at + SavedAdditive.SPLIT_INTS), _ -> places.size()));
            }
            all.put(trees.get(tree).leafValues());
        }
        questions = places.keySet().stream()
                .flatMap(List::stream)
                .mapToInt(Integer::intValue)
                .toArray();
        answers = asked.build().toArray();
        leaves = all.array();
    }

    int questions() {
        return questions.length / SavedAdditive.SPLIT_INTS;
    }

    /** {@code values} has those of the terms, and then room for an answer to each question. */
    double sum(long[] values) {
        for (int at = 0, answer = terms; at < questions.length; at += SavedAdditive.SPLIT_INTS) {
            long value = values[questions[at]];
            values[answer++] = ~((value - questions[at + 1]) | (questions[at + 2] - value)) >>> (Long.SIZE - 1);
        }
        double sum = 0;
        int split = 0;
        int firstLeaf = 0;
        for (byte depth : depths) {
            int leaf = 0;
            for (int level = 0; level < depth; level++) {
                leaf |= (int) values[answers[split++]] << level;
            }
            sum += leaves[firstLeaf + leaf];
            firstLeaf += 1 << depth;
        }
        return sum;
    }
}
