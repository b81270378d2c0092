package dev.sparrow.model.internal.export;

import dev.sparrow.device.internal.memory.Memory;

/** The entries of one table in one mapped file, which are known by their addresses. Thread-safe. */
public final class PackedTable {
    public static final long ABSENT = 0;

    private final TableLayout layout;
    private final long entries;
    private final long directory;
    private final long entryBytes;
    private final int keyBytes;
    private final int spanShift;

    PackedTable(TableLayout layout, long file) {
        this.layout = layout;
        entries = file + layout.offset();
        directory = file + layout.directory();
        entryBytes = layout.entryBytes();
        keyBytes = layout.keyBytes();
        spanShift = layout.spanShift();
    }

    public long entries() {
        return layout.entries();
    }

    public int entryBytes() {
        return (int) entryBytes;
    }

    /** The address of the entry at this place in the order of rows. */
    public long entry(long index) {
        return entries + index * entryBytes;
    }

    public long indexOf(long entry) {
        return (entry - entries) / entryBytes;
    }

    public long rowOf(long entry) {
        return TableLayout.rowAt(entry, keyBytes);
    }

    /** Whether the entry says that its row is gone. */
    public boolean isDeletion(long entry) {
        return (TableLayout.keyAt(entry, keyBytes) & TableLayout.DELETED) != 0;
    }

    /** The row's entry, which may be a deletion, or {@link #ABSENT}. */
    public long entryOf(long row) {
        long slot = Memory.longAt(slotOf(row), 0);
        if ((spansOf(slot) & spanBit(row)) == 0) {
            return ABSENT;
        }
        long low = leastEntry(row, slot);
        long high = firstOf(Memory.longAt(slotOf(row), 1));
        for (long middle = low; low < high; middle = (low + high) >>> 1) {
            long entry = entry(middle);
            long key = rowOf(entry);
            if (key == row) {
                return entry;
            }
            low = key < row ? middle + 1 : low;
            high = key < row ? high : middle;
        }
        return ABSENT;
    }

    TableLayout layout() {
        return layout;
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

    /** The address of the row's slot in the directory. A caller reads it early, to have many cache misses under way. */
    long slotOf(long row) {
        return directory + (row >>> spanShift >>> TableLayout.SLOT_SHIFT) * Long.BYTES;
    }

    /** The address of the row's entry if it has one, unless an earlier span of the slot, or its own, has several. */
    long guess(long row, long slot) {
        return entry(leastEntry(row, slot));
    }

    /** 1 if the row's span has an entry, and else 0. */
    int spanCount(long row, long slot) {
        return (spansOf(slot) >>> (int) (row >>> spanShift)) & 1;
    }

    /** What {@link #guess} gives for a row after the last entry. */
    long end() {
        return directory;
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
