package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSource;
import dev.sparrow.embedding.internal.table.RowTransfer;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.saved.Segments;
import dev.sparrow.model.internal.saved.WantedRows;
import dev.sparrow.runtime.internal.shard.LocalShards;
import dev.sparrow.store.internal.RowSpool;
import dev.sparrow.store.internal.ScratchFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Moves the rows of this process's shards to and from files, a block at a time. */
public final class TableRows implements AutoCloseable {
    /** A slice, with its device and its place there. */
    private record Holder(int device, int place, TableSlice slice) {}

    private final ActorRuntime actors;
    private final List<ShardLayout> shards;
    /** The first process saves what all of them hold. */
    private final boolean first;

    private final Map<Integer, List<Holder>> holdersByTable = new HashMap<>();
    private final RowBlock block;
    private final List<RowBlock> ring;
    private final List<ShardSnapshot.Room> rooms;
    private Optional<PendingSave> last = Optional.empty();
    private final WantedRows wanted;

    public TableRows(LocalShards live, LongFunction<Buffer> memory) {
        actors = live.actors();
        shards = live.ownShards();
        first = live.spread().node() == 0;
        block = new RowBlock(memory);
        ring = IntStream.range(0, TransferRing.SIZE)
                .mapToObj(_ -> new RowBlock(memory))
                .toList();
        rooms = shards.stream()
                .map(_ -> new ShardSnapshot.Room(
                        memory.apply(RowSpool.BUFFER_BYTES), memory.apply(RowSpool.BUFFER_BYTES)))
                .toList();
        wanted = live.spread().nodes() == 1
                ? WantedRows.ALL
                : WantedRows.of(shards.stream()
                        .flatMap(shard -> shard.tables().stream())
                        .toList());
        for (int device = 0; device < shards.size(); device++) {
            List<TableSlice> slices = shards.get(device).tables();
            for (int place = 0; place < slices.size(); place++) {
                holdersByTable
                        .computeIfAbsent(slices.get(place).index(), _ -> new ArrayList<>())
                        .add(new Holder(device, place, slices.get(place)));
            }
        }
    }

    /** What this process has to read of a saved model. */
    public WantedRows wanted() {
        return wanted;
    }

    /** {@code saved} rows do not count as changed. */
    public void load(SavedModel model, boolean saved) {
        while (model.nextRows()) {
            write(model.rows(), saved);
        }
    }

    void readFrom(RowSource source, Set<Integer> tables) {
        for (int device = 0; device < shards.size(); device++) {
            actors.move(device, new RowTransfer.ReadFrom(source, tables));
        }
    }

    /** What this process has of the table. */
    List<TableSlice> slicesOf(int table) {
        return holdersByTable.getOrDefault(table, List.of()).stream()
                .map(Holder::slice)
                .toList();
    }

    /**
     * Takes a snapshot of the rows that changed since the last save, which has been awaited, and starts to write it.
     *
     * @param others is what the first process writes before its rows
     */
    public PendingSave save(Segments folder, String run, long step, Segments.Content others) {
        var scratch = new ScratchFiles(folder.path(), folder::scratchName);
        List<ShardSnapshot> snapshots = new ArrayList<>();
        try {
            for (int device = 0; device < shards.size(); device++) {
                snapshots.add(new ShardSnapshot(
                        actors, device, shards.get(device), first && device == 0, rooms.get(device), scratch));
            }
        } catch (RuntimeException | Error e) {
            scratch.close();
            throw e;
        }
        var target = new ShardSnapshot.Target(folder, run, step);
        last = Optional.of(new PendingSave(
                () -> {
                    List<Segment> segments = new ArrayList<>();
                    if (first) {
                        segments.add(folder.write(run, step, others));
                    }
                    snapshots.forEach(snapshot -> segments.addAll(snapshot.write(target, ring)));
                    return segments;
                },
                scratch));
        return last.get();
    }

    /** Gives up a save that is under way. Call it before the shards close. */
    @Override
    public void close() {
        last.ifPresent(PendingSave::close);
    }

    void write(RowBlock rows, boolean saved) {
        for (Holder holder : holdersByTable.getOrDefault(rows.slice().index(), List.of())) {
            block.cutFrom(rows, holder.slice());
            if (block.count() > 0) {
                actors.move(holder.device(), new RowTransfer.Write(holder.place(), block, saved));
            }
        }
    }
}
