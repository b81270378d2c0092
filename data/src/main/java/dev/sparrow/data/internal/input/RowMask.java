package dev.sparrow.data.internal.input;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/** A bit for each row of one block, to and from a file that has those of all blocks. */
public final class RowMask {
    private final byte[] bits = new byte[Dataset.BLOCK_ROWS / Byte.SIZE];
    private final ByteBuffer buffer = ByteBuffer.wrap(bits);

    public boolean has(int row) {
        return (bits[row / Byte.SIZE] & (1 << (row % Byte.SIZE))) != 0;
    }

    int count() {
        int count = 0;
        for (int at = 0; at < bits.length; at += Long.BYTES) {
            count += Long.bitCount(buffer.clear().getLong(at));
        }
        return count;
    }

    void add(int row) {
        bits[row / Byte.SIZE] |= (byte) (1 << (row % Byte.SIZE));
    }

    /** Makes these the rows before {@code end} that the other lacks. */
    void setToOthers(RowMask other, int end) {
        for (int at = 0; at < bits.length; at++) {
            bits[at] = (byte) (~other.bits[at] & ((1 << Math.clamp(end - at * Byte.SIZE, 0, Byte.SIZE)) - 1));
        }
    }

    void clear() {
        Arrays.fill(bits, (byte) 0);
    }

    void read(FileChannel channel, long block) {
        try {
            FileIo.readFully(channel, block * bits.length, buffer.clear());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(FileChannel channel, long block) {
        try {
            FileIo.writeFully(channel, block * bits.length, buffer.clear());
        } catch (IOException e) {
            throw Wording.cannot("write a temporary file in", FileIo.temporaryFolder(), e);
        }
    }
}
