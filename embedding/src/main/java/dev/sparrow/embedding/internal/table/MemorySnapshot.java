package dev.sparrow.embedding.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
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
    private final @Nullable MemoryTable[] tables;
    private final Staging staging;

    /** Steps are described on another thread than the one that runs them. */
    private volatile boolean open;

    private RowSink aside = (_, _, _) -> {};
    private int table;
    private long row;

    MemorySnapshot(ShardLayout layout, Map<Integer, MemoryTable> inMemory, Staging staging) {
        this.layout = layout;
        this.staging = staging;
        tables = new MemoryTable[layout.tables().size()];
        inMemory.forEach((place, memory) -> tables[place] = memory);
    }

    /** These are the distinct rows of the steps that have been prefetched. */
    List<Op> take(RowSink sink, boolean withReplicas, Collection<RowList> prefetched) {
        List<Op> ops = new ArrayList<>(List.of(new Op.Host("take snapshot", () -> {
            for (int place = 0; place < tables.length; place++) {
                if (tables[place] != null) {
                    tableAt(place)
                            .beginSnapshot(
                                    withReplicas || !layout.tables().get(place).replicated());
                    open = true;
                }
            }
            aside = sink;
            table = 0;
            row = 0;
        })));
        prefetched.forEach(distinct -> ops.addAll(putAside(distinct)));
        return ops;
    }

    /** For the P of a step that learns. */
    List<Op> protect(RowList distinct) {
        return open ? putAside(distinct) : List.of();
    }

    /** The block is one that kernels can reach. */
    List<Op> read(RowBlock block) {
        return List.of(new Op.Host("list rows", () -> list(block)), staging.move());
    }

    private List<Op> putAside(RowList distinct) {
        return staging.inRounds(
                distinct,
                place -> open && tables[place] != null,
                (place, entry) -> tableAt(place).owed().remove(distinct.row(entry)),
                List.of(staging.move(), new Op.Host("put aside", this::handOver)));
    }

    private void handOver() {
        RowList moved = staging.moves().moved();
        for (int place = 0; place < tables.length; place++) {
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
        for (; table < tables.length; table++, row = 0) {
            MemoryTable memory = tables[table];
            block.reset(layout.tables().get(table));
            for (long next;
                    memory != null && !block.isFull() && (next = memory.owed().removeFirst(row)) != RowBits.NONE; ) {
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

    private MemoryTable tableAt(int place) {
        return requireNonNull(tables[place]);
    }
}
