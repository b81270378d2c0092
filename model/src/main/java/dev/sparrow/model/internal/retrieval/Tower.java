package dev.sparrow.model.internal.retrieval;

import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.TowerInputs;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import dev.sparrow.model.internal.schema.Retrieval;
import dev.sparrow.network.internal.graph.Graph;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs one of a model's two towers on the caller's thread. For one thread at a time. */
public final class Tower implements AutoCloseable {
    private final Events events;
    private final TowerInputs inputs;
    private final ExportScorer scorer;
    private final EncodedRows rows;
    private final long[] keys;

    Tower(ExportFile export, Graph graph, Events events, FrozenKernels kernels) {
        this.events = events;
        Retrieval retrieval = export.model().retrieval().orElseThrow();
        inputs = new TowerInputs(retrieval, events);
        scorer = new ExportScorer(export, graph, kernels, false);
        rows = new EncodedRows(export.model().rowFormat(), ExportScorer.CHUNK);
        keys = new long[retrieval.longestHistory()];
    }

    /** For the user's tower: fills a row for each query. */
    public void embedUsers(List<Query> queries, Matrix target) {
        run(target.firstRows(queries.size()), row -> {
            inputs.addHistory(rows, keys, queries.get(row).latestKeys(events, keys));
            inputs.endRow(rows, 0);
        });
    }

    /** For the item's tower: fills the rows with the items from this one on. An id that no event has would only add noise. */
    void embedItems(Matrix target) {
        run(target, row -> {
            inputs.addHistory(rows, keys, 0);
            inputs.addCandidate(rows, row, events.count(row) > 0, 0);
            inputs.endRow(rows, 1);
        });
    }

    @Override
    public void close() {
        scorer.close();
    }

    private void run(Matrix target, IntConsumer addRow) {
        for (int next = 0; next < target.rows(); next += ExportScorer.CHUNK) {
            int first = next;
            rows.clear();
            IntStream.range(first, Math.min(target.rows(), first + ExportScorer.CHUNK))
                    .forEach(addRow);
            scorer.score(rows, (row, vector) -> {
                long address = target.address(first + row, 0);
                for (int column = 0; column < vector.length; column++) {
                    Memory.setFloat(address, column, vector[column]);
                }
            });
        }
    }
}
