package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.table.RowTransfer;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.saved.Segments;
import dev.sparrow.store.internal.RowSpool;
import dev.sparrow.store.internal.ScratchFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows that had changed on one device at a save. It is taken between two steps, and any one thread may write it while later ones run. */
final class ShardSnapshot {
    /** Where the segments go. */
    record Target(Segments folder, String run, long step) {}

    /** The host memory of a device's snapshots. */
    record Room(Buffer aside, Buffer owners) {}

    private static final long SORTING_BYTES = 32 << 20;

    private final ActorRuntime actors;
    private final int device;
    private final List<TableSlice> slices;
    private final boolean withReplicas;
    private final RowSpool aside;
    private final RowSpool owners;

    ShardSnapshot(
            ActorRuntime actors,
            int device,
            ShardLayout layout,
            boolean withReplicas,
            Room room,
            ScratchFiles scratch) {
        this.actors = actors;
        this.device = device;
        this.withReplicas = withReplicas;
        slices = layout.tables();
        aside = new RowSpool(scratch, room.aside());
        owners = new RowSpool(scratch, room.owners());
        actors.move(device, new RowTransfer.TakeSnapshot(aside, owners, withReplicas));
    }

    /**
     * Up to three segments, with no row in common: the rows in memory that were read in order, those that steps came to first, and those
     * on SSD. There is a block for each place in a {@link TransferRing}.
     */
    List<Segment> write(Target target, List<RowBlock> blocks) {
        List<Segment> segments = new ArrayList<>();
        if (!slices.stream().allMatch(TableSlice::isCached)) {
            var reads =
                    new TransferRing(place -> actors.moveBehindSteps(device, new RowTransfer.Read(blocks.get(place))));
            write(target, () -> blocks.get(reads.next())).ifPresent(segments::add);
            reads.finish();
            try (var memory = new HostAllocator(Long.MAX_VALUE)) {
                Map<Integer, RowStore.Cursor> sorted = aside.sorted(memory::allocate, SORTING_BYTES);
                write(target, listing(false, sorted::get, blocks.getFirst())).ifPresent(segments::add);
            }
        }
        if (slices.stream().anyMatch(TableSlice::isCached)) {
            try (RowStore.Snapshot stored = drain()) {
                Map<Integer, RowStore.Cursor> cursors = new HashMap<>();
                write(target, listing(true, size -> cursors.computeIfAbsent(size, stored::list), blocks.getFirst()))
                        .ifPresent(segments::add);
            }
        }
        return segments;
    }

    /** Leaves out the tables that the first process saves. */
    private Supplier<RowBlock> listing(boolean cached, IntFunction<RowStore.@Nullable Cursor> cursors, RowBlock block) {
        return new Supplier<>() {
            private int table;

            @Override
            public RowBlock get() {
                for (; table < slices.size(); table++) {
                    TableSlice slice = slices.get(table);
                    block.reset(slice);
                    RowStore.Cursor cursor = slice.isCached() == cached && (withReplicas || !slice.replicated())
                            ? cursors.apply(slice.recordBytes())
                            : null;
                    while (cursor != null && cursor.table() <= table && !block.isFull()) {
                        cursor.take(block.record(cursor.table() == table ? block.add(cursor.row()) : 0));
                    }
                    if (block.count() > 0) {
                        break;
                    }
                }
                return block;
            }
        };
    }

    private RowStore.Snapshot drain() {
        var stored = new CompletableFuture<RowStore.Snapshot>();
        var drains = new TransferRing(_ -> actors.moveBehindSteps(device, new RowTransfer.Drain(stored)));
        while (!stored.isDone()) {
            drains.next();
        }
        drains.finish();
        return stored.resultNow();
    }

    /** The blocks end with an empty one. */
    private Optional<Segment> write(Target target, Supplier<RowBlock> blocks) {
        RowBlock first = blocks.get();
        if (first.count() == 0) {
            return Optional.empty();
        }
        RowStore.Cursor known = owners.replay();
        return Optional.of(target.folder().write(target.run(), target.step(), segment -> {
            for (RowBlock block = first; block.count() > 0; block = blocks.get()) {
                if (block.slice().table().isCollisionFree()) {
                    fillOwners(block, known);
                }
                block.keepAlive(target.step(), true);
                segment.writeRows(block);
            }
        }));
    }

    /** The cursor has those of the other segments' rows too. */
    private void fillOwners(RowBlock block, RowStore.Cursor known) {
        int table = slices.indexOf(block.slice());
        for (int index = 0; index < block.count(); ) {
            if (known.table() > table) {
                throw new IllegalStateException("Row " + block.row(index) + " has changed, but has no owner.");
            }
            boolean matches = known.table() == table && known.row() == block.row(index);
            known.take(block.owner(index));
            index += matches ? 1 : 0;
        }
    }
}
