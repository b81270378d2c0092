package dev.sparrow.config.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValueFactory;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The settings that decide a model's weights, as against those that decide only where and how fast it trains. */
public final class Recipe {
    private static final List<String> TRAIN_KEYS = List.of(
            "batch-size",
            "epochs",
            "seed",
            "shuffle",
            "order",
            "shuffle-window",
            "holdout",
            "holdout-by",
            "warmup-steps",
            "decay",
            "decay-steps",
            "decay-to");

    private Recipe() {}

    /** The part of a settings tree that a resumed run keeps. */
    public static Config of(Config tree) {
        Config recipe = tree.withOnlyPath("data")
                .withFallback(tree.withOnlyPath("model"))
                .withFallback(tables(tree, false));
        for (String key : TRAIN_KEYS) {
            recipe = recipe.withFallback(tree.withOnlyPath("train." + key));
        }
        return recipe;
    }

    /** What scoring takes over from training: the size of a batch, and the tiers and budgets of one device. */
    public static Config budgetsOf(Config tree) {
        Config budgets = tables(tree, true);
        for (String path : List.of("train.batch-size", "train.max-ids-per-batch", "store.l2-size", "store.memory")) {
            budgets = budgets.withFallback(tree.withOnlyPath(path));
        }
        List<DeviceSettings> devices = DeviceSettings.readAll(Section.root(tree.root()));
        long memory = devices.stream().mapToLong(DeviceSettings::memory).sum();
        boolean holdsHere =
                devices.stream().allMatch(DeviceSettings::chosen) && memory <= DeviceSettings.machineMemory();
        return holdsHere ? budgets.withValue("device.memory", ConfigValueFactory.fromAnyRef(memory)) : budgets;
    }

    /** A line for each setting of the recipe that is not what it was. */
    public static List<String> differences(Config before, Config now) {
        return differences(before, now, _ -> true);
    }

    public static List<String> differencesBesideRates(Config before, Config now) {
        return differences(before, now, key -> !key.matches("(model|tables\\..+)\\.(learning-rate|weight-decay)"));
    }

    private static List<String> differences(Config before, Config now, Predicate<String> counts) {
        Map<String, String> old = values(before, now);
        Map<String, String> fresh = values(now, before);
        return changedKeys(old, fresh).stream()
                .filter(counts)
                .map(key -> Wording.printable(key + " is " + fresh.getOrDefault(key, "not set") + ", but was "
                        + old.getOrDefault(key, "not set")))
                .toList();
    }

    /** The recipe's settings as text, by key. */
    public static SortedMap<String, String> values(Config tree) {
        return new TreeMap<>(values(tree, tree));
    }

    public static List<String> keysNotAtDefault(Config tree) {
        return changedKeys(Defaults.under(tree), tree);
    }

    /** The settings of the recipe that are not the same in all trees, each with its value in every tree. */
    public static SortedMap<String, List<Optional<String>>> sideBySide(List<Config> trees) {
        Config all = trees.stream().reduce(Defaults.ALL, Config::withFallback);
        List<Map<String, String>> values =
                trees.stream().map(tree -> values(tree, all)).toList();
        SortedMap<String, List<Optional<String>>> differing = new TreeMap<>();
        for (Map<String, String> other : values) {
            changedKeys(values.getFirst(), other)
                    .forEach(key -> differing.put(
                            key,
                            values.stream()
                                    .map(own -> Optional.ofNullable(own.get(key)))
                                    .toList()));
        }
        return differing;
    }

    public static List<String> changedKeys(Config before, Config now) {
        return changedKeys(values(before, now), values(now, before));
    }

    private static List<String> changedKeys(Map<String, String> old, Map<String, String> fresh) {
        Set<String> keys = new TreeSet<>(old.keySet());
        keys.addAll(fresh.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(old.get(key), fresh.get(key)))
                .toList();
    }

    /** Either the tiers of each table, or all but its constraints. */
    private static Config tables(Config tree, boolean tiers) {
        Map<String, Object> tables = new HashMap<>();
        for (String name : tree.getObject("tables").keySet()) {
            Map<String, Object> table =
                    new HashMap<>(tree.getObject(Wording.key("tables", name)).unwrapped());
            table.keySet()
                    .removeIf(key ->
                            tiers ? !List.of("storage", "cache-rows").contains(key) : Constraints.KEYS.contains(key));
            if (tiers) {
                // A table that fitted the memory of many devices may not fit that of one.
                table.values().remove("memory");
            }
            tables.put(name, table);
        }
        return ConfigValueFactory.fromMap(Map.of("tables", tables), "the saved model")
                .toConfig();
    }

    /** A table's key that only the other tree spells out has its default here. */
    private static Map<String, String> values(Config tree, Config other) {
        Config recipe = of(tree.withFallback(Defaults.ALL));
        Map<String, String> values = new HashMap<>();
        recipe.entrySet()
                .forEach(entry ->
                        values.put(entry.getKey(), plain(entry.getValue().unwrapped())));
        for (var entry : of(other).withOnlyPath("tables").entrySet()) {
            String inherited = values.get(
                    "tables.default." + ConfigUtil.splitPath(entry.getKey()).getLast());
            if (inherited != null) {
                values.putIfAbsent(entry.getKey(), inherited);
            }
        }
        return values;
    }

    /** The same text for a number however it was written. */
    static String plain(Object value) {
        String text = value.toString();
        return text.matches("-?\\d+(\\.\\d+)?([eE][-+]?\\d\\d?)?")
                ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                : text;
    }
}
