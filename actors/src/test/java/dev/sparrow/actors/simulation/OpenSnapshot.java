package dev.sparrow.actors.simulation;

import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSink;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.table.RowTransfer;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** A device's snapshot, which is collected a transfer at a time while the simulation goes on. */
final class OpenSnapshot {
    private final List<TableSlice> slices;
    private final RowBlock block;
    private final boolean withReplicas;
    private final long turn;
    private final Map<String, String> records = new TreeMap<>();
    private final Map<String, String> owners = new TreeMap<>();
    private final CompletableFuture<RowStore.Snapshot> stored = new CompletableFuture<>();
    private boolean reading;

    OpenSnapshot(List<TableSlice> slices, RowBlock block, boolean withReplicas, long turn) {
        this.turn = turn;
        this.slices = slices;
        this.block = block;
        this.withReplicas = withReplicas;
        reading = !slices.stream().allMatch(TableSlice::isCached);
    }

    RowTransfer take() {
        return new RowTransfer.TakeSnapshot(sink(records), sink(owners), withReplicas);
    }

    Optional<RowTransfer> next() {
        if (reading) {
            return Optional.of(new RowTransfer.Read(block));
        }
        return slices.stream().anyMatch(TableSlice::isCached) && !stored.isDone()
                ? Optional.of(new RowTransfer.Drain(stored))
                : Optional.empty();
    }

    /** The transfer that {@link #next} gave has ended. */
    void ended() {
        if (reading) {
            reading = block.count() > 0;
            sink(records).add(slices.indexOf(block.slice()), block.rows(), block.records());
        }
    }

    /** Each row with its record, and then each with its owner. */
    List<String> rows() {
        for (int table = 0; table < slices.size(); table++) {
            TableSlice slice = slices.get(table);
            if (slice.isCached() && (withReplicas || !slice.replicated())) {
                RowStore.Cursor cursor = stored.resultNow().list(slice.recordBytes());
                while (cursor.table() <= table) {
                    boolean own = cursor.table() == table;
                    block.reset(slice);
                    cursor.take(block.record(block.add(cursor.row())));
                    block.keepAlive(turn, true);
                    if (own) {
                        sink(records).add(table, block.rows(), block.records());
                    }
                }
            }
        }
        return List.of(records.toString(), owners.toString());
    }

    /** No row may come twice. */
    private static RowSink sink(Map<String, String> into) {
        return (table, rows, bytes) -> {
            long count = rows.bytes() / Long.BYTES;
            for (long i = 0; i < count; i++) {
                byte[] record = bytes.slice(i * bytes.bytes() / count, bytes.bytes() / count)
                        .onHost()
                        .toArray(ValueLayout.JAVA_BYTE);
                into.merge(
                        table + ":" + Memory.longAt(rows.address(), i),
                        HexFormat.of().formatHex(record),
                        (one, two) -> one + " and " + two);
            }
        };
    }
}
