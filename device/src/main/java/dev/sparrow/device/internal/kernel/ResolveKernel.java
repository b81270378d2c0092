package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.TableMemory;
import java.util.List;

/** Takes each table from its ids to its addresses in one part, while those are in the cache, and then lists the uses. */
record ResolveKernel(Op.Resolve op) {
    List<Task> tasks() {
        ResolvedBatch batch = op.batch();
        var workspace = Deduplicator.Workspace.in(op.workspace(), batch.maxIds());
        var deduplicator = new Deduplicator(op.layout(), op.gradients(), batch, op.examples(), workspace);
        batch.distinct().setAddress(batch.zeroEntry(), batch.zeros().address());
        deduplicator.partition();
        var tables = new Task(op.layout().tables().size(), (table, _) -> {
            mapIds(table);
            deduplicator.run(table, op.uses());
            TableMemory memory = op.inMemory().get(table);
            if (memory != null) {
                new TableBits(memory).resolve(table, batch.distinct(), op.unwritten(), op.unmarked());
            }
        });
        return List.of(tables, new UseLister(op.layout(), op.gradients(), batch, op.examples(), workspace).task());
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
