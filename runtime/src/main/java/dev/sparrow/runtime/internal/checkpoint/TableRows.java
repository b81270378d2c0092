package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.table.RowTransfer;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.saved.SegmentWriter;
import dev.sparrow.model.internal.saved.Segments;
import dev.sparrow.model.internal.saved.WantedRows;
import dev.sparrow.runtime.internal.shard.LocalShards;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Moves the rows of this process's shards to and from files, a block at a time. */
public final class TableRows {
    /** A slice, with its device and its place there. */
    private record Holder(int device, int place, TableSlice slice) {}

    private final ActorRuntime actors;
    private final List<ShardLayout> shards;
    private final boolean savesReplicas;
    private final Map<Integer, List<Holder>> holdersByTable = new HashMap<>();
    private final RowBlock block;
    private final WantedRows wanted;

    public TableRows(LocalShards live, LongFunction<Buffer> memory) {
        actors = live.actors();
        shards = live.ownShards();
        savesReplicas = live.spread().node() == 0;
        block = new RowBlock(memory);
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

    /** Afterwards, no row counts as changed. */
    public void load(SavedModel saved) {
        write(saved);
        markSaved();
    }

    public void write(SavedModel saved) {
        while (saved.nextRows()) {
            write(saved.rows());
        }
    }

    void markSaved() {
        for (int device = 0; device < shards.size(); device++) {
            actors.move(device, new RowTransfer.BeginReading(true));
            actors.move(device, new RowTransfer.EndReading());
        }
    }

    /** Writes a segment for each device: all written rows, or those that changed since the last save. */
    public List<Segment> save(Segments folder, String run, long step, boolean changedOnly, Consumer<RowBlock> onRows) {
        return IntStream.range(0, shards.size())
                .mapToObj(
                        device -> folder.write(run, step, segment -> save(device, step, changedOnly, segment, onRows)))
                .toList();
    }

    public void write(RowBlock rows) {
        for (Holder holder : holdersByTable.getOrDefault(rows.slice().index(), List.of())) {
            block.cutFrom(rows, holder.slice());
            if (block.count() > 0) {
                actors.move(holder.device(), new RowTransfer.Write(holder.place(), block));
            }
        }
    }

    private void save(int device, long step, boolean changedOnly, SegmentWriter segment, Consumer<RowBlock> onRows)
            throws IOException {
        List<TableSlice> slices = shards.get(device).tables();
        for (int table = 0; table < slices.size(); table++) {
            for (boolean more = slices.get(table).isCached(); more; more = block.isFull()) {
                actors.move(device, new RowTransfer.Flush(table, block));
            }
        }
        actors.move(device, new RowTransfer.BeginReading(changedOnly));
        for (int table = 0; table < slices.size(); table++) {
            for (boolean more =
                            (savesReplicas && device == 0) || !slices.get(table).replicated();
                    more; ) {
                actors.move(device, new RowTransfer.Read(table, block));
                more = block.isFull();
                block.keepAlive(step, true);
                segment.writeRows(block);
                onRows.accept(block);
            }
        }
        actors.move(device, new RowTransfer.EndReading());
    }
}
