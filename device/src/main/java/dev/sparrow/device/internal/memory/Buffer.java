package dev.sparrow.device.internal.memory;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;

/** A range of one device's address space. The device that allocated it owns it. */
public record Buffer(long address, long bytes) {
    private static final long PIECE_BYTES = 1 << 26;

    /** A view of off-heap memory that the caller keeps alive. */
    public static Buffer of(MemorySegment segment) {
        return new Buffer(segment.address(), segment.byteSize());
    }

    public Buffer slice(long offset, long length) {
        Objects.checkFromIndexSize(offset, length, bytes);
        return new Buffer(address + offset, length);
    }

    public Buffer from(long offset) {
        return slice(offset, bytes - offset);
    }

    public Buffer floats(long first, long count) {
        return slice(first * Float.BYTES, count * Float.BYTES);
    }

    /** The contents, with bounds checks. Only for buffers in host memory. */
    public MemorySegment onHost() {
        return Memory.ALL.asSlice(address, bytes);
    }

    /** The contents in order, each piece short enough for one call. Only for buffers in host memory. */
    public List<ByteBuffer> pieces() {
        return LongStream.iterate(0, at -> at < bytes, at -> at + PIECE_BYTES)
                .mapToObj(at ->
                        slice(at, Math.min(PIECE_BYTES, bytes - at)).onHost().asByteBuffer())
                .toList();
    }

    /** Only for buffers in host memory. */
    public boolean holdsFiniteFloats() {
        boolean finite = true;
        for (long i = 0; i < bytes / Float.BYTES; i++) {
            finite &= Float.isFinite(Memory.floatAt(address, i));
        }
        return finite;
    }
}
