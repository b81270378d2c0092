package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;

/**
 * The memory and time of a shard. Bytes follow what a shard allocates. Times are those of one core at the recorded
 * costs. They leave out L2 and direct I/O, which each node may set for itself.
 */
record Estimator(Job job, Links links) {
    private static final int LINE_BYTES = 16;

    /** A directory that grows keeps lines free, and has room to double. Small ones are rounded up. */
    private static final int GROWING_LINE_BYTES = 32;

    private static final int GROWING_EXTRA_BYTES = 256;

    private static final int CACHE_HEADER_BYTES = 128;

    /** For each feature of a cached table. */
    private static final int LOOKAHEAD_BYTES = 40;

    private static final int WAYS = 8;
    private static final int OWNER_BYTES = 16;

    /** For each 64 rows, the bits that say which a snapshot needs. */
    private static final double SNAPSHOT_BYTES = 8.125;

    /** For each id of a batch, the lists of the scratch pads and of the traffic between tiers, and those of the id maps. */
    private static final int TIER_LIST_BYTES = 180;

    private static final int ID_MAP_LIST_BYTES = 96;
    private static final int TRANSFER_LIST_BYTES = 48 << 10;
    private static final int TABLE_HEADER_BYTES = 128;

    Estimator(Job job) {
        this(job, Links.forSearch(job.devices()));
    }

    /**
     * What a shard adds to its own device, and to every device, since each receives what the shard pools for it.
     * Bytes are doubles, because a table may be too large for a long.
     */
    record Estimate(double bytes, long nanos, double bytesEverywhere, long nanosEverywhere) {}

    Estimate of(Request request, Plan.Placement shard, boolean replicated) {
        if (shard.isEmpty()) {
            return new Estimate(0, 0, 0, 0);
        }
        int devices = job.devices().size();
        var work = new ShardWork(useOf(request), shard, replicated, devices, job.maxIds());
        double sent = work.sentFloats();
        double received = sent / job.batchSize() * Math.ceilDiv(job.batchSize(), devices) * 2 * Float.BYTES;

        // A GPU has a batch's lists twice: on the host, and in its own memory. An option may go to any device.
        int copies = job.hasGpu() ? 2 : 1;
        double bytes = storedBytes(request.table(), shard)
                + (shard.storage() == Storage.SSD
                        ? CACHE_HEADER_BYTES + request.load().features() * LOOKAHEAD_BYTES
                        : 0)
                + copies * (TABLE_HEADER_BYTES + 2 * work.bags() * Integer.BYTES)
                + (sent + 2 * work.summedFloats()) * Float.BYTES;
        double traffic = links.atAnyDevice(work.bytesPerPeer()).nanos();
        double nanos = work.onDevice(0, false)
                        .add(links.atDevice(shard.device(), work.bytesPerPeer()), devices - 1)
                        .nanosOn(isGpu(shard.device()))
                - traffic;
        return new Estimate(bytes - received, Math.round(nanos), received, Math.round(traffic));
    }

    static double storedBytes(TableSpec table, Plan.Placement shard) {
        double recordBytes = table.format().withColumns(shard.columns()).recordBytes();
        double owners =
                table.isCollisionFree() ? (double) shard.rows() * (OWNER_BYTES + SNAPSHOT_BYTES / Long.SIZE) : 0;
        return owners
                + (table.isExact() ? GROWING_EXTRA_BYTES : 0)
                + (shard.storage() == Storage.SSD
                        ? (double) (Math.ceilDiv(shard.cacheRows(), WAYS) * WAYS) * (recordBytes + lineBytes(table))
                        : (double) shard.rows() * recordBytes
                                + (double) table.placeBytes(shard.rows())
                                + (double) Math.ceilDiv(shard.rows(), Long.SIZE)
                                        * (2 * Long.BYTES + 1.0 / Byte.SIZE + SNAPSHOT_BYTES));
    }

    static int lineBytes(TableSpec table) {
        return table.isExact() ? GROWING_LINE_BYTES : LINE_BYTES;
    }

    /** What a device takes once it has any table on SSD: the store's memory, two pads, and room for evicted rows. */
    double tierBytes(int device, int largestRecord) {
        return (double) job.store().memoryOn(job.devices().get(device))
                + TRANSFER_LIST_BYTES
                + job.maxIds() * (TIER_LIST_BYTES + 3.0 * largestRecord);
    }

    /** What a device takes once it has any collision-free table. */
    double idMapBytes() {
        return (double) job.maxIds() * ID_MAP_LIST_BYTES;
    }

    boolean isGpu(int device) {
        return job.devices().get(device).isGpu();
    }

    /** Devices with equal keys take equally long for a shard. */
    record CostKey(double farShare, boolean gpu) {}

    CostKey costKey(int device) {
        return new CostKey(links.farShare(device), isGpu(device));
    }

    RowUse useOf(Request request) {
        return new RowUse(request.table(), request.load(), job.batchSize());
    }
}
