package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.function.LongFunction;
import java.util.zip.CRC32C;

/**
 * Writes a file from its start, a whole huge page at a time. Linux can then cache and map it in such pages, so that
 * lookups seldom miss the TLB.
 */
public final class PagedOutput {
    private static final int PAGE_BYTES = 2 << 20;

    private final FileChannel channel;
    private final long pageAddress;
    private final ByteBuffer page;
    private final ByteBuffer number = FileIo.littleEndian(Long.BYTES);
    private final CRC32C checksum = new CRC32C();
    private long written;

    public PagedOutput(FileChannel channel, LongFunction<Buffer> memory) {
        this.channel = channel;
        Buffer room = memory.apply(PAGE_BYTES);
        pageAddress = room.address();
        page = room.onHost().asByteBuffer();
    }

    long position() {
        return written + page.position();
    }

    void put(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            int length = Math.min(bytes.remaining(), page.remaining());
            page.put(bytes.slice(bytes.position(), length));
            bytes.position(bytes.position() + length);
            if (!page.hasRemaining()) {
                writePage();
            }
        }
    }

    public void put(long address, int bytes) throws IOException {
        if (bytes < page.remaining()) {
            Memory.copy(address, pageAddress + page.position(), bytes);
            page.position(page.position() + bytes);
        } else {
            put(new Buffer(address, bytes).onHost().asByteBuffer());
        }
    }

    public void putInt(int value) throws IOException {
        put(number.clear().putInt(value).flip());
    }

    public void putLong(long value) throws IOException {
        put(number.clear().putLong(value).flip());
    }

    /** Fills the target with bytes that were put before. */
    void read(long position, ByteBuffer target) throws IOException {
        int fromFile = Math.clamp(written - position, 0, target.limit());
        FileIo.readFully(channel, position, target.slice(0, fromFile));
        target.put(fromFile, page, (int) Math.max(0, position - written), target.limit() - fromFile);
    }

    /** Ends the file with the CRC-32C of all that was put. */
    public void endWithChecksum() throws IOException {
        writePage();
        FileIo.writeFully(
                channel, number.clear().putInt((int) checksum.getValue()).flip());
    }

    private void writePage() throws IOException {
        written += page.position();
        checksum.update(page.flip());
        FileIo.writeFully(channel, page.rewind());
        page.clear();
    }
}
