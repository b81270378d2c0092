package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;

/** Finds the distinct rows of a batch, and counts the uses of each in batch order. Tables may be done in parallel. */
final class Deduplicator {
    /**
     * What one prefetch at a time works in.
     *
     * @param earlierUses an int for each id: how often the batch has used its row before
     * @param useStarts an int for each entry: where its uses start
     */
    record Workspace(Buffer slots, Buffer earlierUses, Buffer useStarts) {
        static Workspace in(Buffer room, int maxIds) {
            long ints = (long) maxIds * Integer.BYTES;
            return new Workspace(
                    room.slice(2 * ints, ints * SLOTS_PER_ID), room.slice(0, ints), room.slice(ints, ints));
        }
    }

    /** A table's hash slots are a power of two, and always fewer than this many for each of its ids. */
    private static final int SLOTS_PER_ID = 8;

    /** With more, the slots do not stay in the processor's cache. */
    private static final int MANY_IDS = 16_384;

    private static final int IDS_AT_ONCE = 256;

    private final ShardLayout layout;
    private final Gradients gradients;
    private final int examples;
    private final JaggedBatch bags;
    private final RowList distinct;
    private final int zeroEntry;
    private final long entryOfId;
    private final long useEnds;
    private final long useStarts;
    private final long earlierUses;
    private final long allSlots;

    Deduplicator(ShardLayout layout, Gradients gradients, ResolvedBatch batch, int examples, Workspace workspace) {
        this.layout = layout;
        this.gradients = gradients;
        this.examples = examples;
        bags = batch.bags();
        distinct = batch.distinct();
        zeroEntry = batch.zeroEntry();
        entryOfId = batch.entryOfId().address();
        useEnds = batch.useEnds().address();
        useStarts = workspace.useStarts().address();
        earlierUses = workspace.earlierUses().address();
        allSlots = workspace.slots().address();
    }

    /** Gives each table as many entries as it has ids. Runs before any table does. */
    void partition() {
        int start = 0;
        for (int table = 0; table < layout.tables().size(); table++) {
            distinct.setRange(table, start, start);
            start += idsOf(table);
        }
    }

    /** The table's ids have been replaced with rows. With a min-count, {@code uses} gets an int for each entry: its uses in the whole batch. */
    void run(int table, Buffer uses) {
        int start = distinct.start(table);
        int ids = idsOf(table);
        int end = ids == 0 ? start : collectAll(table, ids);
        distinct.setCount(table, end - start);
        if (layout.tables().get(table).table().retention().minCount() > 1) {
            long skipped = (long) start * Integer.BYTES;
            Memory.copy(useEnds + skipped, uses.address() + skipped, (long) (end - start) * Integer.BYTES);
        }
        if (layout.tables().get(table).replicated()) {
            countOwnUses(table);
        }
        countsToEnds(start, end);
    }

    /** Returns the end of the table's entries. Many ids are seldom all distinct, so their slots start few and grow. */
    private int collectAll(int table, int ids) {
        int start = distinct.start(table);
        long slots = allSlots + (long) start * SLOTS_PER_ID * Integer.BYTES;
        int slotCount = Integer.highestOneBit(ids > MANY_IDS ? ids : 8 * ids - 1);
        Memory.clear(slots, (long) slotCount * Integer.BYTES);
        int end = start;
        for (int feature : layout.featuresOf(table)) {
            int last = bags.offset((feature + 1) * examples);
            for (int from = bags.offset(feature * examples); from < last; from += IDS_AT_ONCE) {
                int to = Math.min(last, from + IDS_AT_ONCE);
                if (end - start > slotCount / 2) {
                    slotCount *= 4;
                    refill(slots, slotCount, start, end);
                }
                if (ids > MANY_IDS) {
                    touchSlots(from, to, slots, slotCount - 1);
                }
                end = collect(from, to, slots, slotCount - 1, end);
            }
        }
        return end;
    }

    private void refill(long slots, int slotCount, int fromEntry, int toEntry) {
        Memory.clear(slots, (long) slotCount * Integer.BYTES);
        for (int entry = fromEntry; entry < toEntry; entry++) {
            int slot = hash(distinct.row(entry)) & (slotCount - 1);
            while (Memory.intAt(slots, slot) != 0) {
                slot = (slot + 1) & (slotCount - 1);
            }
            Memory.setInt(slots, slot, entry + 1);
        }
    }

    private int idsOf(int table) {
        return bags.idsOf(layout.featuresOf(table), examples);
    }

    /**
     * A slot holds its entry plus one. The uses of each entry are counted in {@code useEnds}. Whether a row is new cannot be
     * predicted, so no branch asks: each row is first written to the free entry, which an empty slot then stands for.
     */
    private int collect(int from, int to, long slots, int mask, int firstFree) {
        long rowOfId = bags.ids().address();
        long rows = distinct.rows().address();
        int free = firstFree;
        for (int id = from; id < to; id++) {
            long row = Memory.longAt(rowOfId, id);
            if (row == ResolvedBatch.NO_ROW) {
                Memory.setInt(entryOfId, id, zeroEntry);
                continue;
            }
            Memory.setLong(rows, free, row);
            Memory.setInt(useEnds, free, 0);
            int slot = hash(row) - 1;
            int entry;
            int empty;
            do {
                slot = (slot + 1) & mask;
                entry = Memory.intAt(slots, slot) - 1;
                empty = entry >> 31;
                entry += (free + 1) & empty;
            } while (Memory.longAt(rows, entry) != row);
            Memory.setInt(slots, slot, entry + 1);
            countUse(id, entry);
            Memory.setInt(entryOfId, id, entry);
            free -= empty;
        }
        return free;
    }

    /** So tight a loop has many cache misses under way at once. Its store keeps the JIT from dropping it. */
    private void touchSlots(int from, int to, long slots, int mask) {
        long rowOfId = bags.ids().address();
        int seen = 0;
        for (int id = from; id < to; id++) {
            seen |= Memory.intAt(slots, hash(Memory.longAt(rowOfId, id)) & mask);
        }
        Memory.setInt(entryOfId, from, seen);
    }

    private static int hash(long row) {
        return (int) ((row * 0x9e3779b97f4a7c15L) >>> 33);
    }

    /** A replica sums the gradients of its own share alone. */
    private void countOwnUses(int table) {
        Memory.clear(
                useEnds + (long) distinct.start(table) * Integer.BYTES, (long) distinct.count(table) * Integer.BYTES);
        for (int feature : layout.featuresOf(table)) {
            int to = bags.offset(feature * examples + gradients.ownTo(examples));
            for (int id = bags.offset(feature * examples + gradients.ownFrom(examples)); id < to; id++) {
                int entry = Memory.intAt(entryOfId, id);
                if (entry != zeroEntry) {
                    countUse(id, entry);
                }
            }
        }
    }

    private void countsToEnds(int from, int to) {
        int end = from;
        for (int entry = from; entry < to; entry++) {
            Memory.setInt(useStarts, entry, end);
            end += Memory.intAt(useEnds, entry);
            Memory.setInt(useEnds, entry, end);
        }
    }

    private void countUse(int id, int entry) {
        int earlier = Memory.intAt(useEnds, entry);
        Memory.setInt(useEnds, entry, earlier + 1);
        Memory.setInt(earlierUses, id, earlier);
    }
}
