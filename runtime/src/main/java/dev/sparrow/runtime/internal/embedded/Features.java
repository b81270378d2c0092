package dev.sparrow.runtime.internal.embedded;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.sparse.Feature;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** A caller's tables and features, as the shards have them. A sequence is one bag for each position, of one id or none. */
public final class Features {
    private static final int LONGEST_SEQUENCE = 4096;
    private static final int AUTO_IDS_IN_A_BAG = 32;

    /** {@code length} is empty unless it is a sequence. */
    public record Declared(String name, String table, Pooling pooling, OptionalInt length) {}

    public record Placed(Declared declared, TableSpec table, int offset) {}

    private final List<TableSpec> tables = new ArrayList<>();
    private final List<Feature> bags = new ArrayList<>();
    private final Map<String, Placed> byName = new LinkedHashMap<>();
    private final int maxIds;
    private int width;

    Features(List<Declared> declared, Settings settings) {
        Map<String, Integer> places = new HashMap<>();
        settings.namedTables().forEach((name, table) -> {
            places.put(name, tables.size());
            tables.add(table.toSpec(name, () -> {
                if (table.ids() == IdMapping.EXACT
                        && declared.stream().anyMatch(feature -> feature.table().equals(name))) {
                    return TableSpec.MAX_ROWS;
                }
                throw new BadInputException("The settings name a table " + Wording.quote(name) + ", which has no rows."
                        + Wording.didYouMean(
                                name,
                                declared.stream()
                                        .map(Declared::table)
                                        .filter(other -> !other.equals(name))
                                        .toList())
                        + " Declare a table with table(name, rows, dim).");
            }));
        });
        declared.forEach(feature -> add(feature, places));
        requireAllUsed(declared);
        long idsPerExample = declared.stream()
                .mapToLong(feature -> feature.length().orElse(AUTO_IDS_IN_A_BAG))
                .sum();
        maxIds = settings.train().maxIdsPerBatch().orElse((int) Math.min(
                TrainSettings.MAX_IDS_PER_BATCH,
                idsPerExample * settings.train().batchSize()));
    }

    public int width() {
        return width;
    }

    public Placed named(String feature) {
        Placed placed = byName.get(feature);
        if (placed == null) {
            throw new BadInputException("There is no feature " + Wording.quote(feature) + "."
                    + Wording.didYouMean(feature, byName.keySet()));
        }
        return placed;
    }

    Collection<Placed> all() {
        return byName.values();
    }

    List<TableSpec> tables() {
        return tables;
    }

    List<Feature> bags() {
        return bags;
    }

    /** In a batch of one host. */
    int maxIds() {
        return maxIds;
    }

    private void add(Declared feature, Map<String, Integer> places) {
        String name = "The feature " + Wording.quote(feature.name());
        Integer place = places.get(feature.table());
        int length = feature.length().orElse(1);
        if (place == null) {
            throw new BadInputException(name + " uses the table " + Wording.quote(feature.table())
                    + ", which is not declared." + Wording.didYouMean(feature.table(), places.keySet()));
        }
        if (length < 1 || length > LONGEST_SEQUENCE) {
            throw new BadInputException(name + " has a length of " + length + ", but a sequence has 1 to "
                    + Wording.count(LONGEST_SEQUENCE) + " ids.");
        }
        if (byName.putIfAbsent(feature.name(), new Placed(feature, tables.get(place), width)) != null) {
            throw new BadInputException(name + " is declared twice.");
        }
        bags.addAll(Collections.nCopies(length, new Feature(place, feature.pooling())));
        width = Math.addExact(width, length * tables.get(place).dim());
    }

    private void requireAllUsed(List<Declared> declared) {
        Set<String> used = declared.stream().map(Declared::table).collect(Collectors.toSet());
        for (TableSpec table : tables) {
            if (!used.contains(table.name())) {
                throw new BadInputException("No feature uses the table " + Wording.quote(table.name())
                        + ". Declare one with sum, mean or sequence.");
            }
        }
        if (tables.isEmpty()) {
            throw new BadInputException("There is no table. Declare one with table(name, rows, dim).");
        }
    }
}
