package dev.sparrow.data.internal.csv;

import dev.sparrow.engine.internal.file.FileIo;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** Opens input for reads at any position. A pipe or a gzip file is first spooled to a temporary file. */
final class Seekable {
    private static final int BUFFER_BYTES = 1 << 16;

    private Seekable() {}

    static FileChannel open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a folder; name the files in it");
        }
        try (var input = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES)) {
            input.mark(2);
            boolean gzip = (input.read() | input.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            input.reset();
            if (!gzip && Files.isRegularFile(file)) {
                return FileChannel.open(file);
            }
            return spool(gzip ? new GZIPInputStream(input, BUFFER_BYTES) : input);
        }
    }

    private static FileChannel spool(InputStream input) throws IOException {
        FileChannel copy = FileIo.anonymous();
        try (input) {
            input.transferTo(Channels.newOutputStream(copy));
            return copy;
        } catch (IOException e) {
            copy.close();
            throw e;
        }
    }
}
