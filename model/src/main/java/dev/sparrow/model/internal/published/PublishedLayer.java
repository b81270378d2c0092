package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.export.Layer;
import dev.sparrow.model.internal.export.PackedTable;
import dev.sparrow.model.internal.saved.Damage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A base or a delta as its publisher holds it, with its ledger. Any thread may read it, until it is closed. */
final class PublishedLayer implements AutoCloseable {
    @FunctionalInterface
    interface Content {
        void writeTo(FileChannel layer, LedgerWriter ledger) throws IOException;
    }

    private final Layer rows;
    private final Ledger ledger;
    private final TemporaryMemory memory = new TemporaryMemory();
    private final Map<Integer, ExpiryOrder> expiryOrders = new HashMap<>();

    /** It closes the layer. None of its rows was used after {@code turns}. */
    private PublishedLayer(Layer rows, Ledger ledger, long turns) {
        this.rows = rows;
        this.ledger = ledger;
        try {
            for (int index = 0; index < rows.model().tables().size(); index++) {
                int table = index;
                long entries = rows.table(table).entries();
                if (Ledger.hasStamps(rows.model().tables().get(table)) && entries > 0) {
                    expiryOrders.put(
                            table, new ExpiryOrder(entries, entry -> ledger.stamp(table, entry), turns, memory));
                }
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Checks the layer and its ledger whole. It is a delta if it has a base. */
    static PublishedLayer open(Path file, Optional<Layer> base, long turns) {
        try (var channel = FileChannel.open(file);
                var layer = Layer.map(file, channel, base)) {
            var ledger = new Ledger(layer);
            return new PublishedLayer(layer.retain(), ledger, turns);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    /** Writes and syncs both files, and reads them back. */
    static PublishedLayer write(Path file, Optional<Layer> base, long turns, Content content) {
        try (var arena = Arena.ofConfined()) {
            FileIo.publish(Ledger.fileOf(file), channel -> {
                var ledger = new LedgerWriter(channel, arena);
                FileIo.publish(file, layer -> content.writeTo(layer, ledger));
                ledger.finish();
            });
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
        return open(file, base, turns);
    }

    Layer rows() {
        return rows;
    }

    Ledger ledger() {
        return ledger;
    }

    LayerName name() {
        return new LayerName(FileIo.nameOf(rows.file()), rows.checksum(), ledger.checksum());
    }

    /** A quick look at whether both files are still there, as large as they were. */
    void requireFiles() {
        requireSize(rows.file(), rows.size());
        requireSize(Ledger.fileOf(rows.file()), ledger.size());
    }

    void verifyChecksums() {
        rows.verifyChecksum();
        ledger.verifyChecksum();
    }

    /** What its entries take. Every layer has the dense weights besides. */
    long rowBytes() {
        return IntStream.range(0, rows.model().tables().size())
                .mapToObj(rows::table)
                .mapToLong(table -> table.entries() * table.entryBytes())
                .sum();
    }

    /** The rows whose entries here expire between these turns. A later layer may have renewed them. */
    LongStream expiring(int table, long from, long to) {
        ExpiryOrder order = expiryOrders.get(table);
        PackedTable entries = rows.table(table);
        return order == null
                ? LongStream.empty()
                : order.expiring(rows.model().tables().get(table).retention(), from, to)
                        .map(index -> entries.rowOf(entries.entry(index)));
    }

    @Override
    public void close() {
        try (rows;
                ledger) {
            memory.close();
        }
    }

    private static void requireSize(Path file, long bytes) {
        try {
            if (Files.size(file) != bytes) {
                throw Damage.in(file, "its size has changed");
            }
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }
}
