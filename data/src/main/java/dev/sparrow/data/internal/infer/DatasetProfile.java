package dev.sparrow.data.internal.infer;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.ParallelScan;
import dev.sparrow.data.internal.input.Projection;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.LeadClock;
import dev.sparrow.model.internal.schema.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.DoubleToIntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * What one pass over a whole log finds. It depends on the rows alone, not on their format, the threads or the seed.
 *
 * <p>Rows are counted in two groups, by their label. Which group is the positive one may be known only afterwards.
 */
final class DatasetProfile {
    static final int NO_GROUP = -1;

    /**
     * How rows are put into groups.
     *
     * @param weight the name of that column, or empty
     * @param groupOfMissing that of a row whose label is empty, or nothing if every row needs one
     */
    record Target(String label, String weight, Grouping grouping, OptionalInt groupOfMissing) {
        /** By the first label, whose positives are group 1. Only a lone label's bad values leave rows out. */
        static Target of(Targets targets) {
            return of(targets, 0, targets.labels().size() == 1 ? NO_GROUP : 0);
        }

        /** By any label. A row that has none of its values is in the group {@code others}. */
        static Target of(Targets targets, int index, int others) {
            Grouping grouping = switch (targets.labels().get(index)) {
                case Label.Binary label ->
                    new Grouping.ByValue(value -> label.isPositive(value) ? 1 : label.isNegative(value) ? 0 : others);
                case Label.Numeric label ->
                    new Grouping.ByNumber(value -> Double.isNaN(value) ? others : value > label.mean() ? 1 : 0);
            };
            return new Target(
                    targets.names().get(index),
                    targets.weight(),
                    grouping,
                    targets.labels().size() == 1 ? OptionalInt.empty() : OptionalInt.of(others));
        }

        /** The rows in which a number is not 0 are group 1. */
        Target byZero() {
            return new Target(
                    label,
                    weight,
                    new Grouping.ByNumber(value -> Double.isNaN(value) ? NO_GROUP : value != 0 ? 1 : 0),
                    groupOfMissing);
        }
    }

    /** Gives a label's cell its group. */
    sealed interface Grouping {
        record ByValue(ToIntFunction<String> groupOf) implements Grouping {}

        /** A cell that is no number comes as NaN. */
        record ByNumber(DoubleToIntFunction groupOf) implements Grouping {}
    }

    private final Map<String, ColumnProfile> columns = new LinkedHashMap<>();
    private final Dataset dataset;
    private final Target target;
    private final Settings settings;
    private final Map<String, ColumnProfile> items = new HashMap<>();
    private final LabelCounts labels = new LabelCounts();
    private final double[][] weights;
    private final double[] weightApart = new double[2];

    /** {@code wanted} has the columns to profile, each with its kind if that is known. */
    DatasetProfile(Dataset dataset, Target target, Map<String, Optional<FeatureSettings>> wanted, Settings settings) {
        this(dataset, target, wanted, Map.of(), Map.of(), settings);
    }

    /** A column in {@code leads} is profiled as its distance from that clock, which has to be wanted too. {@code readings} has the lists whose form is known. */
    DatasetProfile(
            Dataset dataset,
            Target target,
            Map<String, Optional<FeatureSettings>> wanted,
            Map<String, LeadClock> leads,
            Map<String, Reading> readings,
            Settings settings) {
        this.dataset = dataset;
        this.target = target;
        this.settings = settings;
        List<ColumnProfile> profiles = new ArrayList<>();
        wanted.forEach((name, given) -> {
            Reading usual =
                    given.orElse(null) instanceof FeatureSettings.Vector ? new Reading.Vectors() : new Reading.Values();
            profiles.add(new ColumnProfile(
                    name,
                    given,
                    Optional.ofNullable(leads.get(name)),
                    readings.getOrDefault(name, usual),
                    wanted.size()));
        });
        weights = new double[dataset.blocksByPath().size()][2];
        measure("measuring columns", profiles, totals -> {
            labels.addAll(totals.labels);
            weights[totals.path][0] += totals.weightByGroup[0];
            weights[totals.path][1] += totals.weightByGroup[1];
            weightApart[0] += totals.weightApart[0];
            weightApart[1] += totals.weightApart[1];
        });
    }

    /** Replaces the profiles of these columns, in one more pass if there are any. */
    void measureAgain(Map<String, Reading> readings) {
        if (!readings.isEmpty()) {
            measure(
                    "measuring lists",
                    readings.entrySet().stream()
                            .map(entry -> column(entry.getKey()).readAs(entry.getValue()))
                            .toList(),
                    _ -> {});
        }
    }

    private void measure(String pass, List<ColumnProfile> profiles, Consumer<ProfileScanner.Totals> onTotals) {
        for (ColumnProfile profile : profiles) {
            columns.put(profile.name(), profile);
            profile.items().forEach(item -> items.put(item.name(), item));
        }
        var cells = new Projection(
                dataset,
                Stream.concat(
                                profiles.stream().map(ColumnProfile::name),
                                target.weight().isEmpty()
                                        ? Stream.of(target.label())
                                        : Stream.of(target.label(), target.weight()))
                        .toList());
        ParallelScan.run(
                dataset,
                pass,
                settings.train().threads(),
                () -> new ProfileScanner(
                        dataset, target, profiles, cells, settings.data().skipBadRows())::scan,
                onTotals);
    }

    /** That of a column, or of a number within a list. */
    ColumnProfile column(String name) {
        return requireNonNull(columns.getOrDefault(name, items.get(name)));
    }

    LabelCounts labels() {
        return labels;
    }

    /** Whether the rows of the rarer label keep to themselves, as when the log is sorted by it. */
    boolean labelIsSorted() {
        double[] all = {0, 0};
        for (double[] path : weights) {
            all[0] += path[0];
            all[1] += path[1];
        }
        int rarer = all[0] < all[1] ? 0 : 1;
        return weightApart[rarer] > all[rarer] / 4;
    }

    /** One for each of the log's paths. */
    List<ClassWeights> classWeights(int positiveGroup) {
        List<ClassWeights> all = new ArrayList<>();
        for (double[] path : weights) {
            all.add(new ClassWeights(path[positiveGroup], path[1 - positiveGroup]));
        }
        return all;
    }
}
