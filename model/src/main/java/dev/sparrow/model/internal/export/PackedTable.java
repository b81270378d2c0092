package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.engine.internal.hash.InitialValues;
import dev.sparrow.engine.internal.hash.Rows;
import dev.sparrow.engine.internal.kernel.Dequantizer;
import dev.sparrow.engine.internal.memory.Memory;

/** Looks rows up in one table of a mapped export. Thread-safe. */
final class PackedTable {
    static final long ABSENT = 0;

    /** Slots with up to this many entries are searched with no branch to mispredict. */
    private static final int FEW = 4;

    private final TableSpec table;
    private final TableLayout layout;
    private final InitialValues initial;
    private final long entries;
    private final long directory;
    private final long entryBytes;
    private final int keyBytes;
    private final int weightsOffset;
    private final int shift;

    PackedTable(TableLayout layout, long file, long seed) {
        this.layout = layout;
        table = layout.table();
        initial = InitialValues.of(seed, table);
        entries = file + layout.offset();
        directory = file + layout.directory();
        entryBytes = layout.entryBytes();
        keyBytes = layout.keyBytes();
        weightsOffset = layout.weightsOffset();
        shift = layout.shift();
    }

    long entries() {
        return layout.entries();
    }

    /** Lookups follow the directory unchecked, so it is checked once. */
    boolean hasSoundDirectory() {
        boolean sound = firstOf(layout.slots()) == layout.entries();
        for (long slot = layout.slots(); slot > 0; slot--) {
            sound &= firstOf(slot - 1) <= firstOf(slot);
        }
        return sound;
    }

    long homeOf(long id) {
        return Rows.home(table, id);
    }

    /** The address of the row's slot in the directory. A caller reads it early, to have many cache misses under way. */
    long slotOf(long row) {
        return directory + (row >>> shift) * Integer.BYTES;
    }

    /** The address of an entry that a slot names, likewise. */
    long entry(int number) {
        return entries + Integer.toUnsignedLong(number) * entryBytes;
    }

    /** The address of the id's entry, for {@link #read}. */
    long find(long id, long home) {
        return table.isCollisionFree() ? entryOwnedBy(id, home) : entryOf(home);
    }

    /** Writes the vector of an entry. With none, that is the row's first values or, in a collision-free table, zeros. */
    void read(long entry, long home, long target) {
        if (entry != ABSENT) {
            Dequantizer.unpackRow(entry + weightsOffset, target, table.dim(), layout.bits());
        } else if (table.isCollisionFree()) {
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
        long low = firstOf(row >>> shift);
        long count = firstOf((row >>> shift) + 1) - low;
        if (count == 0) {
            return ABSENT;
        }
        while (count > FEW) {
            low = narrow(low, count >>> 1, row);
            count -= count >>> 1;
        }
        low = narrow(low, count >>> 1, row);
        low = narrow(low, (count - (count >>> 1)) >>> 1, row);
        return keyOf(low) == row ? entries + low * entryBytes : ABSENT;
    }

    /** Moves on by {@code half} unless the entry there is past the row. */
    private long narrow(long low, long half, long row) {
        return low + (half & ~((row - keyOf(low + half)) >> 63));
    }

    private long keyOf(long entry) {
        return TableLayout.keyAt(entries + entry * entryBytes, keyBytes);
    }

    private long firstOf(long slot) {
        return Integer.toUnsignedLong(Memory.intAt(directory, slot));
    }
}
