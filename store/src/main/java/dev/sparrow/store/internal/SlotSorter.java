package dev.sparrow.store.internal;

import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts slots in order of table and row, in fixed memory, and keeps the last of each row. What does not fit goes to a file as sorted
 * runs, which are merged as they are read.
 */
final class SlotSorter implements RowStore.Cursor, AutoCloseable {
    /** Sorting takes 24 bytes of the heap for each. */
    private static final int MOST_RUN_SLOTS = 1 << 19;

    private static final int OUTPUT_BYTES = 64 << 10;

    /** Runs that would each be read in smaller pieces are first merged into longer ones. */
    private static final int LEAST_WINDOW_SLOTS = 16;

    /** Slots in order. Of two runs that are at the same row, the newer comes first. */
    private abstract static class Run {
        int age;
        long slot;
        int table;
        long row;

        /** The address of its next slot, or 0. */
        abstract long following();

        boolean next() {
            slot = following();
            if (slot != 0) {
                table = Slot.table(slot);
                row = Slot.row(slot);
            }
            return slot != 0;
        }

        int compareTo(Run other) {
            if (table != other.table) {
                return Integer.compare(table, other.table);
            }
            return row != other.row ? Long.compare(row, other.row) : Integer.compare(other.age, age);
        }
    }

    /** The slots in memory. */
    private final class HeldRun extends Run {
        private final int[] order = SlotOrder.of(heldSlot(0), slotBytes, count);
        private int taken;

        @Override
        long following() {
            while (taken < order.length) {
                long found = heldSlot(order[taken++]);
                if (taken == order.length || !isSameRow(found, heldSlot(order[taken]))) {
                    return found;
                }
            }
            return 0;
        }

        private static boolean isSameRow(long one, long other) {
            return Slot.row(one) == Slot.row(other) && Slot.table(one) == Slot.table(other);
        }
    }

    /** A stretch of the file, and the window of the workspace through which it is read. */
    private final class WrittenRun extends Run {
        private final long end;
        private long position;
        private int window;
        private int windowBytes;
        private int at;
        private int filled;

        WrittenRun(long position, long end) {
            this.position = position;
            this.end = end;
        }

        @Override
        long following() {
            at += slotBytes;
            if (at >= filled) {
                filled = (int) Math.min(windowBytes, end - position);
                if (filled == 0) {
                    return 0;
                }
                file().read(position, space, window, filled);
                position += filled;
                at = 0;
            }
            if (!space.isSound(window + at, slotBytes, file().identity(position - filled + at))) {
                throw file().damaged("the checksum of a sorted row does not match");
            }
            return space.address(window + at);
        }
    }

    private final Workspace space;
    private final Supplier<StoreFile> newFile;
    private final int slotBytes;
    private final int outputSlots;
    private final int output;
    private final int capacity;
    private final int held;
    private final List<WrittenRun> runs = new ArrayList<>();
    private final Queue<Run> heads = new PriorityQueue<>(Run::compareTo);
    private @Nullable StoreFile file;
    private int count;
    private int emitted;
    private long written;

    /** Takes all that is left of the workspace. */
    SlotSorter(Supplier<StoreFile> newFile, int recordBytes, Workspace space) {
        this.newFile = newFile;
        this.space = space;
        slotBytes = Slot.HEADER_BYTES + recordBytes;
        outputSlots = Math.max(1, OUTPUT_BYTES / slotBytes);
        output = space.take(outputSlots * slotBytes);
        capacity = space.free() / slotBytes;
        held = space.take(capacity * slotBytes);
    }

    static long leastMemory(int recordBytes, int page) {
        return 2L * OUTPUT_BYTES + 3L * (Slot.HEADER_BYTES + recordBytes) + 3L * page;
    }

    /** The address of the next slot, for the caller to fill. */
    long add() {
        if (count == Math.min(capacity, MOST_RUN_SLOTS)) {
            writeHeld();
        }
        return heldSlot(count++);
    }

    /** Call it after the last slot, and before the cursor's methods. */
    void finish() {
        if (runs.isEmpty()) {
            start(new HeldRun());
            return;
        }
        writeHeld();
        int width = Math.max(2, capacity / LEAST_WINDOW_SLOTS);
        while (runs.size() > width) {
            List<WrittenRun> shorter = List.copyOf(runs);
            runs.clear();
            for (int first = 0; first < shorter.size(); first += width) {
                open(shorter.subList(first, Math.min(shorter.size(), first + width)));
                writeHeads();
            }
        }
        open(runs);
    }

    @Override
    public int table() {
        return heads.isEmpty() ? END : heads.element().table;
    }

    @Override
    public long row() {
        return heads.element().row;
    }

    @Override
    public void take(long address) {
        Memory.copy(Slot.record(heads.element().slot), address, slotBytes - Slot.HEADER_BYTES);
        moveOn();
    }

    @Override
    public void close() {
        if (file != null) {
            file.delete();
        }
    }

    private void open(List<WrittenRun> merged) {
        int windowBytes = Math.min(capacity / merged.size(), 16 * outputSlots) * slotBytes;
        for (int index = 0; index < merged.size(); index++) {
            WrittenRun run = merged.get(index);
            run.age = index;
            run.window = held + index * windowBytes;
            run.windowBytes = windowBytes;
            start(run);
        }
    }

    private void start(Run run) {
        if (run.next()) {
            heads.add(run);
        }
    }

    /** Past the current row, in every run that has it. */
    private void moveOn() {
        int table = table();
        long row = row();
        do {
            start(heads.remove());
        } while (table() == table && row() == row);
    }

    private void writeHeld() {
        start(new HeldRun());
        writeHeads();
        count = 0;
    }

    private void writeHeads() {
        long start = written;
        for (; !heads.isEmpty(); moveOn()) {
            if (emitted == outputSlots * slotBytes) {
                writeOutput();
            }
            Memory.copy(heads.element().slot, space.address(output + emitted), slotBytes);
            space.seal(output + emitted, slotBytes, file().identity(written + emitted));
            emitted += slotBytes;
        }
        writeOutput();
        runs.add(new WrittenRun(start, written));
    }

    private void writeOutput() {
        file().write(written, space, output, emitted);
        written += emitted;
        emitted = 0;
    }

    private StoreFile file() {
        if (file == null) {
            file = newFile.get();
        }
        return file;
    }

    private long heldSlot(int index) {
        return space.address(held + index * slotBytes);
    }
}
