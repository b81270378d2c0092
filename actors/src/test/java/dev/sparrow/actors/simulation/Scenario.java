package dev.sparrow.actors.simulation;

import dev.sparrow.actors.internal.behavior.Topologies;
import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.planner.internal.Job;
import dev.sparrow.planner.internal.Planner;
import dev.sparrow.planner.internal.Request;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Tables, tiers, and what the caller does with them.
 *
 * @param failingCall the read or write of the store that fails, from 1; none if 0
 */
record Scenario(
        List<TableSpec> tables,
        List<Feature> features,
        List<List<TableSlice>> shards,
        List<Step> steps,
        int depth,
        long l2Bytes,
        long failingCall) {
    static final int MAX_EXAMPLES = 7;
    static final int MAX_BAG = 4;
    private static final int EXACT_IDS = 50;
    private static final Settings DEFAULTS = Overrides.NONE.settings();

    /** When the next step is prefetched. */
    enum Timing {
        BEFORE_FORWARD,
        BEFORE_END,
        AFTER_END
    }

    /** {@code bags} is indexed by feature, then example. */
    record Step(List<long[][]> bags, boolean learns, Timing next, boolean thenSave) {
        int examples() {
            return bags.getFirst().length;
        }
    }

    static Scenario random(long seed) {
        var random = new Random(Hashes.at(seed, 0));
        int devices = random.nextInt(3) == 0 ? random.nextInt(2, 4) : 1;
        List<Request> requests = IntStream.range(0, random.nextInt(1, 4))
                .mapToObj(index -> request(random, index))
                .toList();
        List<TableSpec> tables = requests.stream().map(Request::table).toList();
        List<Feature> features = IntStream.range(0, tables.size() + random.nextInt(2))
                .mapToObj(index -> new Feature(index % tables.size(), pick(random, Pooling.values())))
                .toList();
        var job = new Job(
                IntStream.range(0, devices)
                        .mapToObj(device -> new DeviceSettings(1 << 30).at(device / 2, device))
                        .toList(),
                DEFAULTS.store(),
                MAX_EXAMPLES,
                100,
                0);
        Topology topology = Topologies.of(Planner.plan(requests, job), features, formatOf(features));
        List<Step> steps = IntStream.range(0, random.nextInt(4, 12))
                .mapToObj(_ -> new Step(
                        bags(random, tables, features),
                        random.nextInt(5) > 0,
                        pick(random, Timing.values()),
                        random.nextInt(6) == 0))
                .toList();
        return new Scenario(
                tables,
                features,
                topology.shards().stream().map(ShardLayout::tables).toList(),
                steps,
                pick(random, 1, 1, 2, 4),
                pick(random, 0, 2000, 1 << 20),
                random.nextInt(10) == 0 ? random.nextInt(1, 60) : 0);
    }

    /** One identity table behind a cache of one set, on one device. */
    static Scenario ofOneSet(int depth, List<Step> steps) {
        var table = new TableSpec("t", 100, 3, IdMapping.IDENTITY, Optimizer.ADAGRAD, 0.1f, 1);
        var slice = new TableSlice(table, 0, 0, table.rows(), 0, table.dim(), false, 1);
        return new Scenario(
                List.of(table), List.of(new Feature(0, Pooling.SUM)), List.of(List.of(slice)), steps, depth, 0, 0);
    }

    /** A step of one example, whose bag has these ids. */
    static Step step(boolean learns, Timing next, boolean thenSave, LongStream ids) {
        return new Step(List.<long[][]>of(new long[][] {ids.toArray()}), learns, next, thenSave);
    }

    /** The same placement and steps, with every table in memory and no step begun before the last has ended. */
    Scenario plain() {
        List<List<TableSlice>> inMemory = shards.stream()
                .map(slices -> slices.stream()
                        .map(s -> new TableSlice(
                                s.table(),
                                s.index(),
                                s.rowOffset(),
                                s.rows(),
                                s.columnOffset(),
                                s.columns(),
                                s.replicated(),
                                s.table().isExact() ? 8 * EXACT_IDS : 0))
                        .toList())
                .toList();
        return new Scenario(tables, features, inMemory, steps, 0, 0, 0);
    }

    Topology topology() {
        return new Topology(
                shards.stream()
                        .map(slices -> new ShardLayout(slices, tables, features))
                        .toList(),
                formatOf(features));
    }

    private static BatchFormat formatOf(List<Feature> features) {
        return BatchFormat.ofIds(features.size(), MAX_EXAMPLES, features.size() * MAX_EXAMPLES * MAX_BAG);
    }

    private static Request request(Random random, int index) {
        IdMapping ids = pick(random, IdMapping.values());
        Sharding sharding = pick(random, Sharding.values());
        Optimizer optimizer = pick(random, Optimizer.values());
        var table = new TableSpec(
                "t" + index,
                ids == IdMapping.EXACT ? TableSpec.EXACT_ROWS : pick(random, 4, 24, 60),
                random.nextInt(1, 10),
                ids,
                optimizer,
                0.1f,
                1,
                0,
                ids == IdMapping.ZCH || ids == IdMapping.EXACT ? 4 : 0,
                pick(random, Eviction.values()),
                false,
                pick(random, Precision.values()),
                ids == IdMapping.EXACT
                        ? new Retention(pick(random, 1, 2, 3), pick(random, 0, 1, 2, 4))
                        : Retention.EVERY_ID);
        var constraints = new Constraints(
                Optional.of(
                        sharding.splitsColumns() && optimizer == Optimizer.ROWWISE_ADAGRAD
                                ? Sharding.ROW_WISE
                                : sharding),
                Optional.of(index == 0 ? Storage.SSD : pick(random, Storage.values())),
                OptionalLong.of(pick(random, 1, 1, 16, 60)),
                List.of(),
                Optional.empty());
        return new Request(table, constraints, TableLoad.guess(table, 1));
    }

    private static List<long[][]> bags(Random random, List<TableSpec> tables, List<Feature> features) {
        int examples = random.nextInt(1, MAX_EXAMPLES + 1);
        return features.stream()
                .map(feature -> tables.get(feature.table()))
                .map(table -> IntStream.range(0, examples)
                        .mapToObj(_ -> random.longs(
                                        random.nextInt(MAX_BAG + 1),
                                        0,
                                        table.isExact() ? EXACT_IDS : table.rows() * (table.isCollisionFree() ? 2 : 1))
                                .toArray())
                        .toArray(long[][]::new))
                .toList();
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
