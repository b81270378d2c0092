package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.kernel.Dequantizer;
import dev.sparrow.device.internal.memory.Memory;

/** Looks rows up in one table of a mapped export. Thread-safe. */
final class PackedTable {
    static final long ABSENT = 0;

    private final TableSpec table;
    private final TableLayout layout;
    private final InitialValues initial;
    private final long entries;
    private final long directory;
    private final long entryBytes;
    private final int keyBytes;
    private final int weightsOffset;
    private final int spanShift;

    PackedTable(TableLayout layout, long file, long seed) {
        this.layout = layout;
        table = layout.table();
        initial = InitialValues.of(seed, table);
        entries = file + layout.offset();
        directory = file + layout.directory();
        entryBytes = layout.entryBytes();
        keyBytes = layout.keyBytes();
        weightsOffset = layout.weightsOffset();
        spanShift = layout.spanShift();
    }

    long entries() {
        return layout.entries();
    }

    /** Lookups follow the directory unchecked, so it is checked once. */
    boolean hasSoundDirectory() {
        boolean sound = Memory.longAt(directory, layout.slots()) == layout.entries();
        for (long index = layout.slots(); index > 0; index--) {
            long slot = Memory.longAt(directory, index - 1);
            sound &= firstOf(slot) + Integer.bitCount(spansOf(slot)) <= firstOf(Memory.longAt(directory, index));
        }
        return sound;
    }

    long homeOf(long id) {
        return Rows.home(table, id);
    }

    /** The address of the row's slot in the directory. A caller reads it early, to have many cache misses under way. */
    long slotOf(long row) {
        return directory + (row >>> spanShift >>> TableLayout.SLOT_SHIFT) * Long.BYTES;
    }

    /** The address of the row's entry if it has one, unless an earlier span of the slot, or its own, has several. */
    long guess(long row, long slot) {
        return entries + leastEntry(row, slot) * entryBytes;
    }

    /** As {@link #find}, but quick if the guess is right. */
    long confirm(long id, long home, long guess) {
        boolean right = !table.isCollisionFree() && guess < directory && TableLayout.keyAt(guess, keyBytes) == home;
        return right ? guess + weightsOffset : find(id, home);
    }

    /** The address of the id's packed weights, or {@link #ABSENT}. */
    long find(long id, long home) {
        long entry = table.isCollisionFree() ? entryOwnedBy(id, home) : entryOf(home);
        return entry == ABSENT ? ABSENT : entry + weightsOffset;
    }

    /** Unpacks what was found. For nothing, that is the row's first values or, in a collision-free or exact table, zeros. */
    void read(long weights, long home, long target) {
        if (weights != ABSENT) {
            Dequantizer.unpackRow(weights, target, table.dim(), layout.bits());
        } else if (table.isCollisionFree() || table.isExact()) {
            Memory.clear(target, (long) table.dim() * Float.BYTES);
        } else {
            initial.fill(home, 0, table.dim(), target);
        }
    }

    private long entryOwnedBy(long id, long home) {
        long row = home;
        for (int probe = Rows.probes(table); probe > 0; probe--, row = Rows.after(row, table.bucketRows())) {
            long entry = entryOf(row);
            if (entry == ABSENT || Memory.longAt(entry + keyBytes, 0) == id) {
                return entry;
            }
        }
        return ABSENT;
    }

    private long entryOf(long row) {
        long slot = Memory.longAt(slotOf(row), 0);
        if ((spansOf(slot) & spanBit(row)) == 0) {
            return ABSENT;
        }
        long low = leastEntry(row, slot);
        long high = firstOf(Memory.longAt(slotOf(row), 1));
        for (long middle = low; low < high; middle = (low + high) >>> 1) {
            long entry = entries + middle * entryBytes;
            long key = TableLayout.keyAt(entry, keyBytes);
            if (key == row) {
                return entry;
            }
            low = key < row ? middle + 1 : low;
            high = key < row ? high : middle;
        }
        return ABSENT;
    }

    private long leastEntry(long row, long slot) {
        return firstOf(slot) + Integer.bitCount(spansOf(slot) & (spanBit(row) - 1));
    }

    private int spanBit(long row) {
        return 1 << (int) (row >>> spanShift);
    }

    private static long firstOf(long slot) {
        return slot & 0xffffffffL;
    }

    private static int spansOf(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }
}
