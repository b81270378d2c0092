package dev.sparrow.engine.internal.table;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.batch.JaggedBatch;
import dev.sparrow.engine.internal.batch.ResolvedBatch;
import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.hash.Hashes;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;

/** Finds the distinct rows of a batch and, for each, its uses in batch order. Tables may be done in parallel. */
final class Deduplicator {
    /** A table's hash slots are a power of two, and at least four times its ids, so fewer than eight times. */
    static final int SLOTS_PER_ID = 8;

    private final ShardLayout layout;
    private final int examples;
    private final JaggedBatch bags;
    private final RowList distinct;
    private final long entryOfId;
    private final long useEnds;
    private final long uses;
    private final long allSlots;

    Deduplicator(ShardLayout layout, ResolvedBatch batch, int examples, Buffer slots) {
        this.layout = layout;
        this.examples = examples;
        bags = batch.bags();
        distinct = batch.distinct();
        entryOfId = batch.entryOfId().address();
        useEnds = batch.useEnds().address();
        uses = batch.uses().address();
        allSlots = slots.address();
    }

    /** Gives each table as many entries as it has ids. Runs before any table does. */
    void partition() {
        int start = 0;
        for (int table = 0; table < layout.tables().size(); table++) {
            distinct.setStart(table, start);
            start += idsOf(table);
        }
    }

    void run(int table) {
        int start = distinct.start(table);
        int ids = idsOf(table);
        int end = start;
        if (ids > 0) {
            int slotCount = Integer.highestOneBit(4 * ids - 1) << 1;
            long slots = allSlots + (long) start * SLOTS_PER_ID * Integer.BYTES;
            Memory.clear(slots, (long) slotCount * Integer.BYTES);
            for (int feature : layout.featuresOf(table)) {
                mapIds(layout.tables().get(table).table(), feature);
                end = collect(feature, slots, slotCount - 1, end);
            }
        }
        distinct.setCount(table, end - start);
        countsToStarts(start, end);
        for (int feature : layout.featuresOf(table)) {
            listUses(feature);
        }
    }

    private int idsOf(int table) {
        int ids = 0;
        for (int feature : layout.featuresOf(table)) {
            ids += bags.offset((feature + 1) * examples) - bags.offset(feature * examples);
        }
        return ids;
    }

    /** Replaces the feature's ids with their rows. */
    private void mapIds(TableSpec table, int feature) {
        long ids = bags.ids().address();
        int to = bags.offset((feature + 1) * examples);
        for (int id = bags.offset(feature * examples); id < to; id++) {
            Memory.setLong(ids, id, rowOf(table, Memory.longAt(ids, id)));
        }
    }

    /** A slot holds its entry plus one. The uses of each entry are counted in {@code useEnds}. */
    private int collect(int feature, long slots, int mask, int firstFree) {
        long rowOfId = bags.ids().address();
        long rows = distinct.rows().address();
        int free = firstFree;
        int to = bags.offset((feature + 1) * examples);
        for (int id = bags.offset(feature * examples); id < to; id++) {
            long row = Memory.longAt(rowOfId, id);
            int slot = (int) ((row * 0x9e3779b97f4a7c15L) >>> 33) & mask;
            int entry;
            while ((entry = Memory.intAt(slots, slot) - 1) >= 0 && Memory.longAt(rows, entry) != row) {
                slot = (slot + 1) & mask;
            }
            if (entry < 0) {
                entry = free++;
                Memory.setInt(slots, slot, free);
                Memory.setLong(rows, entry, row);
                Memory.setInt(useEnds, entry, 1);
            } else {
                Memory.setInt(useEnds, entry, Memory.intAt(useEnds, entry) + 1);
            }
            Memory.setInt(entryOfId, id, entry);
        }
        return free;
    }

    private static long rowOf(TableSpec table, long id) {
        if (table.ids() == IdMapping.HASH) {
            return Hashes.rowOf(id, table.rows());
        }
        if (id < 0 || id >= table.rows()) {
            throw new BadInputException("Id " + id + " is outside the identity table " + Wording.quote(table.name())
                    + ", which has " + Wording.count(table.rows()) + " rows.");
        }
        return id;
    }

    private void countsToStarts(int from, int to) {
        int start = from;
        for (int entry = from; entry < to; entry++) {
            int count = Memory.intAt(useEnds, entry);
            Memory.setInt(useEnds, entry, start);
            start += count;
        }
    }

    /** Moves each entry's start on to its end. */
    private void listUses(int feature) {
        boolean mean = layout.features().get(feature).pooling() == Pooling.MEAN;
        boolean weighted = bags.hasWeights();
        int column = layout.firstColumn(feature);
        int from = bags.offset(feature * examples);
        for (int example = 0; example < examples; example++) {
            int to = bags.offset(feature * examples + example + 1);
            float scale = mean && to - from > 1 ? 1f / (to - from) : 1;
            for (int id = from; id < to; id++) {
                addUse(
                        id,
                        example,
                        column,
                        weighted ? scale * Memory.floatAt(bags.weights().address(), id) : scale);
            }
            from = to;
        }
    }

    private void addUse(int id, int example, int column, float factor) {
        int entry = Memory.intAt(entryOfId, id);
        int use = Memory.intAt(useEnds, entry);
        Memory.setInt(useEnds, entry, use + 1);
        long at = (long) use * ResolvedBatch.USE_WORDS;
        Memory.setInt(uses, at, example);
        Memory.setInt(uses, at + 1, column);
        Memory.setFloat(uses, at + 2, factor);
    }
}
