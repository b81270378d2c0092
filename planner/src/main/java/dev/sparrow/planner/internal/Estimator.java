package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;

/**
 * The memory and time of a shard. Bytes follow what a shard allocates. Times are rough figures for a CPU core: they
 * only have to rank plans.
 */
record Estimator(Job job) {
    private static final int LINE_BYTES = 16;

    /** A directory that grows keeps lines free, and has room to double. Small ones are rounded up. */
    private static final int GROWING_LINE_BYTES = 32;

    private static final int GROWING_EXTRA_BYTES = 256;

    private static final int WAYS = 8;
    private static final int OWNER_BYTES = 16;

    /** For each 64 rows, the bits that say which a snapshot needs. */
    private static final double SNAPSHOT_BYTES = 8.125;

    /** For each id of a batch, the lists of the scratch pads and of the traffic between tiers, and those of the id maps. */
    private static final int TIER_LIST_BYTES = 188;

    private static final int ID_MAP_LIST_BYTES = 96;
    private static final int TRANSFER_LIST_BYTES = 48 << 10;
    private static final int TABLE_HEADER_BYTES = 128;

    private static final double NANOS_TO_DEDUPLICATE = 8;
    private static final double NANOS_PER_BAG = 3;
    private static final double NANOS_PER_FLOAT = 0.15;
    private static final double NANOS_PER_ROW = 25;
    private static final double NANOS_TO_MAP = 20;
    private static final double NANOS_IN_CACHE = 20;
    private static final double NANOS_PER_MISS = 4000;
    private static final double NANOS_PER_SENT_FLOAT = 0.5;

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
        double bags = (double) job.batchSize() * request.load().features();
        double sent = devices == 1 || replicated ? 0 : bags * shard.columns();
        double received = sent / job.batchSize() * Math.ceilDiv(job.batchSize(), devices) * 2 * Float.BYTES;
        double summed = replicated ? (double) Math.min(shard.rows(), job.maxIds()) * shard.columns() : 0;
        // A GPU has a batch's lists twice: on the host, and in its own memory. An option may go to any device.
        int copies = job.hasGpu() ? 2 : 1;
        double bytes = storedBytes(request.table(), shard)
                + copies * (TABLE_HEADER_BYTES + 2 * bags * Integer.BYTES)
                + (sent + 2 * summed) * Float.BYTES;
        double traffic = 2 * NANOS_PER_SENT_FLOAT * sent / devices;
        double nanos = workNanos(request, shard, replicated ? 1.0 / devices : 1)
                + traffic * (devices - 2)
                + 4 * NANOS_PER_SENT_FLOAT * summed;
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

    /** The rows of the whole table that one step uses. */
    double distinctRows(Request request) {
        return lawOf(request).distinctIn(job.batchSize() * request.load().idsPerExample());
    }

    private double workNanos(Request request, Plan.Placement shard, double pooledShare) {
        TableSpec table = request.table();
        double share = (double) shard.rows() / (double) table.rows();
        double allIds = job.batchSize() * request.load().idsPerExample();
        double ids = allIds * share;
        double bags = (double) job.batchSize() * request.load().features();
        double rows = distinctRows(request) * share;
        int recordBytes = table.format().withColumns(shard.columns()).recordBytes();
        double nanos = ids * (NANOS_TO_DEDUPLICATE + (table.isCollisionFree() ? NANOS_TO_MAP : 0))
                + pooledShare * (bags * NANOS_PER_BAG + (2 * ids + bags) * shard.columns() * NANOS_PER_FLOAT)
                + rows * (NANOS_PER_ROW + NANOS_PER_FLOAT * recordBytes / 2);
        if (shard.storage() == Storage.SSD) {
            double misses = Math.min(rows, ids * lawOf(request).beyond((double) shard.cacheRows() / share));
            nanos += rows * NANOS_IN_CACHE + misses * (NANOS_PER_MISS + recordBytes);
        }
        return nanos;
    }

    private static PowerLaw lawOf(Request request) {
        return new PowerLaw(
                Math.clamp(request.load().distinctIds(), 1, (double)
                        request.table().rows()),
                request.load().skew());
    }
}
