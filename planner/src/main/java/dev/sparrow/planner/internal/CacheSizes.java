package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Constraints;
import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gives the memory that a device has left to the caches whose size is not set, in proportion to the rows that their steps use, or that an exact table will have. */
final class CacheSizes {
    /** Left over for what the estimate rounds off. */
    private static final double SLACK = 4096;

    /** One shard of a table, as the place in that table's list where it is kept. */
    private record Claim(Request request, List<Plan.Placement> shards, int index, double weight, double wantedBytes) {}

    private CacheSizes() {}

    /** Changes the lists in place. A shard whose tier is not set, and whose cache could hold all of it, moves to memory. */
    static void grow(Estimator estimator, Map<Request, List<Plan.Placement>> plan, Ledger ledger) {
        Map<Integer, List<Claim>> claims = new TreeMap<>();
        plan.forEach((request, shards) -> {
            for (int index = 0; index < shards.size(); index++) {
                Plan.Placement shard = shards.get(index);
                if (shard.storage() == Storage.SSD
                        && !shard.isEmpty()
                        && request.constraints().cacheRows().isEmpty()) {
                    boolean chosen =
                            estimator.job().devices().get(shard.device()).chosen();
                    boolean grows = request.table().isExact();
                    long ample = Math.clamp(
                            grows ? (long) (2 * request.rows()) : 0,
                            Enumerator.AMPLE_CACHE_ROWS,
                            Constraints.MAX_CACHE_ROWS);
                    long most = Math.min(shard.rows(), chosen ? Constraints.MAX_CACHE_ROWS : ample);
                    double rows = (1
                                    + (grows
                                            ? request.rows()
                                            : estimator.useOf(request).rows()))
                            * (double) shard.rows()
                            / (double) request.table().rows();
                    double lineBytes = lineBytes(request, shard);
                    claims.computeIfAbsent(shard.device(), _ -> new ArrayList<>())
                            .add(new Claim(
                                    request,
                                    shards,
                                    index,
                                    rows * lineBytes,
                                    (double) Math.max(0, most - shard.cacheRows()) * lineBytes));
                }
            }
        });
        claims.forEach((device, own) -> share(own, ledger.free(device) - SLACK));
    }

    /** Those that want least for their weight go first, and leave the rest to the others. */
    private static void share(List<Claim> claims, double bytes) {
        claims.sort(Comparator.comparingDouble(claim -> claim.wantedBytes() / claim.weight()));
        double weights = claims.stream().mapToDouble(Claim::weight).sum();
        double left = bytes;
        for (Claim claim : claims) {
            TableSpec table = claim.request().table();
            Plan.Placement shard = claim.shards().get(claim.index());
            double offered = Math.max(0, left) * Math.min(1, claim.weight() / weights);
            long more = Math.round(Math.min(claim.wantedBytes(), offered) / lineBytes(claim.request(), shard));
            // Rounding up to whole sets must not pass the offer.
            Plan.Placement grown = shard.in(Storage.SSD, shard.cacheRows() + more);
            if (Estimator.storedBytes(table, grown) - Estimator.storedBytes(table, shard) > offered) {
                grown = shard.in(Storage.SSD, shard.cacheRows() + Math.max(0, more - 9));
            }
            if (grown.cacheRows() == shard.rows()
                    && claim.request().constraints().storage().isEmpty()) {
                grown = shard.in(Storage.MEMORY, 0);
            }
            claim.shards().set(claim.index(), grown);
            left -= Estimator.storedBytes(table, grown) - Estimator.storedBytes(table, shard);
            weights -= claim.weight();
        }
    }

    private static double lineBytes(Request request, Plan.Placement shard) {
        return request.table().format().withColumns(shard.columns()).recordBytes()
                + Estimator.lineBytes(request.table());
    }
}
