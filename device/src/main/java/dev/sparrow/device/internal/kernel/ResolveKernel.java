package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.TableMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Takes each table from its ids to its addresses in one part, while those are in the cache, and then lists the uses. */
record ResolveKernel(Op.Resolve op) {
    private static final int IDS_PER_PART = 2048;

    List<Task> tasks() {
        ResolvedBatch batch = op.batch();
        var workspace = Deduplicator.Workspace.in(op.workspace(), batch.maxIds());
        var deduplicator = new Deduplicator(op.layout(), op.gradients(), batch, op.examples(), workspace);
        batch.distinct().setAddress(batch.zeroEntry(), batch.zeros().address());
        deduplicator.partition();
        IntStream.Builder others = IntStream.builder();
        List<Task> parts = new ArrayList<>();
        for (int table = 0; table < op.layout().tables().size(); table++) {
            TableMemory memory = op.inMemory().get(table);
            if (op.learns() || memory == null || memory.slice().table().isCollisionFree()) {
                others.add(table);
            } else {
                listEachUse(table, memory, parts);
            }
        }
        int[] deduplicated = others.build().toArray();
        parts.addFirst(new Task(deduplicated.length, (part, _) -> {
            int table = deduplicated[part];
            mapIds(table);
            deduplicator.run(table, op.uses());
            TableMemory memory = op.inMemory().get(table);
            if (memory != null) {
                new TableBits(memory).resolve(table, batch.distinct(), op.unwritten(), op.unmarked());
            }
        }));
        return op.learns()
                ? List.of(
                        parts.getFirst(),
                        new UseLister(op.layout(), op.gradients(), batch, op.examples(), workspace).task())
                : List.of(Task.together(parts));
    }

    /** A step that only scores gains nothing from finding the distinct rows, and without that, threads can share a table. */
    private void listEachUse(int table, TableMemory memory, List<Task> tasks) {
        JaggedBatch bags = op.batch().bags();
        RowList distinct = op.batch().distinct();
        int start = distinct.start(table);
        int entry = start;
        for (int feature : op.layout().featuresOf(table)) {
            int firstId = bags.offset(feature * op.examples());
            int ids = bags.offset((feature + 1) * op.examples()) - firstId;
            int firstEntry = entry;
            tasks.add(Task.ranges(ids, IDS_PER_PART, (from, to, _) -> {
                listRows(memory.slice().table(), firstId + from, firstEntry + from, to - from);
                new TableBits(memory)
                        .resolveShared(table, distinct, firstEntry + from, firstEntry + to, op.unwritten());
            }));
            entry += ids;
        }
        distinct.setRange(table, start, entry);
        op.unwritten().setRange(table, start, start);
        op.unmarked().setCount(table, 0);
    }

    private void listRows(TableSpec table, int firstId, int firstEntry, int count) {
        long ids = op.batch().bags().ids().address() + (long) firstId * Long.BYTES;
        long entries = op.batch().entryOfId().address() + (long) firstId * Integer.BYTES;
        long rows = op.batch().distinct().rows().address() + (long) firstEntry * Long.BYTES;
        for (int at = 0; at < count; at++) {
            Memory.setLong(rows, at, Rows.home(table, Memory.longAt(ids, at)));
            Memory.setInt(entries, at, firstEntry + at);
        }
    }

    private void mapIds(int table) {
        TableSpec spec = op.layout().tables().get(table).table();
        if (spec.isCollisionFree()) {
            return;
        }
        JaggedBatch bags = op.batch().bags();
        for (int feature : op.layout().featuresOf(table)) {
            toHomeRows(
                    spec,
                    bags.ids().address(),
                    bags.offset(feature * op.examples()),
                    bags.offset((feature + 1) * op.examples()));
        }
    }

    private static void toHomeRows(TableSpec table, long ids, int from, int to) {
        for (int id = from; id < to; id++) {
            Memory.setLong(ids, id, Rows.home(table, Memory.longAt(ids, id)));
        }
    }
}
