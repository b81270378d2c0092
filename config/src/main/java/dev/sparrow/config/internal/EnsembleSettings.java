package dev.sparrow.config.internal;

import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * What the default model may have beside its network.
 *
 * @param crosses the most
 * @param trees the most in each forest
 * @param depths two forests are grown for each
 */
public record EnsembleSettings(int crosses, OptionalInt trees, List<Integer> depths, OptionalDouble treeRate) {
    public static final int MOST_TREES = 12_000;
    public static final int MOST_CROSSES = 256;
    private static final int MOST_DEPTH = 8;
    private static final int MOST_DEPTHS = 4;

    static EnsembleSettings read(Section model) {
        List<Integer> depths = model.integers("tree-depths", 1, MOST_DEPTH);
        if (depths.isEmpty() || depths.size() > MOST_DEPTHS) {
            throw model.invalid("tree-depths", "1 to " + MOST_DEPTHS + " depths");
        }
        OptionalDouble rate =
                model.isAuto("tree-rate") ? OptionalDouble.empty() : OptionalDouble.of(model.number("tree-rate"));
        if (rate.stream().anyMatch(value -> !(value > 0 && value <= 1))) {
            throw model.invalid("tree-rate", "auto, or above 0 and at most 1");
        }
        return new EnsembleSettings(
                model.integer("crosses", 0, MOST_CROSSES), model.integerOrAuto("trees", 0, MOST_TREES), depths, rate);
    }
}
