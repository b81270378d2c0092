package dev.sparrow.model.internal.export;

import dev.sparrow.engine.internal.hash.InitialValues;
import dev.sparrow.engine.internal.hash.Rows;
import dev.sparrow.engine.internal.memory.Memory;
import dev.sparrow.engine.internal.kernel.Quantizer;
import dev.sparrow.config.internal.TableSpec;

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

    /** The address at which the search for a row starts. A caller may read it early, to have many cache misses under way. */
    long near(long row) {
        return entries + firstOf(row >>> shift) * entryBytes;
    }

    /** Writes the id's vector: that of its row, or else the row's first values; in a collision-free table, or else zeros. */
    void read(long id, long home, long target) {
        long entry = table.isCollisionFree() ? entryOwnedBy(id, home) : entryOf(home);
        if (entry != ABSENT) {
            Quantizer.unpackRow(entry + weightsOffset, target, table.dim(), layout.bits());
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
        long high = firstOf((row >>> shift) + 1);
        while (low < high) {
            long middle = (low + high - 1) >>> 1;
            long entry = entries + middle * entryBytes;
            long key = TableLayout.keyAt(entry, keyBytes);
            if (key == row) {
                return entry;
            }
            if (key < row) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return ABSENT;
    }

    private long firstOf(long slot) {
        return Integer.toUnsignedLong(Memory.intAt(directory, slot));
    }
}
