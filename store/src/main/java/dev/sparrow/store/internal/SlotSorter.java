package dev.sparrow.store.internal;

import java.util.List;
import dev.sparrow.engine.internal.cache.RowStore;
import java.util.Arrays;
import java.util.OptionalInt;
import dev.sparrow.config.BadInputException;
import java.util.ArrayList;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.Comparator;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.count.Counters;
import java.util.Queue;
import java.util.PriorityQueue;

/** Puts slots in order of key, in fixed memory: it writes sorted runs to a file, and merges them as they are read. */
final class SlotSorter implements RowStore.Cursor {
    /** Sorting takes 20 bytes of the heap for each. */
    private static final int MOST_RUN_SLOTS = 1 << 19;

    private static final int OUTPUT_BYTES = 64 << 10;

    /** A sorted stretch of the file, and the window of the workspace through which it is read. */
    private final class Run {
        long position;
        final long end;
        int window;
        int windowBytes;
        int at;
        int filled;
        long key;

        Run(long position, long end) {
            this.position = position;
            this.end = end;
        }

        boolean next() {
            at += slotBytes;
            if (at >= filled) {
                filled = (int) Math.min(windowBytes, end - position);
                if (filled == 0) {
                    return false;
                }
                file.read(position, window, filled);
                position += filled;
                at = 0;
            }
            if (!space.isSound(window + at, slotBytes, position - filled + at)) {
                throw file.damaged("the checksum of a sorted row does not match");
            }
            key = Slot.key(space.address(window + at));
            return true;
        }
    }

    private final Workspace space;
    private final StoreFile file;
    private final int slotBytes;
    private final int outputSlots;
    private final int output;
    private final int capacity;
    private final int held;
    private final List<Run> runs = new ArrayList<>();
    private final Queue<Run> heads = new PriorityQueue<>(Comparator.comparingLong(run -> run.key));
    private int count;
    private long written;

    SlotSorter(StoreFolder folder, int recordBytes, Buffer memory, Counters counters) {
        space = new Workspace(memory);
        file = new StoreFile(folder, "sort", space, OptionalInt.empty(), counters);
        slotBytes = Slot.HEADER_BYTES + recordBytes;
        outputSlots = Math.max(1, OUTPUT_BYTES / slotBytes);
        output = space.take(outputSlots * slotBytes);
        capacity = space.freePages() * Workspace.PAGE / slotBytes;
        held = space.take(capacity * slotBytes);
    }

    static long leastMemory(int recordBytes) {
        return 2L * OUTPUT_BYTES + 2L * (Slot.HEADER_BYTES + recordBytes) + 2L * Workspace.PAGE;
    }

    void add(long slot) {
        if (count == Math.min(capacity, MOST_RUN_SLOTS)) {
            writeRun();
        }
        Memory.copy(slot, heldSlot(count++), slotBytes);
    }

    /** Call it after the last slot, and before the cursor's methods. */
    void finish() {
        writeRun();
        if (runs.size() > capacity) {
            throw new BadInputException("The row store has too many rows to sort in its memory. Raise store.memory.");
        }
        int windowBytes = Math.min(capacity / runs.size(), 16 * outputSlots) * slotBytes;
        for (int index = 0; index < runs.size(); index++) {
            Run run = runs.get(index);
            run.window = held + index * windowBytes;
            run.windowBytes = windowBytes;
            if (run.next()) {
                heads.add(run);
            }
        }
    }

    @Override
    public long key() {
        return heads.isEmpty() ? Long.MAX_VALUE : heads.element().key;
    }

    @Override
    public void take(long address) {
        Run run = heads.remove();
        Memory.copy(space.address(run.window + run.at + Slot.HEADER_BYTES), address, slotBytes - Slot.HEADER_BYTES);
        if (run.next()) {
            heads.add(run);
        }
    }

    void reset() {
        file.empty();
        runs.clear();
        heads.clear();
        count = 0;
        written = 0;
    }

    private void writeRun() {
        long start = written;
        int[] order = order();
        for (int first = 0; first < count; first += outputSlots) {
            int slots = Math.min(outputSlots, count - first);
            for (int i = 0; i < slots; i++) {
                Memory.copy(heldSlot(order[first + i]), space.address(output + i * slotBytes), slotBytes);
                space.seal(output + i * slotBytes, slotBytes, written + (long) i * slotBytes);
            }
            file.write(written, output, slots * slotBytes);
            written += (long) slots * slotBytes;
        }
        runs.add(new Run(start, written));
        count = 0;
    }

    /** Keys are distinct, so each has one place among the sorted ones. */
    private int[] order() {
        long[] keys = new long[count];
        Arrays.setAll(keys, index -> Slot.key(heldSlot(index)));
        long[] sorted = keys.clone();
        Arrays.sort(sorted);
        int[] order = new int[count];
        for (int index = 0; index < count; index++) {
            order[Arrays.binarySearch(sorted, keys[index])] = index;
        }
        return order;
    }

    private long heldSlot(int index) {
        return space.address(held + index * slotBytes);
    }
}
