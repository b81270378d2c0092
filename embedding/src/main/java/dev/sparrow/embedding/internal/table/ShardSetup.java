package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.batch.Topology;
import dev.sparrow.embedding.internal.cache.Backing;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.function.Supplier;

/**
 * What a shard's tables are made from.
 *
 * @param backing is asked only if a table is on SSD
 */
public record ShardSetup(Topology topology, int device, long seed, Supplier<Backing> backing, Counters counters) {
    public ShardLayout layout() {
        return topology.shards().get(device);
    }

    int maxIds() {
        return topology.format().maxIds();
    }

    long maxBags() {
        return (long) topology.format().maxExamples() * layout().features().size();
    }
}
