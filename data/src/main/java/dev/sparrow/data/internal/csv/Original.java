package dev.sparrow.data.internal.csv;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.CRC32C;

/**
 * A user's file as it was when it was read.
 *
 * @param checksum the CRC-32C of its first {@code bytes} bytes
 */
public record Original(Path path, Stamp stamp, long bytes, long checksum) {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Which file a path leads to, and when it was last changed. Unlike the time of modification, that cannot be set back. */
    public record Stamp(String file, String changed) {
        public static Stamp of(Path path) throws IOException {
            boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
            Map<String, Object> found =
                    Files.readAttributes(path, unix ? "unix:fileKey,ctime" : "fileKey,lastModifiedTime");
            return new Stamp(
                    String.valueOf(found.get("fileKey")),
                    String.valueOf(found.get(unix ? "ctime" : "lastModifiedTime")));
        }
    }

    public static Original of(Path path, Stamp stamp) throws IOException {
        long bytes = Files.size(path);
        return new Original(path, stamp, bytes, checksumOf(path, bytes));
    }

    static BadInputException changed(Path path) {
        return new BadInputException(
                path + " changed while it was being read. Run again once nothing writes to it, or give a copy of it.");
    }

    /** Refuses a file that was overwritten. One that was appended to, replaced or deleted was read as it used to be. */
    public void requireUnchanged() {
        try {
            Stamp now = Stamp.of(path);
            if (now.file().equals(stamp.file())
                    && !now.changed().equals(stamp.changed())
                    && (Files.size(path) < bytes || checksumOf(path, bytes) != checksum)) {
                throw changed(path);
            }
        } catch (NoSuchFileException _) {
            // A read that still needs it says so.
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

    private static long checksumOf(Path path, long bytes) throws IOException {
        var checksum = new CRC32C();
        var buffer = ByteBuffer.allocate((int) Math.min(bytes, BUFFER_BYTES));
        try (var channel = FileChannel.open(path)) {
            var text = new FileBytes.Held(channel, 0);
            for (long at = 0; at < bytes; at += BUFFER_BYTES) {
                text.read(at, buffer.clear().limit((int) Math.min(bytes - at, BUFFER_BYTES)));
                checksum.update(buffer.flip());
            }
        }
        return checksum.getValue();
    }
}
