package dev.sparrow.device.internal.kernel;

import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;

/** Finds a row among one table's residents in a scratch pad. */
final class Residents {
    static final int NONE = -1;

    /** Slots are ints. They are a power of two, and at least twice the residents, so fewer than four times. */
    private static final int SLOTS_PER_RESIDENT = 4;

    private final RowList residents;
    private final long slots;
    private final int mask;

    Residents(ScratchPad pad, int table, long hashSlots) {
        residents = pad.residents();
        int count = residents.count(table);
        slots = hashSlots + (long) residents.start(table) * SLOTS_PER_RESIDENT * Integer.BYTES;
        mask = count == 0 ? NONE : (Integer.highestOneBit(2 * count - 1) << 1) - 1;
        Memory.clear(slots, (mask + 1L) * Integer.BYTES);
        for (int resident = residents.start(table); resident < residents.end(table); resident++) {
            Memory.setInt(slots, slotOf(residents.row(resident)), resident + 1);
        }
    }

    /** The row's number as a resident, or {@link #NONE}. */
    int find(long row) {
        return mask == NONE ? NONE : Memory.intAt(slots, slotOf(row)) - 1;
    }

    private int slotOf(long row) {
        int slot = (int) Hashes.at(row, 3) & mask;
        while (Memory.intAt(slots, slot) != 0 && residents.row(Memory.intAt(slots, slot) - 1) != row) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
