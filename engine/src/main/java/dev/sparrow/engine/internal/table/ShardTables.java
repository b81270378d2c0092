package dev.sparrow.engine.internal.table;

import dev.sparrow.engine.internal.batch.InputLists;
import dev.sparrow.engine.internal.batch.ResolvedBatch;
import dev.sparrow.engine.internal.batch.RowList;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.device.Op;
import dev.sparrow.engine.internal.device.Rates;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Matrix;
import java.util.ArrayList;
import java.util.List;

/**
 * All tables of one shard, as the operations that take a step through them. Its methods only describe work, so any
 * thread may call them; the work is safe in the order that {@code StepOrder} gives.
 */
public final class ShardTables {
    /** P(i+2) waits for B(i), so two steps have rows at a time. */
    private static final int LIVE_STEPS = 2;

    private record StepRows(ResolvedBatch batch, RowList unwritten) {}

    private final ShardLayout layout;
    private final long seed;
    private final List<MemoryTable> tables;
    private final List<StepRows> steps = new ArrayList<>();
    private final Buffer hashSlots;

    public ShardTables(Device device, ShardLayout layout, long seed, int maxExamples, int maxIds) {
        this.layout = layout;
        this.seed = seed;
        tables = layout.tables().stream()
                .map(slice -> new MemoryTable(slice, device))
                .toList();
        long maxBags = (long) maxExamples * layout.features().size();
        for (int i = 0; i < LIVE_STEPS; i++) {
            steps.add(new StepRows(
                    ResolvedBatch.allocate(device::allocateHost, tables.size(), maxBags, maxIds),
                    RowList.allocate(device::allocateHost, tables.size(), maxIds)));
        }
        hashSlots = device.allocateHost((long) maxIds * Deduplicator.SLOTS_PER_ID * Integer.BYTES);
    }

    /**
     * P: combine, deduplicate, find each row's address, and make the rows that were never written. A row that step i
     * made is still unwritten when P(i+1) runs, and is made again with the same bits; B(i) waits for that.
     */
    public List<Op> prefetch(long step, InputLists lists, int examples) {
        StepRows rows = rowsOf(step);
        var deduplicator = new Deduplicator(layout, rows.batch(), examples, hashSlots);
        return List.of(
                new Op.Combine(
                        lists, examples * layout.features().size(), rows.batch().bags()),
                new Op.Host(1, _ -> deduplicator.partition()),
                new Op.Host(tables.size(), table -> {
                    deduplicator.run(table);
                    tables.get(table).resolve(table, rows.batch().distinct(), rows.unwritten());
                }),
                new Op.InitRows(layout, seed, rows.unwritten()));
    }

    /** F. */
    public Op lookup(long step, Matrix pooled) {
        return new Op.Lookup(layout, rowsOf(step).batch(), pooled);
    }

    /** B. */
    public List<Op> update(long step, Matrix gradient, Rates rates) {
        StepRows rows = rowsOf(step);
        return List.of(
                new Op.Update(layout, rows.batch(), gradient, rates),
                new Op.Host(tables.size(), table -> markWritten(table, rows.unwritten())));
    }

    /** Fills the block with the table's written rows from {@code firstRow} on, as many as fit. */
    public List<Op> read(int table, long firstRow, RowBlock block) {
        return block.readFrom(tables.get(table), firstRow);
    }

    /** Stores the block's rows in the table. */
    public List<Op> write(int table, RowBlock block) {
        return block.writeTo(tables.get(table));
    }

    private StepRows rowsOf(long step) {
        return steps.get((int) (step % LIVE_STEPS));
    }

    private void markWritten(int index, RowList rows) {
        MemoryTable table = tables.get(index);
        int end = rows.start(index) + rows.count(index);
        for (int entry = rows.start(index); entry < end; entry++) {
            table.markWritten(rows.row(entry));
        }
    }
}
