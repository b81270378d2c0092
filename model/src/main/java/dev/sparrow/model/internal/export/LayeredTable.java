package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.kernel.Dequantizer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.List;

/** Looks ids up in one table of an export and its deltas. The newest entry of a row counts. Thread-safe. */
final class LayeredTable {
    private final TableSpec table;
    private final InitialValues initial;
    private final PackedTable base;

    /** The oldest first, and none that is empty. */
    private final PackedTable[] deltas;

    private final long baseEnd;
    private final int bits;
    private final int keyBytes;
    private final int weightsOffset;

    LayeredTable(List<PackedTable> layers, long seed) {
        base = layers.getFirst();
        deltas = layers.stream().skip(1).filter(delta -> delta.entries() > 0).toArray(PackedTable[]::new);
        table = base.layout().table();
        initial = InitialValues.of(seed, table);
        baseEnd = base.end();
        bits = base.layout().bits();
        keyBytes = base.layout().keyBytes();
        weightsOffset = base.layout().weightsOffset();
    }

    PackedTable base() {
        return base;
    }

    int depth() {
        return deltas.length + 1;
    }

    /** The newest is 0. */
    PackedTable layer(int age) {
        return age == deltas.length ? base : deltas[deltas.length - 1 - age];
    }

    /** It takes a pass over the deltas. */
    long countRows() {
        long count = base.entries();
        for (int delta = 0; delta < deltas.length; delta++) {
            for (long index = 0; index < deltas[delta].entries(); index++) {
                long entry = deltas[delta].entry(index);
                count += deltas[delta].isDeletion(entry) ? 0 : 1;
                count -= entryOf(deltas[delta].rowOf(entry), delta) == PackedTable.ABSENT ? 0 : 1;
            }
        }
        return count;
    }

    long homeOf(long id) {
        return Rows.home(table, id);
    }

    /** As {@link #find}, but quick if the guess is right. Only for a table with no deltas. */
    long confirm(long id, long home, long guess) {
        boolean right = !table.isCollisionFree() && guess != baseEnd && TableLayout.keyAt(guess, keyBytes) == home;
        return right ? guess + weightsOffset : find(id, home);
    }

    /** As {@link #find}, given the newest entry of the id's home. */
    long weightsFrom(long id, long home, long entry) {
        if (table.isCollisionFree() && Memory.longAt(entry + keyBytes, 0) != id) {
            return find(id, home);
        }
        return base.isDeletion(entry) ? PackedTable.ABSENT : entry + weightsOffset;
    }

    /** The address of the id's packed weights, or {@link PackedTable#ABSENT}. */
    long find(long id, long home) {
        long entry = table.isCollisionFree() ? entryOwnedBy(id, home) : entryOf(home, deltas.length);
        return entry == PackedTable.ABSENT ? PackedTable.ABSENT : entry + weightsOffset;
    }

    /** Unpacks what was found. For nothing, that is the row's first values or, in a collision-free or exact table, zeros. */
    void read(long weights, long home, long target) {
        if (weights != PackedTable.ABSENT) {
            Dequantizer.unpackRow(weights, target, table.dim(), bits);
        } else if (table.isCollisionFree() || table.isExact()) {
            Memory.clear(target, (long) table.dim() * Float.BYTES);
        } else {
            initial.fill(home, 0, table.dim(), target);
        }
    }

    private long entryOwnedBy(long id, long home) {
        long row = home;
        for (int probe = Rows.probes(table); probe > 0; probe--, row = Rows.after(row, table.bucketRows())) {
            long entry = entryOf(row, deltas.length);
            if (entry == PackedTable.ABSENT || Memory.longAt(entry + keyBytes, 0) == id) {
                return entry;
            }
        }
        return PackedTable.ABSENT;
    }

    /** In the base and so many of the deltas. */
    private long entryOf(long row, int deltaCount) {
        for (int delta = deltaCount - 1; delta >= 0; delta--) {
            long entry = deltas[delta].entryOf(row);
            if (entry != PackedTable.ABSENT) {
                return deltas[delta].isDeletion(entry) ? PackedTable.ABSENT : entry;
            }
        }
        return base.entryOf(row);
    }
}
