package dev.sparrow.config.internal.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An exclusive claim on a folder. The system drops it when the process dies, however it dies. */
public final class FolderLock implements AutoCloseable {
    public static final String FILE_NAME = "sparrow.lock";

    /** Closing any channel to a file drops all of this process's locks on it, so a held one is never opened twice. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final FileChannel channel;
    private Path file;
    private @Nullable Object fileKey;
    private boolean isClosed;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    /** The lock, or nothing if another run holds it. */
    public static Optional<FolderLock> tryAcquire(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve(FILE_NAME);
        if (!HELD.add(file)) {
            return Optional.empty();
        }
        FolderLock lock = null;
        boolean locked = false;
        try {
            lock = new FolderLock(
                    file,
                    FileChannel.open(
                            file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS));
            lock.fileKey = keyOf(file);
            locked = lock.channel.tryLock() != null;
            return locked ? Optional.of(lock) : Optional.empty();
        } finally {
            if (lock == null) {
                HELD.remove(file);
            } else if (!locked) {
                lock.close();
            }
        }
    }

    /** False once it is closed, or its file has been deleted or replaced, since another run can then lock the folder. */
    public boolean isHeld() {
        try {
            return !isClosed && Objects.equals(fileKey, keyOf(file));
        } catch (IOException _) {
            return false;
        }
    }

    /** Renames the folder, and keeps it locked throughout. */
    public Path rename(String name) throws IOException {
        Path folder = requireNonNull(file.getParent());
        Path renamed = folder.resolveSibling(name);
        HELD.add(renamed.resolve(FILE_NAME));
        HELD.remove(file);
        file = renamed.resolve(FILE_NAME);
        return Files.move(folder, renamed);
    }

    @Override
    public void close() throws IOException {
        if (isClosed) {
            return;
        }
        isClosed = true;
        try {
            channel.close();
        } finally {
            HELD.remove(file);
        }
    }

    private static @Nullable Object keyOf(Path file) throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .fileKey();
    }
}
