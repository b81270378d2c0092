package dev.sparrow.planner.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Eviction;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.config.internal.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final Settings DEFAULTS = Overrides.NONE.settings();
    private static final Constraints FREE = DEFAULTS.defaultTable().constraints();
    private static final long MB = 1 << 20;

    @Property(tries = 150, seed = "4")
    void everyPlanPlacesEachCellOnceInWholeBucketsWithinTheBudgets(@ForAll long seed) {
        var random = new Random(seed);
        Job job = job(random, random.nextInt(1, 7));
        List<Request> requests =
                requests(random, random.nextInt(1, 9), job.devices().size());
        Plan plan;
        try {
            plan = Planner.plan(requests, job);
        } catch (BadInputException e) {
            assertThat(e).hasMessageStartingWith("No plan fits");
            Statistics.collect(false);
            return;
        }
        Statistics.collect(true);
        Statistics.coverage(fitted -> fitted.check(true).percentage(share -> share > 60));
        double[] stored = new double[job.devices().size()];
        for (int index = 0; index < requests.size(); index++) {
            Plan.TablePlan table = plan.tables().get(index);
            assertThat(table.table()).isEqualTo(requests.get(index).table());
            assertPlacedOnce(table, job.devices().size());
            assertObeys(table, requests.get(index).constraints());
            if (table.sharding().splitsWithinHost()) {
                assertThat(table.shards().stream()
                                .map(shard -> job.devices().get(shard.device()).host())
                                .distinct())
                        .hasSize(1);
            }
            for (Plan.Placement shard : table.shards()) {
                stored[shard.device()] += (double) (shard.storage() == Storage.SSD ? shard.cacheRows() : shard.rows())
                        * table.table().format().withColumns(shard.columns()).recordBytes();
            }
        }
        for (int device = 0; device < stored.length; device++) {
            assertThat(plan.devices().get(device).bytes())
                    .isBetween((long) stored[device], job.devices().get(device).memory());
        }
        assertThat(IntStream.range(0, requests.size())
                        .filter(index ->
                                requests.get(index).constraints().group().isPresent())
                        .map(index ->
                                plan.tables().get(index).shards().getFirst().device())
                        .distinct()
                        .count())
                .isLessThanOrEqualTo(1);
    }

    @Property(tries = 150, seed = "9")
    void theSearchComesWithinFivePercentOfBruteForce(@ForAll long seed) {
        var random = new Random(seed);
        Job job = job(random, random.nextInt(2, 4));
        var planner =
                new Planner(requests(random, random.nextInt(2, 5), job.devices().size()), job);
        long best = bruteForce(planner.options(false), planner.newLedger());
        Ledger found = planner.newLedger();
        planner.choose().forEach(found::add);
        Statistics.collect(best < Long.MAX_VALUE);
        Statistics.coverage(fitted -> fitted.check(true).percentage(share -> share > 60));
        if (best < Long.MAX_VALUE) {
            assertThat(found.score().overflow()).isZero();
            assertThat((double) found.score().slowest()).isLessThanOrEqualTo(1.05 * (double) best);
        }
    }

    @Test
    void aThousandTablesAreSpreadEvenlyOverManyDevices() {
        var random = new Random(1);
        List<Request> requests = IntStream.range(0, 1000)
                .mapToObj(i -> request(table("t" + i, 1000L << random.nextInt(12), 0), FREE))
                .toList();
        Plan plan = Planner.plan(
                requests, job(LongStream.generate(() -> 1024 * MB).limit(128).toArray()));
        LongSummaryStatistics nanos =
                plan.devices().stream().mapToLong(Plan.DevicePlan::stepNanos).summaryStatistics();
        assertThat((double) nanos.getMax()).isLessThan(1.1 * nanos.getAverage());
    }

    @Test
    void whatDoesNotFitGoesToSsdAndItsCacheTakesTheRest() {
        Plan plan = Planner.plan(
                List.of(request(table("item", 1000, 0), FREE), request(table("user", 100_000_000, 0), FREE)),
                job(100 * MB));
        assertThat(plan.tables())
                .extracting(table -> table.shards().getFirst().storage())
                .containsExactly(Storage.MEMORY, Storage.SSD);
        assertThat(plan.devices().getFirst().bytes()).isBetween(99 * MB, 100 * MB);
        assertThat(plan.tables().getLast().reason()).contains("do not fit");
    }

    @Test
    void manyTablesThatEachFitGoToSsdTogether() {
        List<Request> requests = IntStream.range(0, 40)
                .mapToObj(i -> request(table("t" + i, 15_000, 0), FREE))
                .toList();
        assertThat(Planner.plan(requests, job(100 * MB)).tables())
                .extracting(table -> table.shards().getFirst().storage())
                .contains(Storage.MEMORY, Storage.SSD);
    }

    @Test
    void bucketsThatDoNotFitTheLastDeviceMoveToOnesWithRoom() {
        // By memory, 3, 1 and 3 buckets of 28 MiB; but the last device has room for two.
        var constraints = new Constraints(
                Optional.of(Sharding.ROW_WISE),
                Optional.of(Storage.MEMORY),
                OptionalLong.empty(),
                List.of(),
                Optional.empty());
        Plan plan = Planner.plan(
                List.of(request(table("user", 7 * 150_000, 7), constraints)), job(120 * MB, 60 * MB, 60 * MB));
        assertThat(plan.tables().getFirst().shards())
                .extracting(Plan.Placement::buckets)
                .containsExactly(4, 1, 2);
    }

    @Test
    void aTableThatCannotFitIsNamedWithTheBytesAndTheSettings() {
        var inMemory = new Constraints(
                Optional.empty(), Optional.of(Storage.MEMORY), OptionalLong.empty(), List.of(), Optional.empty());
        assertThatThrownBy(() -> Planner.plan(
                        List.of(request(table("item", 1000, 0), FREE), request(table("user", 1_000_000, 0), inMemory)),
                        job(100 * MB)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(
                        "has 100.0 MiB",
                        "\"user\" needs 187.3 MiB",
                        "99.8 MiB are free",
                        "tables.user.storage",
                        "device.memory");
    }

    @Test
    void aPlanThatLosesOrRepeatsRowsCannotBeMade() {
        for (long offset : List.of(4L, 6L)) {
            List<Plan.Placement> shards = List.of(
                    new Plan.Placement(0, 0, 5, 0, 16, 0, Storage.MEMORY, 0),
                    new Plan.Placement(1, offset, 10 - offset, 0, 16, 0, Storage.MEMORY, 0));
            assertThatThrownBy(() -> new Plan(
                            List.of(new Plan.TablePlan(
                                    table("t", 10, 0), new TableLoad(1, 1, 10, 0), 512, Sharding.ROW_WISE, shards, "")),
                            Collections.nCopies(2, new Plan.DevicePlan(0, 0, 0, 0, 0, false))))
                    .hasMessageContaining("each cell");
        }
    }

    private static void assertPlacedOnce(Plan.TablePlan plan, int devices) {
        TableSpec table = plan.table();
        List<Plan.Placement> shards = plan.shards();
        int copies = plan.sharding() == Sharding.REPLICATED ? devices : 1;
        assertThat(shards.stream()
                        .mapToLong(shard -> shard.rows() * shard.columns())
                        .sum())
                .isEqualTo(copies * table.rows() * table.dim());
        for (Plan.Placement shard : shards) {
            for (long row : List.of(shard.rowOffset(), shard.rowOffset() + shard.rows() - 1)) {
                long holders = shards.stream()
                        .filter(other -> row >= other.rowOffset() && row < other.rowOffset() + other.rows())
                        .filter(other -> shard.columnOffset() >= other.columnOffset()
                                && shard.columnOffset() < other.columnOffset() + other.columns())
                        .count();
                assertThat(shard.isEmpty() || holders == copies).isTrue();
            }
            if (table.buckets() > 0) {
                assertThat(shard.rows()).isEqualTo(shard.buckets() * table.bucketRows());
            }
            assertThat(shard.cacheRows() > 0).isEqualTo(shard.storage() == Storage.SSD && !shard.isEmpty());
        }
    }

    private static void assertObeys(Plan.TablePlan plan, Constraints constraints) {
        constraints.sharding().ifPresent(sharding -> assertThat(plan.sharding()).isEqualTo(sharding));
        constraints
                .storage()
                .ifPresent(storage -> assertThat(plan.shards()).allMatch(shard -> shard.storage() == storage));
        assertThat(plan.shards())
                .allMatch(shard ->
                        constraints.devices().isEmpty() || constraints.devices().contains(shard.device()));
    }

    /** Adding a table never makes a plan fit, or quicker, so the search may stop at one that already does not. */
    private static long bruteForce(List<List<Candidate>> options, Ledger ledger) {
        if (ledger.score().overflow() > 0 || options.isEmpty()) {
            return ledger.score().overflow() > 0
                    ? Long.MAX_VALUE
                    : ledger.score().slowest();
        }
        long best = Long.MAX_VALUE;
        for (Candidate option : options.getFirst()) {
            ledger.add(option);
            best = Math.min(best, bruteForce(options.subList(1, options.size()), ledger));
            ledger.remove(option);
        }
        return best;
    }

    private static List<Request> requests(Random random, int count, int devices) {
        List<Request> requests = new ArrayList<>();
        while (requests.size() < count) {
            int buckets = random.nextInt(3) == 0 ? random.nextInt(1, 12) : 0;
            Optimizer optimizer = List.of(Optimizer.values()).get(random.nextInt(4));
            var table = new TableSpec(
                    "t" + requests.size(),
                    Math.round(Math.pow(3e6, random.nextDouble())) * Math.max(1, buckets),
                    1 << random.nextInt(8),
                    buckets > 0 && random.nextInt(4) == 0 ? IdMapping.ZCH : IdMapping.HASH,
                    optimizer,
                    0.1f,
                    0.1f,
                    0,
                    buckets,
                    Eviction.LEAST_RECENT,
                    false,
                    Precision.FLOAT32,
                    Retention.EVERY_ID);
            var load =
                    new TableLoad(1, Math.pow(30, random.nextDouble()), (double) table.rows(), random.nextDouble(1.5));
            requests.add(new Request(table, constraints(random, optimizer, devices), load));
        }
        return requests;
    }

    private static Constraints constraints(Random random, Optimizer optimizer, int devices) {
        int kind = random.nextInt(8);
        Sharding sharding = List.of(Sharding.values()).get(random.nextInt(Sharding.values().length));
        return new Constraints(
                Optional.of(sharding).filter(_ -> kind == 0 && optimizer != Optimizer.ROWWISE_ADAGRAD),
                Optional.of(random.nextBoolean() ? Storage.SSD : Storage.MEMORY).filter(_ -> random.nextInt(6) == 0),
                random.nextInt(8) == 0 ? OptionalLong.of(random.nextInt(1, 10_000)) : OptionalLong.empty(),
                kind == 1
                        ? random.ints(2, 0, devices).distinct().sorted().boxed().toList()
                        : List.of(),
                Optional.of("together").filter(_ -> kind == 2));
    }

    private static Job job(Random random, int devices) {
        long equal = random.nextLong(30, 800) * MB;
        boolean unequal = random.nextBoolean();
        int perHost = random.nextInt(1, devices + 1);
        return job(IntStream.range(0, devices)
                .mapToObj(device -> new DeviceSettings(unequal ? random.nextLong(30, 800) * MB : equal)
                        .at(device / perHost, device))
                .toList());
    }

    private static Job job(long... memory) {
        return job(Arrays.stream(memory).mapToObj(DeviceSettings::new).toList());
    }

    private static Job job(List<DeviceSettings> devices) {
        return new Job(devices, DEFAULTS.store(), 512, 2048, 0);
    }

    private static Request request(TableSpec table, Constraints constraints) {
        return new Request(table, constraints, TableLoad.guess(table, 1));
    }

    private static TableSpec table(String name, long rows, int buckets) {
        return new TableSpec(
                name,
                rows,
                16,
                IdMapping.HASH,
                Optimizer.ADAM,
                0.1f,
                0.1f,
                0,
                buckets,
                Eviction.LEAST_RECENT,
                false,
                Precision.FLOAT32,
                Retention.EVERY_ID);
    }
}
