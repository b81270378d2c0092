package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.sparse.RowList;
import java.util.Collection;
import java.util.List;

/** A list of rows on a device, and the host's copy of it. On a device that shares the host's memory they are one, and nothing is copied. */
record MirroredRows(RowList onDevice, RowList onHost) {
    static MirroredRows of(RowList rows, Device device) {
        return new MirroredRows(
                rows,
                device.sharesHostMemory()
                        ? rows
                        : RowList.allocate(
                                device::allocateHost,
                                (int) (rows.counts().bytes() / Integer.BYTES),
                                rows.rows().bytes() / Long.BYTES));
    }

    List<Op> download(Collection<Integer> tables) {
        return copy(onDevice, onHost, tables);
    }

    List<Op> upload(Collection<Integer> tables) {
        return copy(onHost, onDevice, tables);
    }

    private static List<Op> copy(RowList from, RowList to, Collection<Integer> tables) {
        return from.equals(to) || tables.isEmpty()
                ? List.of()
                : List.of(new Op.CopyEntries(from, to, List.copyOf(tables)));
    }
}
