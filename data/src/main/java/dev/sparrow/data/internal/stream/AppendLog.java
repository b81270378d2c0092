package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** A file of JSON lines that only grows, up to a limit. A checkpoint keeps its length, and a run that goes on from there cuts off the rest. */
final class AppendLog implements AutoCloseable {
    static final int VERSION = 1;
    static final long MOST_BYTES = 64 << 20;

    /** The first line. */
    record Start(int version) {}

    private final Path path;
    /** Unlike a channel, it is not closed by an interrupt. */
    private final RandomAccessFile file;

    private long bytes;

    AppendLog(Path path, long keptBytes) {
        this.path = path;
        try {
            FileIo.createFolders(path.toAbsolutePath().resolveSibling(""));
            file = new RandomAccessFile(path.toFile(), "rw");
            bytes = Math.min(keptBytes, file.length());
            file.setLength(bytes);
            file.seek(bytes);
        } catch (IOException e) {
            throw Wording.cannot("write", path, e);
        }
        if (bytes == 0) {
            add(new Start(VERSION));
        }
    }

    /** Past the limit, it does nothing. For one thread. */
    void add(Object entry) {
        if (bytes < MOST_BYTES) {
            byte[] line = (Json.write(entry) + "\n").getBytes(StandardCharsets.UTF_8);
            try {
                file.write(line);
            } catch (IOException e) {
                throw Wording.cannot("write", path, e);
            }
            bytes += line.length;
        }
    }

    long bytes() {
        return bytes;
    }

    /** For any thread. */
    void sync() {
        try {
            file.getFD().sync();
        } catch (IOException e) {
            throw Wording.cannot("write", path, e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw Wording.cannot("write", path, e);
        }
    }
}
