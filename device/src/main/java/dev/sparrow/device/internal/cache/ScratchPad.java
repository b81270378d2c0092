package dev.sparrow.device.internal.cache;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import java.util.function.LongFunction;

/**
 * SP(i): host memory with a slot for every row of step i that missed L1. A row that got a line only passes through its
 * slot. One that got none is a resident, and stays until the next step takes it over or it is written back.
 *
 * @param distinct the rows of the step
 * @param residentEntries an int for each resident: its place among those
 * @param residentStates an int for each resident: its flags
 * @param stateOfEntry a long for each of the step's rows: the address of the flags of its line or slot
 */
public record ScratchPad(
        RowList distinct,
        Buffer slots,
        RowList residents,
        Buffer residentEntries,
        Buffer residentStates,
        Buffer stateOfEntry) {
    /** A resident's flag, beside {@link CacheDirectory#DIRTY}: the next step has it now. */
    public static final int GONE = 2;

    public static ScratchPad allocate(
            LongFunction<Buffer> onDevice,
            LongFunction<Buffer> onHost,
            RowList distinct,
            int tables,
            long maxIds,
            int largestRecord) {
        return new ScratchPad(
                distinct,
                onHost.apply(maxIds * largestRecord),
                RowList.allocate(onHost, tables, maxIds),
                onDevice.apply(maxIds * Integer.BYTES),
                onHost.apply(maxIds * Integer.BYTES),
                onDevice.apply(maxIds * Long.BYTES));
    }

    public void setResident(int resident, long row, long slot, int entry) {
        residents.set(resident, row, slot);
        Memory.setInt(residentEntries.address(), resident, entry);
        Memory.setInt(residentStates.address(), resident, 0);
    }

    public int entryOf(int resident) {
        return Memory.intAt(residentEntries.address(), resident);
    }

    /** The address of the int that holds the resident's flags. */
    public long residentState(int resident) {
        return residentStates.address() + (long) resident * Integer.BYTES;
    }

    public long stateOf(int entry) {
        return Memory.longAt(stateOfEntry.address(), entry);
    }

    /** Says where one of the step's rows lies, and where its flags do. */
    public void place(int entry, long record, long state) {
        distinct.setAddress(entry, record);
        Memory.setLong(stateOfEntry.address(), entry, state);
    }

    /** For the host: lists the residents that are newer than the tier below and have not moved on, and takes them as clean. */
    public void listDirty(int table, RowList dirty) {
        int next = residents.start(table);
        for (int resident = residents.start(table); resident < residents.end(table); resident++) {
            if (Memory.intAt(residentStates.address(), resident) == CacheDirectory.DIRTY) {
                dirty.set(next++, residents.row(resident), residents.address(resident));
                Memory.setInt(residentStates.address(), resident, 0);
            }
        }
        dirty.setRange(table, residents.start(table), next);
    }
}
