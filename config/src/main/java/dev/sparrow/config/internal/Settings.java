package dev.sparrow.config.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigValueFactory;
import dev.sparrow.config.BadInputException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All settings of a run, validated.
 *
 * @param tree the same settings as they were written, which a saved model keeps
 */
public record Settings(
        DataSettings data,
        TableSettings defaultTable,
        Map<String, TableSettings> namedTables,
        ModelSettings model,
        TrainSettings train,
        int prefetchDepth,
        StoreSettings store,
        List<DeviceSettings> devices,
        ClusterSettings cluster,
        MetricsSettings metrics,
        PublishSettings publish,
        KafkaSettings kafka,
        ConfigObject tree) {

    static Settings read(Section root) {
        root.allowing(Defaults.ALL.root().keySet());
        Section tables = root.section("tables");
        Section defaultTable = tables.section("default");
        TableSettings defaults = TableSettings.read(defaultTable);
        Map<String, TableSettings> named = new TreeMap<>();
        for (String name : tables.keys()) {
            if (Defaults.keysOf("tables.default").contains(name)
                    && !(tables.values().get(name) instanceof ConfigObject)) {
                throw tables.invalid(name, "a table's settings in { }. For all tables, set tables.default." + name);
            }
            if (!name.equals("default")) {
                named.put(name, TableSettings.read(tables.section(name).withDefaults(defaultTable)));
            }
        }
        EnsembleSettings.read(group(root, "model"));
        if (!TowerSettings.read(group(root, "model")).equals(TowerSettings.USUAL)
                && root.section("data").optionalText("item").isEmpty()) {
            throw new BadInputException(
                    "model.history, model.negatives and model.temperature are only for a run on events, with --user and --item.");
        }
        return new Settings(
                DataSettings.read(group(root, "data")),
                defaults,
                Collections.unmodifiableMap(named),
                ModelSettings.read(group(root, "model")),
                TrainSettings.read(group(root, "train")),
                group(root, "prefetch").integer("depth", 0, 64),
                StoreSettings.read(group(root, "store")),
                DeviceSettings.readAll(root),
                ClusterSettings.read(group(root, "cluster")),
                MetricsSettings.read(group(root, "metrics")),
                PublishSettings.read(group(root, "publish")),
                KafkaSettings.read(group(root, "kafka")),
                root.values());
    }

    /** With the batch size chosen for a log of so many rows, if it was left open. The tree has it too, so a saved model keeps it. */
    public Settings forRows(long rows) {
        return withAutoBatchSize(
                devices.stream().allMatch(DeviceSettings::isGpu)
                        ? TrainSettings.gpuBatchSizeFor(rows)
                        : TrainSettings.batchSizeFor(rows));
    }

    /** With this batch size, if it was left open. */
    public Settings withAutoBatchSize(int size) {
        return train.batchSizeIsAuto()
                ? read(Section.root(tree.toConfig()
                        .withValue("train.batch-size", ConfigValueFactory.fromAnyRef(size))
                        .root()))
                : this;
    }

    /** With the named tables spelt like those of a model. */
    public Settings forTables(Collection<String> tables) {
        Config spelt = Names.withTablesSpeltAs(tables, tree.toConfig());
        return spelt.getObject("tables")
                        .keySet()
                        .equals(tree.toConfig().getObject("tables").keySet())
                ? this
                : read(Section.root(spelt.root())).withDevices(devices);
    }

    /** The tree keeps the devices that it had. */
    public Settings withDevices(List<DeviceSettings> others) {
        return new Settings(
                data,
                defaultTable,
                namedTables,
                model,
                train,
                prefetchDepth,
                store,
                others,
                cluster,
                metrics,
                publish,
                kafka,
                tree);
    }

    /** Whether Sparrow may choose how the network starts, and whether a linear model takes its place. */
    public boolean modelIsAuto() {
        return Section.root(tree).section("model").isAuto("kind");
    }

    public EnsembleSettings ensemble() {
        return EnsembleSettings.read(Section.root(tree).section("model"));
    }

    public TowerSettings towers() {
        return TowerSettings.read(Section.root(tree).section("model"));
    }

    public boolean denseRateIsAuto() {
        return Section.root(tree).section("model").isAuto("learning-rate");
    }

    public TableSettings table(String name) {
        return namedTables.getOrDefault(name, defaultTable);
    }

    /** Whether the user set this table's own row count or id mapping, which only makes sense for ids. */
    public boolean shapesTable(String name) {
        return namedTables.containsKey(name)
                && List.of("rows", "ids").stream()
                        .anyMatch(key -> tree.toConfig().hasPath(Wording.key("tables", name, key)));
    }

    private static Section group(Section root, String name) {
        return root.section(name).allowing(Defaults.keysOf(name));
    }
}
