package dev.sparrow.store.internal;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.memory.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stripe's records, in the order of their writing. Nothing in it is ever changed, and a slot's number is never used again,
 * though its place in the file is. For one thread at a time, but for {@link #scan} and {@link #unpin}.
 */
final class Log {
    static final long NO_SLOT = 0;

    /** Takes the slots of one chunk, which lie in the workspace from this offset on. */
    interface ChunkVisitor {
        void visit(long firstSlot, int offset, int count);
    }

    private final StoreFile file;
    private final StripeLayout layout;
    private final Lifetimes lifetimes;
    private final Workspace space;
    private final int buffer;
    private final int slotBytes;

    /** Ascending. The last one is being filled. */
    private final List<Extent> extents = new ArrayList<>();

    private final BitSet placesTaken = new BitSet();

    /** Those that have been dropped, but that a snapshot may still read. */
    private final List<Extent> dropped = new ArrayList<>();

    private volatile boolean pinned;

    /** The slots from here up to {@link #end} are in the buffer. */
    private long buffered;

    private long end;
    private int period;
    private long periodStart;

    Log(StoreFile file, StripeLayout layout, Lifetimes lifetimes, Workspace space) {
        this.file = file;
        this.layout = layout;
        this.lifetimes = lifetimes;
        this.space = space;
        buffer = space.take(layout.chunkBytes());
        slotBytes = layout.slotBytes();
        end = layout.extentSlots();
        buffered = end;
    }

    StoreFile file() {
        return file;
    }

    /** The number of the next slot. */
    long end() {
        return end;
    }

    List<Extent> extents() {
        return Collections.unmodifiableList(extents);
    }

    /** Returns the number of its slot. */
    long append(int itsPeriod, int table, long row, long record) {
        int offset = nextOffset();
        Slot.fill(space.address(offset), itsPeriod, table, row, record, layout.recordBytes());
        return added(offset);
    }

    /** Appends the slot that has this number, and lies at this address, once more. */
    long copy(long number, long slot) {
        int offset = nextOffset();
        Memory.copy(slot, space.address(offset), slotBytes);
        if (number < periodStart || !Slot.isOf(slot, period)) {
            // Periods wrap around, so an old one could pass for that of a later snapshot.
            Slot.setPeriod(space.address(offset), period - 2);
        }
        return added(offset);
    }

    int period() {
        return period;
    }

    /** Ends the period, and returns its first slot. */
    long nextPeriod() {
        long start = periodStart;
        period++;
        periodStart = end;
        return start;
    }

    /** Notes that a later slot has taken this one's row. */
    void supersede(int table, long slot) {
        Extent extent = extentOf(slot);
        if (extent != null) {
            extent.superseded(lifetimes.classOf(table));
        }
    }

    boolean holds(long slot) {
        return extentOf(slot) != null;
    }

    /** Returns the offset in the workspace at which a slot that the log holds lies once the queue has run. */
    int request(long slot, ReadQueue queue) {
        return slot >= buffered
                ? buffer + (int) (slot - buffered) * slotBytes
                : queue.add(file, layout.position(requireNonNull(extentOf(slot)), slot), slotBytes);
    }

    /** The checksum covers the slot's number, so a record at another's place fails it like a zeroed one. */
    void verify(Workspace where, int offset, long slot) {
        if (!where.isSound(offset, slotBytes, file.identity(slot))) {
            throw file.damaged("the checksum of a row does not match");
        }
    }

    /** Reads and checks the slots of an extent that are in the file and in this range, by way of room for a chunk. */
    void scan(Extent extent, long from, long to, Workspace where, int room, ChunkVisitor visitor) {
        long last = Math.min(to, extent.firstSlot() + layout.extentSlots());
        for (long slot = Math.max(from, extent.firstSlot()); slot < last; ) {
            int before = (int) (slot % layout.chunkSlots());
            int count = (int) Math.min(layout.chunkSlots() - before, last - slot);
            file.read(layout.position(extent, slot - before), where, room, (before + count) * slotBytes);
            int first = room + before * slotBytes;
            for (int index = 0; index < count; index++) {
                verify(where, first + index * slotBytes, slot + index);
            }
            visitor.visit(slot, first, count);
            slot += count;
        }
    }

    /** Brings the file up to date. */
    void flush() {
        if (end > buffered) {
            file.write(layout.position(extents.getLast(), buffered), space, buffer, (int) (end - buffered) * slotBytes);
        }
    }

    /** Until {@link #unpin}, all that is in the file stays there. */
    void pin() {
        freePlaces();
        pinned = true;
    }

    /** All that it has had since {@link #pin}, ascending. */
    List<Extent> pinnedExtents() {
        return Stream.concat(extents.stream(), dropped.stream())
                .sorted(Comparator.comparingLong(Extent::firstSlot))
                .toList();
    }

    void unpin() {
        pinned = false;
    }

    void drop(Extent extent) {
        extents.remove(indexOf(extent.firstSlot()));
        dropped.add(extent);
        freePlaces();
    }

    private void freePlaces() {
        if (!pinned && !dropped.isEmpty()) {
            dropped.forEach(extent -> placesTaken.clear(extent.place()));
            dropped.clear();
            file.truncate(placesTaken.length() * layout.extentBytes());
        }
    }

    private int nextOffset() {
        if (end == buffered && end % layout.extentSlots() == 0) {
            if (end + layout.extentSlots() > IndexEntry.MOST_SLOTS) {
                throw new BadInputException(
                        "The row store has taken all the writes that it can number. Go on with --resume.");
            }
            freePlaces();
            int place = placesTaken.nextClearBit(0);
            placesTaken.set(place);
            extents.add(new Extent(end, place, lifetimes.classes()));
        }
        return buffer + (int) (end - buffered) * slotBytes;
    }

    private long added(int offset) {
        long slot = end++;
        long address = space.address(offset);
        space.seal(offset, slotBytes, file.identity(slot));
        extents.getLast().added(lifetimes.classOf(Slot.table(address)), lifetimes.stampOf(address));
        if (end - buffered == layout.chunkSlots()) {
            flush();
            buffered = end;
        }
        return slot;
    }

    private @Nullable Extent extentOf(long slot) {
        int index = indexOf(slot);
        return index < 0 ? null : extents.get(index);
    }

    /** The search starts where the extent is if no later one has been dropped. */
    private int indexOf(long slot) {
        int high = extents.size() - 1;
        int size = layout.extentSlots();
        if (high < 0) {
            return -1;
        }
        int low = (int) Math.max(0, high - (extents.get(high).firstSlot() + size - 1 - slot) / size);
        for (int probe = low; low <= high; probe = (low + high) >>> 1) {
            long first = extents.get(probe).firstSlot();
            if (slot < first) {
                high = probe - 1;
            } else if (slot >= first + size) {
                low = probe + 1;
            } else {
                return probe;
            }
        }
        return -1;
    }
}
