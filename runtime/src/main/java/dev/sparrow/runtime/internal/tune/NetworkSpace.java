package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.runtime.internal.assignment.Assignment;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The networks to try: first one new value of each setting in turn, and then random changes, always to the best network so far. */
final class NetworkSpace {
    private static final int MOST_CHANGES = 3;

    /** If so many draws have all been tried, the space is as good as used up. */
    private static final int DRAWS = 200;

    /** A setting, and its values but the default, the likeliest to help first. */
    private record Dimension(String key, List<String> values) {}

    private final List<Dimension> dimensions;
    private final long seed;

    /** Rates and the batch size are tried in proportion to those that the first trial has. */
    NetworkSpace(Assignment first, Predicate<String> isFixed) {
        ModelSettings dense = first.model().dense();
        Settings settings = first.settings().forTables(first.model().tableNames());
        List<TableSpec> tables = first.model().tables();
        int batch = settings.train().batchSize();
        List<Dimension> all = new ArrayList<>();
        tables.stream()
                .filter(table -> settings.table(table.name()).learningRate().isEmpty())
                .findFirst()
                .ifPresent(table ->
                        all.add(multiples("tables.default.learning-rate", table.learningRate(), 2.5, 0.4, 5, 0.2)));
        all.add(multiples("model.learning-rate", dense.learningRate(), 0.4, 2, 0.15, 4));
        all.add(new Dimension("model.dropout", List.of("0.1", "0.2", "0.35", "0.5")));
        if (!tables.isEmpty()) {
            all.add(new Dimension(
                    "tables.default.dim",
                    IntStream.of(32, 16, 8, 4, 64)
                            .filter(dim -> dim != first.model().dim())
                            .mapToObj(String::valueOf)
                            .toList()));
            all.add(new Dimension("tables.default.weight-decay", List.of("0.001", "0.0001", "0.01", "0.1")));
        }
        all.add(new Dimension("model.top", List.of("[256, 128]", "[128, 64]", "[32]", "[128, 128, 64]")));
        all.add(multiples("train.batch-size", batch, 4, 2, 0.5));
        all.add(new Dimension("model.weight-decay", List.of("0.0001", "0.001", "0.01")));
        if (first.model().schema().numberCount() > 1) {
            all.add(new Dimension("model.bottom", List.of("[128, 64]", "[256]", "[32]")));
        }
        if (dense.kind() == ModelSettings.Kind.DCN) {
            all.add(new Dimension("model.cross-layers", List.of("3", "1", "4")));
        }
        dimensions =
                all.stream().filter(dimension -> !isFixed.test(dimension.key())).toList();
        seed = Hashes.at(Hashes.text("tune"), settings.train().seed());
    }

    List<String> keys() {
        return dimensions.stream().map(Dimension::key).toList();
    }

    /** Those of the settings that are the network's. */
    private Map<String, String> partOf(Map<String, String> settings) {
        Map<String, String> own = new TreeMap<>(settings);
        own.keySet().retainAll(keys());
        return own;
    }

    /** A network that no trial has had. {@code leader} has the settings of the one with the lowest loss, and {@code best} those of the best trial. */
    Optional<Candidate> next(List<Trial> trials, Map<String, String> leader, Map<String, String> best) {
        Map<String, String> base = new TreeMap<>(best);
        base.keySet().removeAll(keys());
        base.putAll(partOf(leader));
        Set<Map<String, String>> tried =
                trials.stream().map(trial -> partOf(trial.settings())).collect(Collectors.toSet());
        Stream<Map<String, String>> openings = dimensions.stream()
                .filter(dimension -> tried.stream().noneMatch(settings -> settings.containsKey(dimension.key())))
                .map(dimension -> Map.of(dimension.key(), dimension.values().getFirst()));
        Stream<Candidate> drawn = IntStream.range(0, dimensions.isEmpty() ? 0 : DRAWS)
                .mapToObj(draw -> drawn(base, Hashes.at(Hashes.at(seed, trials.size()), draw)));
        return Stream.concat(openings.map(change -> Candidate.of(Candidate.Kind.NETWORK, base, change)), drawn)
                .filter(candidate -> !tried.contains(partOf(candidate.settings())))
                .findFirst();
    }

    /** A setting may also go back to its default. */
    private Candidate drawn(Map<String, String> base, long key) {
        Map<String, String> kept = new TreeMap<>(base);
        Map<String, String> change = new TreeMap<>();
        long changes = 1 + Hashes.below(Hashes.at(key, 0), MOST_CHANGES);
        for (int at = 1; at <= changes; at++) {
            Dimension dimension = dimensions.get((int) Hashes.below(Hashes.at(key, at), dimensions.size()));
            int value =
                    (int) Hashes.below(Hashes.at(key, -at), dimension.values().size() + 1);
            if (value < dimension.values().size()) {
                change.put(dimension.key(), dimension.values().get(value));
            } else {
                kept.remove(dimension.key());
            }
        }
        return Candidate.of(Candidate.Kind.NETWORK, kept, change);
    }

    private static Dimension multiples(String key, double usual, double... factors) {
        // Four digits keep a batch size whole, and two are enough for a rate.
        var digits = new MathContext(usual < 1 ? 2 : 4);
        return new Dimension(
                key,
                DoubleStream.of(factors)
                        .mapToObj(factor -> new BigDecimal(usual * factor, digits)
                                .stripTrailingZeros()
                                .toPlainString())
                        .toList());
    }
}
