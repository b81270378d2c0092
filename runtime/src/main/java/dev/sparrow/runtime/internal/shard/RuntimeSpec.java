package dev.sparrow.runtime.internal.shard;

import static java.util.Objects.requireNonNullElseGet;

import dev.sparrow.actors.internal.behavior.DeviceParts;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.cpu.SteppedDevice;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.exchange.PeerCopies;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.pipeline.NoDense;
import dev.sparrow.embedding.internal.table.ShardSetup;
import dev.sparrow.model.internal.dense.NetworkStage;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.planner.internal.Job;
import dev.sparrow.planner.internal.Pipeline;
import dev.sparrow.planner.internal.Plan;
import dev.sparrow.planner.internal.Planner;
import dev.sparrow.planner.internal.PredictedPlan;
import dev.sparrow.planner.internal.Request;
import dev.sparrow.runtime.internal.cost.DenseWork;
import dev.sparrow.runtime.internal.cost.SpeedsFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * All that a runtime is built from, besides the settings.
 *
 * @param dense makes a device's dense stage, for a share of that format
 */
public record RuntimeSpec(
        List<TableSpec> tables,
        List<Feature> features,
        Map<String, TableLoad> loads,
        BatchFormat format,
        long seed,
        BiFunction<Device, BatchFormat, DenseStage> dense,
        ModelSettings learning) {
    /** The loads give the room for ids, so each table needs one. */
    public static RuntimeSpec of(ModelSpec model, Map<String, TableLoad> loads, Settings settings) {

        return new RuntimeSpec(
                model.tables(),
                model.features(),
                loads,
                model.batchFormat(settings.train(), TableLoad.idsPerBatch(loads)),
                model.seed(),
                (device, format) -> new NetworkStage(device, model, format),
                model.dense());
    }

    /** The tables that the settings name, with one id an example for each column that is set to use them, and no dense model. */
    public static RuntimeSpec ofNamedTables(Settings settings) {
        Map<String, Long> users = settings.data().features().entrySet().stream()
                .filter(column -> column.getValue() instanceof FeatureSettings.Category)
                .collect(Collectors.groupingBy(
                        column -> ((FeatureSettings.Category) column.getValue())
                                .table()
                                .orElse(column.getKey()),
                        Collectors.counting()));
        List<TableSpec> tables = new ArrayList<>();
        List<Feature> features = new ArrayList<>();
        settings.namedTables().forEach((name, table) -> {
            features.addAll(Collections.nCopies(
                    users.getOrDefault(name, 1L).intValue(), new Feature(tables.size(), Pooling.SUM)));
            tables.add(table.toSpec(name, () -> {
                if (table.ids() == IdMapping.EXACT) {
                    return TableSpec.MAX_ROWS;
                }
                throw new BadInputException("With no data file, a table's rows cannot be inferred. Set "
                        + Wording.key("tables", name, "rows") + ", or give a file.");
            }));
        });
        if (tables.isEmpty()) {
            throw new BadInputException(
                    "There is nothing to plan. Name a table, as in --set tables.user.rows=1000000, or give a data file.");
        }
        int examples = settings.train().batchSize();
        int maxIds = settings.train().maxIdsPerBatch().orElse((int)
                Math.min(TrainSettings.MAX_IDS_PER_BATCH, (long) examples * features.size()));
        int columns = features.stream()
                .mapToInt(feature -> tables.get(feature.table()).dim())
                .sum();
        return new RuntimeSpec(
                tables,
                features,
                Map.of(),
                BatchFormat.ofIds(features.size(), examples, maxIds),
                settings.train().seed(),
                (device, format) -> new NoDense(device, format.maxExamples(), columns),
                settings.model());
    }

    /** The devices of the settings have been sized. */
    public Plan plan(Settings settings) {
        int[] users = new int[tables.size()];
        features.forEach(feature -> users[feature.table()]++);
        List<Request> requests = new ArrayList<>();
        Settings spelt = settings.forTables(tables.stream().map(TableSpec::name).toList());
        for (TableSpec table : tables) {
            TableLoad load = requireNonNullElseGet(
                    loads.get(table.name()), () -> TableLoad.guess(table, users[requests.size()]));
            requests.add(new Request(table, spelt.table(table.name()).constraints(), load));
        }
        return Planner.plan(
                requests,
                new Job(
                        settings.devices(),
                        settings.store(),
                        format.maxExamples(),
                        format.maxIds(),
                        fixedBytes(settings)));
    }

    /** The first call on a machine measures its speeds. */
    public PredictedPlan predict(Plan plan, Settings settings) {
        BatchFormat share = format.withExamples(
                Math.ceilDiv(format.maxExamples(), plan.devices().size()));
        var pipeline = new Pipeline(
                settings,
                format.maxExamples(),
                format.maxIds(),
                DenseWork.of(dense, share),
                format.labels() + format.numbers(),
                Runtime.getRuntime().availableProcessors());
        return PredictedPlan.of(plan, pipeline, SpeedsFile::ofThisMachine);
    }

    public DeviceParts allocate(Device device, ShardSetup shard, Settings settings, Optional<PeerCopies> peers) {
        return DeviceParts.allocate(
                device,
                shard,
                dense.apply(device, shard.topology().deviceFormat()),
                learning,
                settings.prefetchDepth(),
                peers);
    }

    /** Builds a device that has no table, in memory that is never touched, and counts it. */
    private long fixedBytes(Settings settings) {
        var empty = new Topology(
                Collections.nCopies(settings.devices().size(), new ShardLayout(List.of(), tables, features)), format);
        boolean onlyCpus = settings.devices().stream().noneMatch(DeviceSettings::isGpu);
        try (var device = new SteppedDevice(onlyCpus)) {
            Supplier<Backing> none = () -> {
                throw new IllegalStateException("A shard with no table has no store");
            };
            allocate(device, new ShardSetup(empty, 0, seed, none, new Counters()), settings, Optional.empty());
            return device.allocatedBytes();
        }
    }
}
