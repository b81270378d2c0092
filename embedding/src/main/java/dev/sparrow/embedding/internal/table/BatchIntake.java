package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Brings a batch's ids to a device: its lists go up once, as they are, and are combined there. Only for collision-free tables do ids
 * come back, since their maps are on the host. It serves one P at a time.
 */
final class BatchIntake {
    /** What a device with memory of its own needs: the lists there, and on the host what the id maps work on. */
    private record Copies(InputLists lists, JaggedBatch bags, Buffer entryOfId) {}

    private final ShardLayout layout;
    private final IdMaps ids;
    private final Optional<Copies> copies;

    BatchIntake(Device device, ShardSetup setup, IdMaps ids) {
        this.ids = ids;
        layout = setup.layout();
        copies = device.sharesHostMemory() ? Optional.empty() : Optional.of(allocate(device, setup));
    }

    /** Leaves the batch ready for an {@link Op.Resolve}. */
    List<Op> combine(long step, long turn, InputLists lists, int examples, ResolvedBatch batch) {
        List<Op> ops = new ArrayList<>();
        copies.ifPresent(own -> ops.add(new Op.CopyLists(lists, own.lists())));
        JaggedBatch bags = batch.bags();
        ops.add(new Op.Combine(
                copies.map(Copies::lists).orElse(lists),
                examples * layout.features().size(),
                bags));
        List<Integer> mapped = ids.tables();
        if (!mapped.isEmpty()) {
            JaggedBatch onHost = copies.map(Copies::bags).orElse(bags);
            ops.addAll(copy(bags.ids(), onHost.ids()));
            ops.addAll(copy(bags.offsets(), onHost.offsets()));
            ops.add(new Op.Host(
                    "map ids",
                    mapped.size(),
                    part -> ids.map(step, turn, mapped.get(part), onHost, entriesOnHost(batch), examples)));
            ops.addAll(copy(onHost.ids(), bags.ids()));
        }
        return ops;
    }

    /** Once the host has the addresses of the step's rows, gives those to the rows that the maps evicted. */
    List<Op> resolveEvicted(long step, ResolvedBatch batch, RowList distinct) {
        List<Op> ops = new ArrayList<>();
        if (!ids.tables().isEmpty()) {
            ops.addAll(copy(batch.entryOfId(), entriesOnHost(batch)));
            ops.add(new Op.Host("resolve evicted", () -> ids.resolveEvicted(step, distinct, entriesOnHost(batch))));
        }
        return ops;
    }

    private Buffer entriesOnHost(ResolvedBatch batch) {
        return copies.map(Copies::entryOfId).orElse(batch.entryOfId());
    }

    private static List<Op> copy(Buffer from, Buffer to) {
        return from.equals(to) ? List.of() : List.of(new Op.Copy(from, to));
    }

    private static Copies allocate(Device device, ShardSetup setup) {
        BatchFormat format = setup.topology().format();
        Buffer none = device.allocateHost(0);
        return new Copies(
                new InputLists(device.allocate(format.maxBytes() - format.listsOffset())),
                new JaggedBatch(
                        device.allocateHost((long) setup.maxIds() * Long.BYTES),
                        device.allocateHost((setup.maxBags() + 1) * Integer.BYTES),
                        none,
                        none),
                device.allocateHost((long) setup.maxIds() * Integer.BYTES));
    }
}
