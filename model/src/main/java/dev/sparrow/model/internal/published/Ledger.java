package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.export.Layer;
import dev.sparrow.model.internal.saved.Damage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/**
 * What a publisher has to know of a layer's entries, and a scorer does not: each row's term of the digest, which packing
 * has lost, and in a table whose ids expire, the turn of its last use. It is a file beside the layer. Thread-safe.
 */
final class Ledger implements AutoCloseable {
    static final long MAGIC = 0x0a47444c57525053L; // "SPRWLDG\n", little-endian
    static final int VERSION = 1;
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;

    private final Arena arena = Arena.ofShared();
    private final Path file;
    private final Buffer bytes;

    /** For each table, the address of its first record. */
    private final long[] starts;

    private final int[] recordBytes;

    Ledger(Layer layer) {
        file = fileOf(layer.file());
        List<TableSpec> tables = layer.model().tables();
        starts = new long[tables.size()];
        recordBytes = tables.stream().mapToInt(Ledger::recordBytes).toArray();
        try (var channel = FileChannel.open(file)) {
            bytes = Buffer.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
            long size = HEADER_BYTES;
            for (int table = 0; table < starts.length; table++) {
                starts[table] = bytes.address() + size;
                size += layer.table(table).entries() * recordBytes[table];
            }
            if (bytes.bytes() != size + Integer.BYTES || Memory.longAt(bytes.address(), 0) != MAGIC) {
                throw Damage.in(file, "it is not the ledger of " + FileIo.nameOf(layer.file()));
            }
            Damage.checkVersion(file, Memory.intAt(bytes.address(), 2), VERSION);
            verifyChecksum();
        } catch (IOException e) {
            arena.close();
            throw Wording.cannot("read", file, e);
        } catch (RuntimeException e) {
            arena.close();
            throw e;
        }
    }

    static Path fileOf(Path layer) {
        return layer.resolveSibling(FileIo.nameOf(layer) + ".ledger");
    }

    static boolean hasStamps(TableSpec table) {
        return table.retention().expireAfter() > 0;
    }

    private static int recordBytes(TableSpec table) {
        return Long.BYTES + (hasStamps(table) ? Integer.BYTES : 0);
    }

    long checksum() {
        return Damage.endingChecksum(bytes);
    }

    long size() {
        return bytes.bytes();
    }

    void verifyChecksum() {
        Damage.checkEnding(file, bytes);
    }

    long term(int table, long index) {
        return Memory.longAt(starts[table] + index * recordBytes[table], 0);
    }

    /** 0 in a table whose ids never expire. */
    int stamp(int table, long index) {
        return recordBytes[table] == Long.BYTES
                ? 0
                : Memory.intAt(starts[table] + index * recordBytes[table] + Long.BYTES, 0);
    }

    @Override
    public void close() {
        arena.close();
    }
}
