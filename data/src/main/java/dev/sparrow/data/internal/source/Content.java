package dev.sparrow.data.internal.source;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.Original;
import dev.sparrow.data.internal.csv.Survey;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

/** A file's bytes, to be read at any position. Each conversion replaces them with a temporary copy. */
final class Content {
    private static final int BUFFER_BYTES = 1 << 16;

    @FunctionalInterface
    interface Conversion {
        void writeTo(OutputStream copy) throws IOException;
    }

    private final Path file;
    private final Optional<Original.Stamp> stamp;
    private Optional<Original> beforeCopying = Optional.empty();
    private FileChannel channel;
    private boolean isCopy;

    private Content(Path file, Optional<Original.Stamp> stamp, FileChannel channel, boolean isCopy) {
        this.file = file;
        this.stamp = stamp;
        this.channel = channel;
        this.isCopy = isCopy;
    }

    /** A pipe, a packed file or an entry of an archive is copied at once. */
    static Content unpack(Path file) throws IOException {
        Optional<Original.Stamp> stamp = FileIo.isOnDisk(file) && Files.isRegularFile(file)
                ? Optional.of(Original.Stamp.of(file))
                : Optional.empty();
        try (var input = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES)) {
            input.mark(Format.SIGNATURE_BYTES);
            Format format = Format.of(input.readNBytes(Format.SIGNATURE_BYTES));
            input.reset();
            if (format != Format.GZIP && format != Format.ZSTD) {
                return stamp.isPresent()
                        ? new Content(file, stamp, FileChannel.open(file), false)
                        : new Content(file, stamp, spool(input::transferTo), true);
            }
            Optional<Original> packed = originalOf(file, stamp);
            try (InputStream unpacked = format == Format.GZIP
                    ? new GZIPInputStream(input, BUFFER_BYTES)
                    : new ZstdInputStreamNoFinalizer(input)) {
                var content = new Content(file, stamp, spool(unpacked::transferTo), true);
                content.beforeCopying = packed;
                return content;
            } catch (IOException e) {
                throw new IOException(
                        "its " + format.description() + " data is damaged or cut short"
                                + (e instanceof EOFException ? "" : " (" + e.getMessage() + ")"),
                        e);
            }
        }
    }

    FileChannel channel() {
        return channel;
    }

    boolean isCopy() {
        return isCopy;
    }

    /** The file that this survey of the content stands for. */
    Optional<Original> original(Survey survey) {
        return isCopy
                ? beforeCopying
                : stamp.map(known -> new Original(file, known, survey.bytes(), survey.checksum()));
    }

    byte[] start(int bytes) throws IOException {
        byte[] start = new byte[(int) Math.min(bytes, channel.size())];
        FileIo.readFully(channel, 0, ByteBuffer.wrap(start));
        return start;
    }

    /** For a conversion to read. It need not be closed. */
    InputStream from(long offset) throws IOException {
        return Channels.newInputStream(channel.position(offset));
    }

    void convert(Conversion conversion) throws IOException {
        if (!isCopy) {
            beforeCopying = originalOf(file, stamp);
        }
        FileChannel copy = spool(conversion);
        channel.close();
        channel = copy;
        isCopy = true;
    }

    private static Optional<Original> originalOf(Path file, Optional<Original.Stamp> stamp) throws IOException {
        return stamp.isPresent() ? Optional.of(Original.of(file, stamp.get())) : Optional.empty();
    }

    private static FileChannel spool(Conversion conversion) throws IOException {
        FileChannel copy = FileIo.anonymous();
        try {
            var out = new BufferedOutputStream(new SpoolStream(copy), BUFFER_BYTES);
            conversion.writeTo(out);
            out.flush();
            return copy;
        } catch (IOException | RuntimeException e) {
            copy.close();
            throw e;
        }
    }

    /** Keeps a full temporary folder from being blamed on the user's file. */
    private static final class SpoolStream extends OutputStream {
        private final FileChannel copy;

        SpoolStream(FileChannel copy) {
            this.copy = copy;
        }

        @Override
        public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) {
            try {
                FileIo.writeFully(copy, ByteBuffer.wrap(bytes, from, length));
            } catch (IOException e) {
                throw Wording.cannot("write a copy of the input in the temporary folder", FileIo.temporaryFolder(), e);
            }
        }
    }
}
