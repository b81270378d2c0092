package dev.sparrow.model.internal.events;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Zeroed memory that lies in nameless temporary files, so that the system can page it out. It all lasts until this is closed. */
public final class TemporaryMemory implements AutoCloseable {
    private static final int ZEROS_AT_ONCE = 1 << 20;

    private final Arena arena = Arena.ofShared();

    /** The zeros are written out, so that a full disk is named now, and does not end the process later. */
    public Buffer allocate(long bytes) {
        return mapped(FileChannel.MapMode.READ_WRITE, channel -> {
            var zeros = ByteBuffer.allocate((int) Math.min(bytes, ZEROS_AT_ONCE));
            for (long left = bytes; left > 0; left -= zeros.limit()) {
                FileIo.writeFully(channel, zeros.clear().limit((int) Math.min(left, ZEROS_AT_ONCE)));
            }
        });
    }

    public Buffer ints(long count) {
        return allocate(count * Integer.BYTES);
    }

    public Buffer longs(long count) {
        return allocate(count * Long.BYTES);
    }

    /** What has been written so, to read. */
    public Buffer written(FileIo.Content content) {
        return mapped(FileChannel.MapMode.READ_ONLY, content);
    }

    private Buffer mapped(FileChannel.MapMode mode, FileIo.Content content) {
        try (FileChannel channel = FileIo.anonymous()) {
            content.writeTo(channel);
            return Buffer.of(channel.map(mode, 0, channel.size(), arena));
        } catch (IOException e) {
            throw Wording.cannot("write a temporary file in", FileIo.temporaryFolder(), e);
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
