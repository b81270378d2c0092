package dev.sparrow.model.internal.saved;

import com.typesafe.config.Config;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.table.RowBlock;
import dev.sparrow.model.internal.dense.DlrmShape;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Writes the dense block, then the written rows by table and row number, and takes their digest on the way. */
public final class SegmentWriter {
    static final long MAGIC = 0x0a47455357525053L; // "SPRWSEG\n", little-endian
    static final int DENSE = -1;

    private final FileChannel channel;
    private final ModelSpec model;
    private final CRC32C checksum = new CRC32C();
    private final WeightsDigest digest = new WeightsDigest();
    private final long[] writtenRows;

    SegmentWriter(FileChannel channel, ModelSpec model, Buffer dense) throws IOException {
        this.channel = channel;
        this.model = model;
        writtenRows = new long[model.tables().size()];
        put(littleEndian(Long.BYTES + Integer.BYTES)
                .putLong(MAGIC)
                .putInt(Manifest.VERSION)
                .flip());
        requireFinite(dense, "The dense model");
        DlrmShape shape = DlrmShape.of(model);
        block(DENSE, shape.weightCount(), dense);
        digest.addDense(shape, dense);
    }

    static ByteBuffer littleEndian(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public void writeRows(int index, RowBlock block) throws IOException {
        TableSpec table = model.tables().get(index);
        Buffer records = block.records(table.recordBytes());
        requireFinite(records, "The table " + Wording.quote(table.name()));
        block(index, block.count(), block.rows(), records);
        digest.addRows(table, block);
        writtenRows[index] += block.count();
    }

    Manifest describe(String file, long step, Config settings) throws IOException {
        var segment = new Manifest.Segment(file, channel.position(), checksum.getValue());
        return new Manifest(
                model, step, digest.hex(), Arrays.stream(writtenRows).boxed().toList(), segment, settings);
    }

    /** A block ends with the checksum of the whole file so far, so blocks cannot trade places unnoticed. */
    private void block(int table, int count, Buffer... parts) throws IOException {
        put(littleEndian(2 * Integer.BYTES).putInt(table).putInt(count).flip());
        for (Buffer part : parts) {
            put(part.onHost().asByteBuffer());
        }
        FileIo.writeFully(
                channel,
                littleEndian(Integer.BYTES).putInt((int) checksum.getValue()).flip());
    }

    private void put(ByteBuffer bytes) throws IOException {
        checksum.update(bytes.duplicate());
        FileIo.writeFully(channel, bytes);
    }

    private static void requireFinite(Buffer floats, String owner) {
        if (!floats.holdsFiniteFloats()) {
            throw new BadInputException(
                    owner + " holds a value that is not finite, so the model was not saved. Lower its learning-rate.");
        }
    }
}
