package dev.sparrow.planner.internal;

import dev.sparrow.config.internal.Storage;
import dev.sparrow.config.internal.TableSpec;

/** What one shard does in a step. */
record ShardWork(RowUse use, Plan.Placement shard, boolean replicated, int devices, int maxIds) {
    /** All but its traffic with other devices. L2 has room for so many more of its rows. */
    Tally onDevice(double l2Rows, boolean directIo) {
        TableSpec table = use.table();
        double ids = use.ids() * use.idShareOf(rowShare());
        double rows = use.rows() * rowShare();
        // A replica finds and updates every row of the batch, but pools only its share of the examples.
        double pooled = (2 * ids + bags()) * shard.columns() / (replicated ? devices : 1);
        Tally work = new Tally()
                .add(Work.SHARD, 1)
                .add(Work.ROUTED_ID, shard.rows() < table.rows() ? use.ids() : 0)
                .add(Work.ID, ids)
                .add(Work.MAPPED_ID, table.isCollisionFree() ? ids : 0)
                .add(Work.POOLED_FLOAT, pooled)
                .add(Work.ROW, rows)
                .add(Work.ROW_BYTE, rows * recordBytes())
                .add(Work.NEW_WEIGHT, use.newRows() * rowShare() * shard.columns());
        if (shard.storage() == Storage.SSD) {
            double evictions = use.evictions(cacheOfTable(0)) * rowShare();
            double writes = Math.min(evictions, use.evictions(cacheOfTable(l2Rows)) * rowShare());
            double reads = Math.max(0, use.misses(cacheOfTable(l2Rows)) - use.newRows()) * rowShare();
            work.add(Work.CACHED_ROW, rows)
                    .add(Work.EVICTION, evictions)
                    .add(Work.STORE_WRITE, writes)
                    .add(Work.STORE_READ, reads)
                    .add(Work.DIRECT_READ, directIo ? reads : 0)
                    .add(Work.MOVED_BYTE, (evictions + writes + reads) * recordBytes());
        }
        return work;
    }

    /** The bytes of the records that leave its L1 in a step. */
    double evictedBytes() {
        return shard.storage() == Storage.SSD ? use.evictions(cacheOfTable(0)) * rowShare() * recordBytes() : 0;
    }

    /** The floats that it pools for the whole batch, of which each device gets its share. */
    double sentFloats() {
        return devices == 1 || replicated ? 0 : bags() * shard.columns();
    }

    /** The floats of a replica's gradient, which is summed over the devices. */
    double summedFloats() {
        return replicated ? (double) Math.min(shard.rows(), maxIds) * shard.columns() : 0;
    }

    /** The bytes that pass between its device and one other, both ways. A replica counts those that it sends. */
    double bytesPerPeer() {
        return 2 * (sentFloats() + summedFloats()) * Float.BYTES / devices;
    }

    double bags() {
        return (double) use.batchSize() * use.load().features();
    }

    int recordBytes() {
        return use.table().format().withColumns(shard.columns()).recordBytes();
    }

    private double rowShare() {
        return (double) shard.rows() / (double) use.table().rows();
    }

    /** The cache that would serve the whole table as well as this shard's serves it. */
    private double cacheOfTable(double moreRows) {
        return ((double) shard.cacheRows() + moreRows) / rowShare();
    }
}
