package dev.sparrow.planner.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A pure function from tables and devices to a plan: enumerate, estimate, partition, report. */
public final class Planner {
    /** The lists of shards are changed as the caches get their sizes. */
    private record Layout(Map<Request, List<Plan.Placement>> shards, Map<Request, Sharding> shardings) {
        Sharding shardingOf(Request request) {
            return requireNonNull(shardings.get(request));
        }
    }

    private final Job job;
    private final List<Request> requests;
    private final Estimator estimator;
    private final Enumerator enumerator;
    private final List<Unit> units;

    Planner(List<Request> requests, Job job) {
        this.job = job;
        this.requests = requests;
        estimator = new Estimator(job);
        enumerator = new Enumerator(estimator);
        units = Unit.of(requests, estimator);
    }

    /** Throws {@link BadInputException} if the constraints conflict, or if no plan that fits is found. */
    public static Plan plan(List<Request> requests, Job job) {
        var planner = new Planner(requests, job);
        List<Request> open = requests.stream().map(Request::withoutCacheRows).toList();
        // A sharding changes the order of sums. So the size of a cache has no say in it, unless the plan would not fit.
        if (job.devices().size() > 1 && !open.equals(requests)) {
            Layout layout = withSetCaches(planner.layoutOf(new Planner(open, job).choose()));
            if (planner.ledgerOf(layout).score().overflow() == 0) {
                return planner.report(layout);
            }
        }
        return planner.report(planner.layoutOf(planner.choose()));
    }

    /** Most models fit in memory with room to spare, and need no search of the tiers. */
    List<Candidate> choose() {
        double tables = requests.stream().mapToDouble(Request::tableBytes).sum();
        if (tables
                < job.devices().stream()
                        .mapToDouble(device -> (double) device.memory())
                        .sum()) {
            Ledger ledger = newLedger();
            var inMemory = new Partitioner(enumerator, units, options(true), ledger);
            List<Candidate> chosen = inMemory.partition();
            boolean roomy = IntStream.range(0, job.devices().size())
                    .allMatch(device -> ledger.free(device)
                            > (double) job.devices().get(device).memory() / 2);
            if (roomy || inMemory.isGoodEnough()) {
                return chosen;
            }
        }
        return new Partitioner(enumerator, units, options(false), newLedger()).partition();
    }

    List<List<Candidate>> options(boolean allFit) {
        return units.stream().map(unit -> enumerator.optionsOf(unit, allFit)).toList();
    }

    /** Before the search, any table that may go to SSD may go to any device's. */
    Ledger newLedger() {
        int largestRecord = requests.stream()
                .filter(request -> !request.constraints().storage().equals(Optional.of(Storage.MEMORY)))
                .mapToInt(request -> request.table().format().recordBytes())
                .max()
                .orElse(0);
        return new Ledger(estimator, _ -> largestRecord);
    }

    private Layout layoutOf(List<Candidate> chosen) {
        Map<Request, List<Plan.Placement>> shards = new LinkedHashMap<>();
        Map<Request, Sharding> shardings = new HashMap<>();
        for (int unit = 0; unit < units.size(); unit++) {
            for (int table = 0; table < units.get(unit).requests().size(); table++) {
                Request request = units.get(unit).requests().get(table);
                shards.put(request, new ArrayList<>(chosen.get(unit).shardsOf(table)));
                shardings.put(request, chosen.get(unit).sharding());
            }
        }
        return new Layout(shards, shardings);
    }

    private static Layout withSetCaches(Layout layout) {
        layout.shards()
                .forEach((request, shards) -> request.constraints()
                        .cacheRows()
                        .ifPresent(rows -> shards.replaceAll(shard -> shard.storage() == Storage.SSD
                                ? shard.in(
                                        Storage.SSD,
                                        Enumerator.shareOf(
                                                Math.min(rows, request.table().rows()), shard.rows(), request.table()))
                                : shard)));
        return layout;
    }

    private Plan report(Layout layout) {
        Map<Request, List<Plan.Placement>> shards = layout.shards();
        Ledger placed = ledgerOf(layout);
        if (placed.score().overflow() > 0) {
            throw Reasons.noFit(job, shards, placed);
        }
        CacheSizes.grow(estimator, shards, placed);
        Ledger ledger = ledgerOf(layout);
        List<Plan.TablePlan> tables = new ArrayList<>();
        for (Request request : requests) {
            Sharding sharding = layout.shardingOf(request);
            List<Plan.Placement> own = List.copyOf(requireNonNull(shards.get(request)));
            tables.add(new Plan.TablePlan(
                    request.table(),
                    request.load(),
                    job.batchSize(),
                    sharding,
                    own,
                    Reasons.of(job, request, sharding, own)));
        }
        List<Plan.DevicePlan> devices = new ArrayList<>();
        for (DeviceSettings device : job.devices()) {
            devices.add(new Plan.DevicePlan(
                    device.host(),
                    device.node(),
                    device.memory(),
                    device.memory() - (long) ledger.free(devices.size()),
                    ledger.nanos(devices.size()),
                    device.isGpu()));
        }
        return new Plan(tables, devices);
    }

    private Ledger ledgerOf(Layout layout) {
        Map<Request, List<Plan.Placement>> shards = layout.shards();
        int[] largestRecords = new int[job.devices().size()];
        shards.forEach((request, own) -> own.stream()
                .filter(shard -> shard.storage() == Storage.SSD && !shard.isEmpty())
                .forEach(shard -> largestRecords[shard.device()] = Math.max(
                        largestRecords[shard.device()],
                        request.table().format().withColumns(shard.columns()).recordBytes())));
        var ledger = new Ledger(estimator, device -> largestRecords[device]);
        shards.forEach((request, own) ->
                ledger.add(Candidate.of(estimator, List.of(request), layout.shardingOf(request), List.of(own))));
        return ledger;
    }
}
