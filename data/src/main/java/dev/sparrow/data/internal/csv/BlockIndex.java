package dev.sparrow.data.internal.csv;

import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** The byte offset and line of each block's first row. It is kept on disk, so memory does not follow the input's size. */
public final class BlockIndex implements AutoCloseable {
    private static final int ENTRY_BYTES = 2 * Long.BYTES;

    record Span(long offset, long firstLine, int bytes) {}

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

    void add(long offset, long line) throws IOException {
        pending.putLong(offset).putLong(line);
        if (!pending.hasRemaining()) {
            flush();
        }
        size++;
    }

    void flush() throws IOException {
        FileIo.writeFully(channel, pending.flip());
        pending.clear();
    }

    /** The bytes from this entry to the next. Thread-safe once flushed. */
    Span span(long entry) throws IOException {
        ByteBuffer pair = ByteBuffer.allocate(2 * ENTRY_BYTES);
        FileIo.readFully(channel, entry * ENTRY_BYTES, pair);
        long offset = pair.getLong(0);
        return new Span(offset, pair.getLong(Long.BYTES), Math.toIntExact(pair.getLong(ENTRY_BYTES) - offset));
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
