package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.Retention;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.export.Layer;
import dev.sparrow.model.internal.export.LayerKind;
import dev.sparrow.model.internal.export.LayerWriter;
import dev.sparrow.model.internal.export.PackedTable;
import dev.sparrow.model.internal.export.RowPacker;
import dev.sparrow.model.internal.saved.MergedRows;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.WeightsDigest;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes the rows in which a checkpoint differs from the published layers, and keeps the digest up by those rows alone. */
final class DeltaWriter {
    /** The ledger's record of a row that is published. */
    private record Published(long term, int stamp) {}

    private final List<PublishedLayer> layers;
    private final ModelSpec model;
    private final long turns;
    private final LayerWriter file;
    private final LedgerWriter ledger;
    private final long[] blockRows = new long[RowBlock.MAX_ROWS];

    /** What the rows so far add to the digest, less what they replace. */
    private long digestChange;

    private int table;

    /** The rows of the current table that may have expired, ascending. */
    private long[] expiring = {};

    private int nextExpiring;

    private DeltaWriter(List<PublishedLayer> layers, long turns, LayerWriter file, LedgerWriter ledger) {
        this.layers = layers;
        this.turns = turns;
        this.file = file;
        this.ledger = ledger;
        model = layers.getFirst().rows().model();
    }

    /** The changes hold at least the rows in which the save {@code after} differs from {@code before}, which the layers are of. */
    static PublishedLayer write(
            Path target,
            List<PublishedLayer> layers,
            Source before,
            Source after,
            SavedModel dense,
            MergedRows changes) {
        Layer base = layers.getFirst().rows();
        return PublishedLayer.write(target, Optional.of(base), after.turns(), (channel, ledger) -> {
            try (var packer = new RowPacker();
                    var file = new LayerWriter(channel, LayerKind.DELTA, base.model(), base.bits())) {
                file.start(dense.dense());
                long ofRows = new DeltaWriter(layers, after.turns(), file, ledger)
                        .writeTables(changes, packer, before.turns());
                long digest =
                        HexFormat.fromHexDigitsToLong(layers.getLast().rows().digest())
                                + (after.denseDigest() - before.denseDigest())
                                + ofRows;
                file.finish(dense.manifest().step(), HexFormat.of().toHexDigits(digest), List.of());
            }
        });
    }

    private long writeTables(MergedRows changes, RowPacker packer, long turnsBefore) throws IOException {
        boolean hasRows = changes.next();
        for (table = 0; table < model.tables().size(); table++) {
            expiring = layers.stream()
                    .flatMapToLong(layer -> layer.expiring(table, turnsBefore, turns))
                    .sorted()
                    .toArray();
            nextExpiring = 0;
            for (; hasRows && changes.block().slice().index() == table; hasRows = changes.next()) {
                writeBlock(changes.block(), packer);
            }
            expireBefore(Long.MAX_VALUE);
            file.endTable();
        }
        return digestChange;
    }

    private void writeBlock(RowBlock block, RowPacker packer) throws IOException {
        int count = block.count();
        for (int i = 0; i < count; i++) {
            blockRows[i] = block.row(i);
        }
        block.keepAlive(turns, false);
        long entries = block.count() == 0 ? 0 : file.pack(block, packer).address();
        int entryBytes = layers.getFirst().rows().table(table).entryBytes();
        IntToLongFunction terms = WeightsDigest.termsOf(block);
        int alive = 0;
        for (int i = 0; i < count; i++) {
            long row = blockRows[i];
            expireBefore(row);
            Published old = find(row);
            if (alive < block.count() && block.row(alive) == row) {
                var now = new Published(terms.applyAsLong(alive), LedgerWriter.stampOf(block, alive));
                // A merged segment also has rows that have not changed.
                if (!now.equals(old)) {
                    file.put(entries + (long) alive * entryBytes, entryBytes);
                    ledger.put(model.tables().get(table), now.term(), now.stamp());
                    digestChange += now.term() - (old == null ? 0 : old.term());
                }
                alive++;
            } else if (old != null) {
                delete(row, old);
            }
        }
    }

    /** Deletes the rows before this one that have expired with no change of their own, and passes over this one. */
    private void expireBefore(long end) throws IOException {
        Retention retention = model.tables().get(table).retention();
        for (; nextExpiring < expiring.length && expiring[nextExpiring] <= end; nextExpiring++) {
            long row = expiring[nextExpiring];
            if (row < end && (nextExpiring == 0 || expiring[nextExpiring - 1] != row)) {
                Published old = find(row);
                if (old != null && retention.hasExpired(old.stamp(), turns)) {
                    delete(row, old);
                }
            }
        }
    }

    /** A deletion's stamp is the present, so that it keeps its place in the order of expiry. */
    private void delete(long row, Published old) throws IOException {
        file.putDeleted(row);
        ledger.put(model.tables().get(table), 0, (int) turns);
        digestChange -= old.term();
    }

    private @Nullable Published find(long row) {
        for (int layer = layers.size() - 1; layer >= 0; layer--) {
            PackedTable entries = layers.get(layer).rows().table(table);
            long entry = entries.entryOf(row);
            if (entry != PackedTable.ABSENT) {
                Ledger known = layers.get(layer).ledger();
                long index = entries.indexOf(entry);
                return entries.isDeletion(entry)
                        ? null
                        : new Published(known.term(table, index), known.stamp(table, index));
            }
        }
        return null;
    }
}
