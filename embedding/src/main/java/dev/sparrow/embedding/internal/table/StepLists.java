package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.List;

/** The buffers that an {@link Op.Resolve} fills for one step. */
record StepLists(ResolvedBatch batch, MirroredRows distinct, MirroredRows unwritten, RowList unmarked, Buffer uses) {
    static StepLists allocate(Device device, ShardSetup setup, Buffer zeros, Buffer pieceSums) {
        List<TableSlice> slices = setup.layout().tables();
        int maxIds = setup.maxIds();
        var batch = ResolvedBatch.allocate(device::allocate, slices.size(), setup.maxBags(), maxIds, zeros, pieceSums);
        RowList distinct = batch.distinct();
        boolean countsUses =
                slices.stream().anyMatch(slice -> slice.table().retention().minCount() > 1);
        return new StepLists(
                batch,
                MirroredRows.of(distinct, device),
                MirroredRows.of(RowList.allocate(device::allocate, slices.size(), maxIds), device),
                new RowList(
                        distinct.starts(),
                        device.allocate(distinct.counts().bytes()),
                        device.allocate(distinct.rows().bytes()),
                        device.allocate(0)),
                device.allocate(countsUses ? (long) maxIds * Integer.BYTES : 0));
    }

    /** After a snapshot, which forgets the changes, none of the step's rows is marked. */
    List<Op> unmarkAll() {
        return List.of(
                new Op.Copy(batch.distinct().counts(), unmarked.counts()),
                new Op.Copy(batch.distinct().rows(), unmarked.rows()));
    }
}
