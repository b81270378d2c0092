package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.cache.Tiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;

/** The operations of each {@link RowTransfer}, and what those add to later steps. All are for the prefetch stream. */
public final class RowTransfers {
    private final ShardLayout layout;
    private final Map<Integer, TableMemory> inMemory;
    private final Optional<Tiers> tiers;
    private final IdMaps ids;
    private final LongFunction<StepLists> listsOf;
    private final Staging staging;
    private final MemorySnapshot snapshot;

    /** A caller's block may lie in any host memory. Where kernels cannot reach that, rows pass through the staging block. */
    private final boolean reachesCallers;

    private Optional<SourcedRows> sourced = Optional.empty();

    /** {@code listsOf} gives those of a step. */
    RowTransfers(
            Device device,
            ShardSetup setup,
            Map<Integer, TableMemory> inMemory,
            Optional<Tiers> tiers,
            IdMaps ids,
            LongFunction<StepLists> listsOf) {
        layout = setup.layout();
        this.inMemory = inMemory;
        this.tiers = tiers;
        this.ids = ids;
        this.listsOf = listsOf;
        staging = new Staging(device, layout, setup.maxIds());
        snapshot = new MemorySnapshot(device, layout, inMemory, staging);
        reachesCallers = device.sharesHostMemory();
    }

    /** {@code prefetched} are the steps that have had their P and not their F, oldest first. */
    public List<Op> opsOf(RowTransfer transfer, List<Long> prefetched) {
        return switch (transfer) {
            case RowTransfer.TakeSnapshot take -> takeSnapshot(take, prefetched);
            case RowTransfer.Read(RowBlock block) -> read(block);
            case RowTransfer.Drain(CompletableFuture<RowStore.Snapshot> stored) ->
                tiers.orElseThrow().drain(staging.moves(), staging.block().room(), stored::complete);
            case RowTransfer.Write(int table, RowBlock block, boolean saved) -> {
                if (!prefetched.isEmpty()) {
                    throw new IllegalStateException("Rows cannot be written while a step is prefetched.");
                }
                yield write(table, block, saved);
            }
            case RowTransfer.ReadFrom from -> {
                sourced = Optional.of(new SourcedRows(layout, inMemory, staging, from));
                yield List.of(new Op.Host("set source", () -> ids.readFrom(from)));
            }
        };
    }

    /** For the end of a P, once the unwritten rows have their first values. */
    List<Op> afterResolving(StepLists step, boolean learns) {
        return learns
                ? snapshot.protect(step.distinct())
                : sourced.map(rows -> rows.fetch(step.unwritten())).orElse(List.of());
    }

    private List<Op> takeSnapshot(RowTransfer.TakeSnapshot take, List<Long> prefetched) {
        List<Op> ops = new ArrayList<>(snapshot.take(
                take.aside(),
                take.withReplicas(),
                prefetched.stream().map(listsOf::apply).toList()));
        tiers.ifPresent(cached -> ops.addAll(cached.beginSnapshot(prefetched)));
        ops.add(new Op.Host("copy owners", () -> {
            prefetched.reversed().forEach(ids::swap);
            ids.takeChangedOwners(staging.block(), take.owners());
            prefetched.forEach(ids::swap);
        }));
        return ops;
    }

    private List<Op> read(RowBlock block) {
        List<Op> ops = new ArrayList<>(snapshot.read(reachesCallers ? block : staging.block()));
        if (!reachesCallers) {
            ops.add(new Op.Host("unstage rows", () -> block.copyFrom(staging.block())));
        }
        return ops;
    }

    private List<Op> write(int table, RowBlock given, boolean saved) {
        RowBlock block = reachesCallers ? given : staging.block();
        Op list = new Op.Host("list rows", () -> {
            if (!reachesCallers) {
                block.copyFrom(given);
            }
            list(table, block, saved);
        });
        List<Op> ops = new ArrayList<>(List.of(list));
        RowList listed = staging.moves().from();
        ops.addAll(
                inMemory.containsKey(table)
                        ? List.of(staging.move(), new Op.MarkRows(inMemory, listed, !saved))
                        : tiers.orElseThrow().write(table, block, listed, saved));
        return ops;
    }

    private void list(int table, RowBlock block, boolean saved) {
        TableMemory memory = inMemory.get(table);
        TableSlice slice = layout.tables().get(table);
        staging.moves().from().clear();
        for (int i = 0; i < block.count(); i++) {
            long row = block.row(i);
            Objects.checkIndex(row - slice.rowOffset(), slice.rows());
            staging.moves().set(i, row, block.record(i), memory == null ? 0 : memory.addressOf(row));
        }
        staging.moves().from().setRange(table, 0, block.count());
        ids.writeOwners(table, block);
        if (!saved) {
            ids.markChanged(table, block.rows().address(), 0, block.count());
        }
    }
}
