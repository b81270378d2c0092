package dev.sparrow.data.internal.csv;

import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The byte offset and line of each block's first row, and the CRC-32C of the text before it. It is kept on disk, so memory does not follow the input's size. */
public final class BlockIndex implements AutoCloseable {
    private static final int ENTRY_BYTES = 2 * Long.BYTES + Integer.BYTES;

    /** The bytes from one entry to the next. A reader fills the same one for block after block. */
    static final class Span {
        private final ByteBuffer pair = ByteBuffer.allocate(2 * ENTRY_BYTES);

        long offset() {
            return pair.getLong(0);
        }

        long firstLine() {
            return pair.getLong(Long.BYTES);
        }

        int checksum() {
            return pair.getInt(ENTRY_BYTES + 2 * Long.BYTES);
        }

        int bytes() {
            return Math.toIntExact(pair.getLong(ENTRY_BYTES) - offset());
        }
    }

    private final FileChannel channel;
    private final ByteBuffer pending = ByteBuffer.allocate(256 * ENTRY_BYTES);
    private long size;

    /** The channel is empty, or holds a whole index that is only read. */
    public BlockIndex(FileChannel channel) {
        this.channel = channel;
    }

    public FileChannel channel() {
        return channel;
    }

    /** The number of the next entry. */
    long size() {
        return size;
    }

    /** The checksum is that of the text since the last entry. */
    void add(long offset, long line, int checksum) throws IOException {
        pending.putLong(offset).putLong(line).putInt(checksum);
        if (!pending.hasRemaining()) {
            flush();
        }
        size++;
    }

    void flush() throws IOException {
        FileIo.writeFully(channel, pending.flip());
        pending.clear();
    }

    /** Thread-safe once flushed. */
    void read(long entry, Span span) throws IOException {
        FileIo.readFully(channel, entry * ENTRY_BYTES, span.pair.clear());
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
