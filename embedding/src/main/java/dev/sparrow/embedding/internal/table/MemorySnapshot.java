package dev.sparrow.embedding.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSink;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The snapshot of a shard's tables in memory, by copy on write. Each of its rows leaves once: it is read in order, or it is put aside
 * by the first step that may change it. Both happen on the prefetch stream, so no step ever has a row that is still owed.
 */
final class MemorySnapshot {
    private final ShardLayout layout;
    private final Map<Integer, TableMemory> inMemory;

    /** For each table in memory, the rows of the last snapshot that have not been copied yet. */
    private final @Nullable RowBits[] owed;

    private final Staging staging;

    /** Steps are described on another thread than the one that runs them. */
    private volatile boolean open;

    private RowSink aside = (_, _, _) -> {};
    private int table;
    private long row;

    MemorySnapshot(Device device, ShardLayout layout, Map<Integer, TableMemory> inMemory, Staging staging) {
        this.layout = layout;
        this.staging = staging;
        this.inMemory = inMemory;
        owed = new RowBits[layout.tables().size()];
        inMemory.forEach((place, memory) -> owed[place] = new RowBits(memory.slice(), device));
    }

    /** These are the steps that have been prefetched. */
    List<Op> take(RowSink sink, boolean withReplicas, Collection<StepLists> prefetched) {
        List<Op> ops = new ArrayList<>();
        var none = new Buffer(0, 0);
        inMemory.forEach((place, memory) -> ops.add(
                withReplicas || !memory.slice().replicated()
                        ? owedBy(place).takeChangesOf(memory)
                        : new Op.TakeChanges(memory, none, none)));
        ops.add(new Op.Host("take snapshot", () -> {
            open = !inMemory.isEmpty();
            aside = sink;
            table = 0;
            row = 0;
        }));
        for (StepLists step : prefetched) {
            ops.addAll(step.unmarkAll());
            ops.addAll(putAside(step.distinct()));
        }
        return ops;
    }

    /** For the P of a step that learns. */
    List<Op> protect(MirroredRows distinct) {
        return open ? putAside(distinct) : List.of();
    }

    /** The block is one that kernels can reach. */
    List<Op> read(RowBlock block) {
        return List.of(new Op.Host("list rows", () -> list(block)), staging.move());
    }

    private List<Op> putAside(MirroredRows distinct) {
        RowList rows = distinct.onHost();
        List<Op> ops = new ArrayList<>(distinct.download(inMemory.keySet()));
        ops.addAll(staging.inRounds(
                rows,
                place -> open && owed[place] != null,
                (place, entry) -> owedBy(place).remove(rows.row(entry)),
                List.of(staging.move(), new Op.Host("put aside", this::handOver))));
        return ops;
    }

    private void handOver() {
        RowList moved = staging.moves().moved();
        for (int place = 0; place < owed.length; place++) {
            long count = moved.count(place);
            if (count > 0) {
                aside.add(
                        place,
                        moved.rows().slice((long) moved.start(place) * Long.BYTES, count * Long.BYTES),
                        new Buffer(
                                moved.address(moved.start(place)),
                                count * layout.tables().get(place).recordBytes()));
            }
        }
    }

    private void list(RowBlock block) {
        staging.moves().from().clear();
        block.reset(layout.tables().getFirst());
        for (; table < owed.length; table++, row = 0) {
            TableMemory memory = inMemory.get(table);
            block.reset(layout.tables().get(table));
            for (long next;
                    memory != null && !block.isFull() && (next = owedBy(table).removeFirst(row)) != RowBits.NONE; ) {
                row = next;
                int index = block.add(row);
                staging.moves().set(index, row, memory.addressOf(row), block.record(index));
            }
            if (block.count() > 0) {
                staging.moves().from().setRange(table, 0, block.count());
                return;
            }
        }
        open = false;
    }

    private RowBits owedBy(int place) {
        return requireNonNull(owed[place]);
    }
}
