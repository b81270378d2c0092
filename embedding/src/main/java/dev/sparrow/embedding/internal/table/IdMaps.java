package dev.sparrow.embedding.internal.table;

import static java.util.Objects.requireNonNull;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSink;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.embedding.internal.pipeline.StepOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** Turns the ids of a shard's collision-free tables into rows. Tables may be done in parallel. */
final class IdMaps {
    private final ShardLayout layout;
    private final Map<Integer, IdMap> maps = new HashMap<>();
    /** For each map, the rows that have changed since the last snapshot. */
    private final Map<Integer, RowBits> changedRows = new TreeMap<>();

    private final List<IdMap.Changes> changes = new ArrayList<>();

    /** For each map, how a step that only scores finds an id's row. */
    private final Map<Integer, LongUnaryOperator> finders = new HashMap<>();

    /** Slices that hold the same rows map the same ids, so only the first of them counts what happens. */
    IdMaps(Device device, ShardLayout layout, boolean firstReplica, int maxIds, Counters counters) {
        this.layout = layout;
        for (int table = 0; table < layout.tables().size(); table++) {
            TableSlice slice = layout.tables().get(table);
            if (slice.table().isCollisionFree()) {
                boolean counts = slice.columnOffset() == 0 && (firstReplica || !slice.replicated());
                var map = new IdMap(device, table, slice, counts ? counters : new Counters());
                maps.put(table, map);
                finders.put(table, map::find);
                changedRows.put(table, new RowBits(slice, device));
            }
        }
        for (int i = 0; i < StepOrder.LIVE_STEPS && !maps.isEmpty(); i++) {
            changes.add(
                    IdMap.Changes.allocate(device::allocateHost, layout.tables().size(), maxIds));
        }
    }

    /** Their places in the shard. */
    List<Integer> tables() {
        return List.copyOf(changedRows.keySet());
    }

    /** The maps of the source's tables stay empty. */
    void readFrom(RowTransfer.ReadFrom from) {
        for (int table : maps.keySet()) {
            int index = layout.tables().get(table).index();
            if (from.tables().contains(index)) {
                finders.put(table, id -> from.source().rowOf(index, id));
            }
        }
    }

    /**
     * Replaces the table's ids with their rows, or with {@link IdMap#NO_ROW}.
     *
     * @param turn the number of the training step, from 1; with 0, no id gets a new row
     * @param scratch has an int for each id
     */
    void map(long step, long turn, int table, JaggedBatch bags, Buffer scratch, int examples) {
        IdMap map = requireNonNull(maps.get(table));
        long ids = bags.ids().address();
        IdMap.Changes own = changesOf(step);
        map.begin(
                own,
                IntStream.range(0, table)
                        .map(earlier -> bags.idsOf(layout.featuresOf(earlier), examples))
                        .sum());
        if (turn == 0) {
            LongUnaryOperator finder = requireNonNull(finders.get(table));
            forEachId(table, bags, examples, id -> Memory.setLong(ids, id, finder.applyAsLong(Memory.longAt(ids, id))));
            return;
        }
        // All known ids come first, so that no new one evicts an id that stands later in the batch.
        long unknown = scratch.address();
        forEachId(table, bags, examples, id -> {
            long row = map.use(Memory.longAt(ids, id), turn, own);
            Memory.setInt(unknown, id, row == IdMap.NO_ROW ? 1 : 0);
            if (row != IdMap.NO_ROW) {
                Memory.setLong(ids, id, row);
            }
        });
        forEachId(table, bags, examples, id -> {
            if (Memory.intAt(unknown, id) != 0) {
                Memory.setLong(ids, id, map.admit(Memory.longAt(ids, id), id, turn, own));
            }
        });
    }

    /** Once the step's rows have their addresses, gives those to the evicted ones. */
    void resolveEvicted(long step, RowList distinct, Buffer entryOfId) {
        for (int table : maps.keySet()) {
            RowList evicted = evicted(step);
            for (int entry = evicted.start(table); entry < evicted.end(table); entry++) {
                evicted.setAddress(entry, distinct.address(Memory.intAt(entryOfId.address(), evicted.address(entry))));
            }
        }
    }

    RowList evicted(long step) {
        return changesOf(step).evicted();
    }

    /** The id's row as things stand, or {@link IdMap#NO_ROW}. */
    long peek(int table, long id) {
        return requireNonNull(maps.get(table)).find(id);
    }

    /** Takes back what a prefetched step changed or, called again, changes it once more. */
    void swap(long step) {
        maps.values().forEach(map -> map.swap(changesOf(step)));
    }

    /** Marks the rows from {@code from} up to {@code to} in an array of longs. */
    void markChanged(int table, long rows, int from, int to) {
        RowBits changed = changedRows.get(table);
        for (int entry = from; changed != null && entry < to; entry++) {
            changed.add(Memory.longAt(rows, entry));
        }
    }

    /** Hands over the owners of the changed rows, by way of the block, and takes those rows as unchanged. */
    void takeChangedOwners(RowBlock block, RowSink sink) {
        changedRows.forEach((table, changed) -> {
            IdMap map = requireNonNull(maps.get(table));
            for (long row = changed.removeFirst(0); row != RowBits.NONE; ) {
                block.reset(layout.tables().get(table));
                for (; row != RowBits.NONE && !block.isFull(); row = changed.removeFirst(row)) {
                    Memory.copy(map.ownerOf(row), block.owner(block.add(row)), RowBlock.OWNER_BYTES);
                }
                sink.add(table, block.rows(), block.owners());
            }
        });
    }

    void writeOwners(int table, RowBlock block) {
        IdMap map = maps.get(table);
        for (int i = 0; map != null && i < block.count(); i++) {
            Memory.copy(block.owner(i), map.ownerOf(block.row(i)), RowBlock.OWNER_BYTES);
        }
    }

    private void forEachId(int table, JaggedBatch bags, int examples, IntConsumer action) {
        for (int feature : layout.featuresOf(table)) {
            for (int id = bags.offset(feature * examples), to = bags.offset((feature + 1) * examples); id < to; id++) {
                action.accept(id);
            }
        }
    }

    private IdMap.Changes changesOf(long step) {
        return changes.get(Math.floorMod(step, StepOrder.LIVE_STEPS));
    }
}
