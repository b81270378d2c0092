package dev.sparrow.data.internal.input;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

/** The bad rows of a log: a bit for each row, on disk, so that memory does not follow the input's size. Thread-safe. */
record SkippedRows(FileChannel channel, long count, String firstFault) {
    private static final int BLOCK_BYTES = Log.BLOCK_ROWS / Byte.SIZE;

    static void write(FileChannel channel, long block, BitSet rows) {
        try {
            FileIo.writeFully(
                    channel, block * BLOCK_BYTES, ByteBuffer.wrap(Arrays.copyOf(rows.toByteArray(), BLOCK_BYTES)));
        } catch (IOException e) {
            throw Wording.cannot("write a temporary file in", FileIo.temporaryFolder(), e);
        }
    }

    BitSet in(long block) {
        ByteBuffer bits = ByteBuffer.allocate(BLOCK_BYTES);
        try {
            FileIo.readFully(channel, block * BLOCK_BYTES, bits);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return BitSet.valueOf(bits.array());
    }

    Optional<String> note(long rows) {
        return count == 0
                ? Optional.empty()
                : Optional.of("Skipped " + Wording.count(count) + (count == 1 ? " bad row of " : " bad rows of ")
                        + Wording.count(rows) + ". The first is " + firstFault);
    }
}
