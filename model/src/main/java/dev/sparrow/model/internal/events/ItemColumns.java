package dev.sparrow.model.internal.events;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.EncodedRows;

/**
 * What a catalogue says of each item, as some bags of weighted ids.
 *
 * @param rows for each item, an int: its row of the catalogue from 1, or 0 if it has none
 * @param bagEnds for each row and each of its bags, a long: where the bag's ids end
 */
public record ItemColumns(Buffer rows, Buffer bagEnds, Buffer ids, Buffer weights) {
    public boolean describes(int item) {
        return bagEnds.bytes() > 0 && Memory.intAt(rows.address(), item) > 0;
    }

    /** Adds the item's bags, of which each row has so many. */
    void addTo(EncodedRows target, int item, int bags) {
        boolean described = describes(item);
        long first = described ? (Memory.intAt(rows.address(), item) - 1L) * bags : 0;
        long id = first == 0 ? 0 : Memory.longAt(bagEnds.address(), first - 1);
        for (long bag = first; bag < first + bags; bag++) {
            for (long end = described ? Memory.longAt(bagEnds.address(), bag) : 0; id < end; id++) {
                target.addId(Memory.longAt(ids.address(), id));
                target.weighLastId(Memory.floatAt(weights.address(), id));
            }
            target.endBag();
        }
    }
}
