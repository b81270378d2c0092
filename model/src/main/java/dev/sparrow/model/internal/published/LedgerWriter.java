package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.export.PagedOutput;
import dev.sparrow.model.internal.saved.WeightsDigest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.util.function.IntToLongFunction;

/** Writes a {@link Ledger}: one record for each entry of its layer, in the same order. */
final class LedgerWriter {
    private final PagedOutput file;

    LedgerWriter(FileChannel channel, Arena arena) throws IOException {
        file = new PagedOutput(channel, bytes -> Buffer.of(arena.allocate(bytes)));
        file.putLong(Ledger.MAGIC);
        file.putInt(Ledger.VERSION);
    }

    /** As the ledger gives it back. */
    static int stampOf(RowBlock block, int index) {
        TableSlice slice = block.slice();
        return Ledger.hasStamps(slice.table()) ? Usage.stamp(slice.format(), block.record(index)) : 0;
    }

    void put(TableSpec table, long term, int stamp) throws IOException {
        file.putLong(term);
        if (Ledger.hasStamps(table)) {
            file.putInt(stamp);
        }
    }

    void putAll(RowBlock block) throws IOException {
        IntToLongFunction terms = WeightsDigest.termsOf(block);
        for (int i = 0; i < block.count(); i++) {
            put(block.slice().table(), terms.applyAsLong(i), stampOf(block, i));
        }
    }

    void finish() throws IOException {
        file.endWithChecksum();
    }
}
