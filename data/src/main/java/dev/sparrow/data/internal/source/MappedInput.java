package dev.sparrow.data.internal.source;

import dev.hardwood.InputFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;

/** A file of any size, or a copy that has no name, for the Parquet library. Its pages stay off the heap. */
record MappedInput(String name, MemorySegment bytes, AtomicInteger emptyReads) implements InputFile {
    /** Given a page that claims to reach past its column, the library asks for no bytes, again and again. */
    private static final int MOST_EMPTY_READS = 100_000;

    /** The collector unmaps it, since after a fault the library's threads may still be reading. */
    static MappedInput of(String name, FileChannel channel) throws IOException {
        return new MappedInput(
                name,
                channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto()),
                new AtomicInteger());
    }

    @Override
    public void open() {}

    @Override
    public ByteBuffer readRange(long offset, int length) throws IOException {
        if (length == 0 && emptyReads.incrementAndGet() > MOST_EMPTY_READS) {
            throw new IOException("a page reaches past the end of its column");
        }
        if (offset < 0 || length < 0 || offset > bytes.byteSize() - length) {
            throw new IOException("a part of it lies past its end");
        }
        return bytes.asSlice(offset, length).asByteBuffer();
    }

    @Override
    public long length() {
        return bytes.byteSize();
    }

    @Override
    public void close() {}
}
