package dev.sparrow.runtime.internal.assignment;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.linear.Examples;
import dev.sparrow.model.internal.linear.Part;
import dev.sparrow.model.internal.linear.Regression;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sums each list whose pooling is not set, unless a regression fits better with its mean. */
final class PoolingChoice {
    private static final long INPUTS = 1 << 21;

    /** Each costs another fit. */
    private static final int MOST_LISTS_TRIED = 8;

    /** In log evidence. Where a small log cannot tell, the sum is the smaller risk. */
    private static final double SUM_ADVANTAGE = 5;

    private PoolingChoice() {}

    static ModelSpec choose(Assignment assignment, RunDatasets datasets) {
        ModelSpec model = assignment.model();
        Set<String> pooled = assignment.settings().data().features().entrySet().stream()
                .filter(entry -> entry.getValue() instanceof FeatureSettings.Category set
                        && set.pooling().isPresent())
                .map(entry -> Names.spelling(entry.getKey(), model.schema().names()))
                .collect(Collectors.toSet());
        BitSet means = new BitSet();
        List<Column.Bag> bags = model.schema().bags();
        IntStream.range(0, bags.size())
                .forEach(bag -> means.set(bag, bags.get(bag).pooling() == Pooling.MEAN));
        List<Part> open = Part.of(model.schema()).stream()
                .filter(part -> part.isList()
                        && means.get(part.bag())
                        && !pooled.contains(part.column().name()))
                .limit(MOST_LISTS_TRIED)
                .toList();
        if (open.isEmpty()) {
            return model;
        }
        var sample = new ExampleSample(assignment, () -> {});
        Examples examples = sample.read(datasets, INPUTS, false);
        var base = AdditiveModel.constant(
                (float) (assignment.logOdds() - sample.shift()), model.schema().numberCount());
        DoubleSupplier evidence =
                () -> new Regression(examples.with(model.withMeans(means).schema()), base, () -> {}).logEvidence();
        double most = evidence.getAsDouble();
        for (Part list : open) {
            means.clear(list.bag());
            double summed = evidence.getAsDouble();
            if (summed + SUM_ADVANTAGE > most) {
                most = summed;
            } else {
                means.set(list.bag());
            }
        }
        return model.withMeans(means);
    }
}
