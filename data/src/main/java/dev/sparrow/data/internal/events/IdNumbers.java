package dev.sparrow.data.internal.events;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;

/** Numbers ids in the order in which they first come, and keeps the text of each. For one thread. */
final class IdNumbers {
    private static final int FIRST_SLOTS = 1 << 12;

    private final TemporaryMemory memory;
    private final GrowingArray textEnds;
    private final GrowingArray text;

    /** Each slot is a pair: a hash, and its number from 1. */
    private Buffer slots;

    private long slotCount = FIRST_SLOTS;
    private int size;

    IdNumbers(TemporaryMemory memory) {
        this.memory = memory;
        textEnds = new GrowingArray(memory);
        text = new GrowingArray(memory);
        slots = memory.longs(2 * slotCount);
    }

    /** Whether the cell names nobody. It throws {@link BadRowException} for a list. */
    static boolean isMissing(CellBlock block, Cells cells, int row, String column) {
        if (cells.kind(row) == Cells.LIST) {
            throw new BadRowException(
                    block.place(row, column) + Wording.quote(cells.string(row)) + " is a list, but has to be one id.");
        }
        return cells.isText(row) && CellText.isMissingId(cells.text(), cells.from(row), cells.to(row));
    }

    int size() {
        return size;
    }

    int numberOf(Cells cells, int row) {
        long hash = cells.id(row);
        long slot = slotOf(hash);
        if (PairSort.second(slots.address(), slot) != 0) {
            return (int) PairSort.second(slots.address(), slot) - 1;
        }
        PairSort.set(slots.address(), slot, hash, ++size);
        text.add(cells.utf8(row));
        textEnds.addLong(text.bytes());
        if (size > slotCount / 3 * 2) {
            grow();
        }
        return size - 1;
    }

    /** No id may be added after this. */
    Vocabulary finish() {
        long pairs = slots.address();
        long kept = 0;
        for (long slot = 0; slot < slotCount; slot++) {
            if (PairSort.second(pairs, slot) != 0) {
                PairSort.set(pairs, kept++, PairSort.first(pairs, slot), PairSort.second(pairs, slot) - 1);
            }
        }
        PairSort.sort(pairs, 0, size);
        return new Vocabulary(slots.slice(0, 2L * size * Long.BYTES), textEnds.contents(), text.contents());
    }

    private long slotOf(long hash) {
        long slot = hash & (slotCount - 1);
        while (PairSort.second(slots.address(), slot) != 0 && PairSort.first(slots.address(), slot) != hash) {
            slot = (slot + 1) & (slotCount - 1);
        }
        return slot;
    }

    private void grow() {
        long old = slots.address();
        long oldCount = slotCount;
        slotCount *= 2;
        slots = memory.longs(2 * slotCount);
        for (long slot = 0; slot < oldCount; slot++) {
            if (PairSort.second(old, slot) != 0) {
                PairSort.set(
                        slots.address(),
                        slotOf(PairSort.first(old, slot)),
                        PairSort.first(old, slot),
                        PairSort.second(old, slot));
            }
        }
    }
}
