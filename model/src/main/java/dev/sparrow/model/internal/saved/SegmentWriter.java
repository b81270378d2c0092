package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Writes the dense weights, or rows in order of table and row number. It refuses a value that is not finite. */
public final class SegmentWriter {
    /** In the message of every run that has diverged, also one from another node. */
    public static final String NOT_FINITE = "not finite";

    private final FileChannel channel;
    private final CRC32C checksum = new CRC32C();
    private final BlockDirectory directory = new BlockDirectory();

    SegmentWriter(FileChannel channel) throws IOException {
        this.channel = channel;
        put(FileIo.littleEndian(Segment.START_BYTES)
                .putLong(Segment.MAGIC)
                .putInt(Segment.VERSION)
                .flip());
    }

    /** {@code dense} holds so many weights, and then their optimizer state. */
    public void writeDense(int weights, Buffer dense) throws IOException {
        if (!dense.holdsFiniteFloats()) {
            throw notFinite("The dense model");
        }
        block(Segment.DENSE, 1, 0, weights, dense);
    }

    /** Takes the place of the dense weights, where those are the caller's. */
    public void writeCallerState(byte[] bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            block(Segment.DENSE, 0, 0, bytes.length, Buffer.of(arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes)));
        }
    }

    public void writeRows(RowBlock block) throws IOException {
        TableSlice slice = block.slice();
        if (block.count() > 0) {
            RowFormat format = slice.format();
            for (int i = 0; i < block.count(); i++) {
                if (!Records.isFinite(format, block.record(i))) {
                    throw notFinite("The table " + Wording.quote(slice.table().name()));
                }
            }
            long position = channel.position();
            block(
                    slice.index(),
                    block.count(),
                    slice.columnOffset(),
                    slice.columns(),
                    block.rows(),
                    block.records(),
                    block.owners());
            directory.add(position, block, (int) checksum.getValue());
        }
    }

    /** Rows end with their directory, and then its count once more, by which a reader finds its start. */
    Segment finish(String file, long step) throws IOException {
        if (directory.blocks() > 0) {
            header(Segment.DIRECTORY, directory.blocks(), 0, 0);
            put(directory.bytes());
            put(FileIo.littleEndian(Integer.BYTES).putInt(directory.blocks()).flip());
            endBlock();
        }
        return new Segment(file, step, channel.position(), checksum.getValue());
    }

    private void block(int table, int count, int firstColumn, int columns, Buffer... parts) throws IOException {
        header(table, count, firstColumn, columns);
        for (Buffer part : parts) {
            put(part.onHost().asByteBuffer());
        }
        endBlock();
    }

    private void header(int table, int count, int firstColumn, int columns) throws IOException {
        put(FileIo.littleEndian(Segment.BLOCK_HEADER_BYTES)
                .putInt(table)
                .putInt(count)
                .putInt(firstColumn)
                .putInt(columns)
                .flip());
    }

    /** A block ends with the checksum of the whole file so far, so blocks cannot trade places unnoticed. */
    private void endBlock() throws IOException {
        FileIo.writeFully(
                channel,
                FileIo.littleEndian(Integer.BYTES)
                        .putInt((int) checksum.getValue())
                        .flip());
    }

    private void put(ByteBuffer bytes) throws IOException {
        checksum.update(bytes.duplicate());
        FileIo.writeFully(channel, bytes);
    }

    private static BadInputException notFinite(String owner) {
        return new BadInputException(
                owner + " holds a value that is " + NOT_FINITE + ", so it was not saved. Lower its learning-rate.");
    }
}
