package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Sharding;
import dev.sparrow.config.internal.Storage;
import java.util.ArrayList;
import java.util.List;

/** One way to place a unit, with what it adds to each device that it uses and to all of them. */
record Candidate(
        Sharding sharding,
        List<List<Plan.Placement>> shardsByTable,
        List<Charge> charges,
        double bytesEverywhere,
        long nanosEverywhere) {
    /** @param onSsd how many of the shards here are; likewise {@code collisionFree} */
    record Charge(int device, double bytes, long nanos, int onSsd, int collisionFree) {}

    static Candidate of(
            Estimator estimator, List<Request> requests, Sharding sharding, List<List<Plan.Placement>> shardsByTable) {
        List<Charge> charges = new ArrayList<>();
        double bytesEverywhere = 0;
        long nanosEverywhere = 0;
        for (int table = 0; table < shardsByTable.size(); table++) {
            Request request = requests.get(table);
            Plan.Placement like = null;
            Estimator.Estimate estimate = null;
            for (Plan.Placement shard : shardsByTable.get(table)) {
                if (like == null || estimate == null || !costTheSame(estimator, like, shard)) {
                    like = shard;
                    estimate = estimator.of(request, shard, sharding == Sharding.REPLICATED);
                }
                bytesEverywhere += estimate.bytesEverywhere();
                nanosEverywhere += estimate.nanosEverywhere();
                if (!shard.isEmpty()) {
                    charges.add(new Charge(
                            shard.device(),
                            estimate.bytes(),
                            estimate.nanos(),
                            shard.storage() == Storage.SSD ? 1 : 0,
                            request.table().isCollisionFree() ? 1 : 0));
                }
            }
        }
        // The tables of a group are all on one device.
        List<Charge> merged = shardsByTable.size() == 1
                ? charges
                : List.of(charges.stream().reduce(Candidate::sum).orElseThrow());
        return new Candidate(sharding, shardsByTable, merged, bytesEverywhere, nanosEverywhere);
    }

    /** The same whole tables on another device, which is of the same kind and has as many near neighbours. */
    Candidate on(int device) {
        Charge charge = charges.getFirst();
        return new Candidate(
                sharding,
                shardsByTable,
                List.of(new Charge(device, charge.bytes, charge.nanos, charge.onSsd, charge.collisionFree)),
                bytesEverywhere,
                nanosEverywhere);
    }

    List<Plan.Placement> shardsOf(int table) {
        if (sharding != Sharding.TABLE_WISE) {
            return shardsByTable.get(table);
        }
        Plan.Placement whole = shardsByTable.get(table).getFirst();
        return List.of(new Plan.Placement(
                charges.getFirst().device(),
                0,
                whole.rows(),
                0,
                whole.columns(),
                whole.buckets(),
                whole.storage(),
                whole.cacheRows()));
    }

    /** The time that it adds to all devices together. */
    long totalNanos(int devices) {
        long total = nanosEverywhere * devices;
        for (Charge charge : charges) {
            total += charge.nanos;
        }
        return total;
    }

    private static boolean costTheSame(Estimator estimator, Plan.Placement a, Plan.Placement b) {
        return estimator.costKey(a.device()).equals(estimator.costKey(b.device()))
                && a.rows() == b.rows()
                && a.columns() == b.columns()
                && a.storage() == b.storage()
                && a.cacheRows() == b.cacheRows();
    }

    private static Charge sum(Charge a, Charge b) {
        return new Charge(
                a.device, a.bytes + b.bytes, a.nanos + b.nanos, a.onSsd + b.onSsd, a.collisionFree + b.collisionFree);
    }
}
