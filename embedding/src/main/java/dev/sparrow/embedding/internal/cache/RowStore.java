package dev.sparrow.embedding.internal.cache;

import java.util.List;

/**
 * Records by table and row, on SSD, for one shard. It is a working copy that starts empty. A table is known by its place
 * in the shard, a row is any number below 2^62, and a record's length is a multiple of four bytes. Records of each length
 * are dealt into stripes, which share nothing, so that they are read and written in parallel with no locks.
 *
 * <p>Snapshots cut time into periods, counted from 0, of which only the lowest 14 bits count. A snapshot has
 * the last record of each row that was written in its period. Caches may hand such records in late, until it is sealed.
 */
public interface RowStore {
    int ROW_BITS = 62;
    int TABLE_BITS = 18;

    /** The period of a record that is saved already, and belongs in no snapshot. */
    int SAVED = -1;

    /** For one thread at a time. A fault is an exception that names the folder; no call gives a wrong record. */
    interface Stripe {
        /**
         * Starts a read, which ends by the next {@link #write} or {@link #endBatch}. The int at {@code found} is then 1 if the
         * record has been copied to the address, and 0 if it was never written or has expired.
         */
        void read(int table, long row, long address, long found);

        /** The period is the current one, that of a snapshot that is not sealed yet, or {@link #SAVED}. */
        void write(int table, long row, long address, int period);

        /** Ends a batch of reads and writes, and returns how many of the reads found their record. */
        int endBatch();

        /** Starts the next period. The snapshot before has been closed. */
        void beginSnapshot();

        void sealSnapshot();
    }

    /** Any one thread may read it while the stripes go on. */
    interface Snapshot extends AutoCloseable {
        /** Asked once for each length. */
        Cursor list(int recordBytes);

        @Override
        void close();
    }

    /** Records in ascending order of table and row. */
    interface Cursor {
        int END = Integer.MAX_VALUE;

        /** The current record's table, or {@link #END} after the last. */
        int table();

        long row();

        /** Copies the current record to the address, and moves on. */
        void take(long address);
    }

    List<Stripe> stripes(int recordBytes);

    /**
     * Says that the table's records have an int at this offset, their stamp, which never falls from one write of a row to the
     * next. Call it before any stripe is used.
     */
    void stamp(int table, int offset);

    /**
     * From now on, the records of a stamped table whose stamp is below the horizon are neither read nor listed, and later
     * writes take their space. A horizon never falls. Any thread may call it at any time.
     */
    void expire(int table, int horizon);

    /** The one that all stripes have sealed. It leaves out what had expired when it began. */
    Snapshot snapshot();
}
