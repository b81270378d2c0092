package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A kind of file that a model is exported as. Every export is written through this, so that none replaces a user's log.
 *
 * @param name as a message calls such a file
 */
public record ExportKind(String name, Signature signature) {
    /** Tells an export of this kind from any other file, by its contents. */
    @FunctionalInterface
    public interface Signature {
        boolean isIn(FileChannel file) throws IOException;
    }

    /** For a signature. It is empty if the file does not have all of these bytes. */
    public static ByteBuffer bytesAt(FileChannel file, long position, int count) throws IOException {
        if (position < 0 || position + count > file.size()) {
            return FileIo.littleEndian(0);
        }
        ByteBuffer bytes = FileIo.littleEndian(count);
        FileIo.readFully(file, position, bytes);
        return bytes.flip();
    }

    /** Refuses a file that holds anything but an export of this kind. */
    public void requireReplaceable(Path target) {
        if (!Files.isRegularFile(target)) {
            return;
        }
        try (var file = FileChannel.open(target)) {
            if (file.size() > 0 && !signature.isIn(file)) {
                throw new BadInputException(target + " exists and is not " + name
                        + ", so it is not replaced. Choose another name, or delete it first.");
            }
        } catch (IOException e) {
            throw Wording.cannot("replace", target, e);
        }
    }

    /** Returns the size of the file, which appears whole or not at all. */
    public long write(Path target, FileIo.Content content) {
        requireReplaceable(target);
        try {
            FileIo.publish(target, content);
            return Files.size(target);
        } catch (IOException e) {
            throw Wording.cannot("write", target, e);
        }
    }
}
