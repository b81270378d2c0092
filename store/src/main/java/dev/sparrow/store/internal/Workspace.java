package dev.sparrow.store.internal;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32C;

/** Host memory that files are read into and written from, known by offsets. It is cut up once, for one thread at a time. */
final class Workspace {
    static final int PAGE = 4096;

    /** No other process's files, and no run of zeros, pass for this one's. */
    private static final long SALT = UUID.randomUUID().getLeastSignificantBits();

    private final Buffer memory;
    private final int alignment;
    private final ByteBuffer bytes;
    private final CRC32C crc = new CRC32C();
    private int taken;

    /** Every part starts at a multiple of the alignment. */
    Workspace(Buffer given, int alignment) {
        this.alignment = alignment;
        memory = given.from(Math.floorMod(-given.address(), alignment));
        bytes = memory.slice(0, Math.min(memory.bytes(), 1 << 30)).onHost().asByteBuffer();
    }

    static int roundUp(int length, int unit) {
        return Math.ceilDiv(length, unit) * unit;
    }

    /** The offset of a new part. */
    int take(int length) {
        int offset = Objects.checkFromIndexSize(taken, roundUp(length, alignment), bytes.capacity());
        taken += roundUp(length, alignment);
        return offset;
    }

    /** The longest part that can still be taken. */
    int free() {
        return (bytes.capacity() - taken) / alignment * alignment;
    }

    /** All that has not been taken. Nothing may be taken afterwards. */
    Buffer rest() {
        return memory.from(taken);
    }

    long address(int offset) {
        return memory.address() + offset;
    }

    /** Valid until the next call. */
    ByteBuffer view(int offset, int length) {
        return bytes.limit(offset + length).position(offset);
    }

    /** Puts into the first int of these bytes a checksum of the rest, and of what they are meant to be. */
    void seal(int offset, int length, long identity) {
        Memory.setInt(address(offset), 0, checksum(offset, length, identity));
    }

    boolean isSound(int offset, int length, long identity) {
        return Memory.intAt(address(offset), 0) == checksum(offset, length, identity);
    }

    private int checksum(int offset, int length, long identity) {
        crc.reset();
        crc.update(view(offset + Integer.BYTES, length - Integer.BYTES));
        return (int) crc.getValue() ^ (int) Hashes.at(SALT, identity);
    }
}
