package dev.sparrow.model.internal.follow;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.PrivateFolder;
import dev.sparrow.model.internal.export.ExportFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One export file, which is replaced now and then. */
record ExportSource(Path file, boolean copies) implements ModelSource {
    /** A file system may give a new file the inode, the size and the coarse time of an old one, so its checksum counts too. */
    private record Stamp(@Nullable Object inode, long size, FileTime modified, int checksum) {}

    @Override
    public Optional<Offer> look() {
        try {
            var attributes = Files.readAttributes(file, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                throw new IOException("it is not a regular file");
            }
            FileTime modified = attributes.lastModifiedTime();
            var stamp = new Stamp(attributes.fileKey(), attributes.size(), modified, lastInt());
            return Optional.of(new Offer(stamp, modified.toInstant(), 0));
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    @Override
    public ExportFile open(Optional<ExportFile> previous) {
        return copies ? openCopy() : ExportFile.open(file);
    }

    private int lastInt() throws IOException {
        try (var channel = FileChannel.open(file)) {
            ByteBuffer last = ByteBuffer.allocate(Integer.BYTES);
            channel.read(last, Math.max(0, channel.size() - Integer.BYTES));
            return last.getInt(0);
        }
    }

    /** A mapped file that {@code cp} overwrites would change under the calls, or fault where it was cut. The copy outlasts its name. */
    private ExportFile openCopy() {
        try (var folder = PrivateFolder.claim(FileIo.temporaryFolder(), "sparrow-export-")) {
            Path copy = folder.path().resolve("copy");
            FileIo.requireRoom(copy, Files.size(file));
            Files.copy(file, copy);
            try {
                return ExportFile.open(copy);
            } catch (BadInputException e) {
                throw new BadInputException(
                        String.valueOf(e.getMessage()).replace(copy.toString(), file.toString()), e);
            }
        } catch (IOException e) {
            throw Wording.cannot("copy " + file + " to", FileIo.temporaryFolder(), e);
        }
    }
}
