package dev.sparrow.actors.internal.transport;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.file.FolderLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import org.agrona.IoUtil;

/** A run's private folder for Aeron's files. It goes when the run ends, or, after a kill, when the next one starts. */
public final class SharedMemory implements AutoCloseable {
    /** Three terms, and the driver's control file. */
    public static final long BYTES_NEEDED = 3L * DataPlane.TERM_BYTES + (10 << 20);

    private static final String PREFIX = "sparrow-aeron-";

    private final Path folder;
    private final FolderLock lock;
    private final Thread onExit = new Thread(this::delete, "sparrow-cleanup");

    private SharedMemory(Path folder, FolderLock lock) {
        this.folder = folder;
        this.lock = lock;
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** {@code /dev/shm} where there is one; else the temporary folder. */
    public static Path root() {
        Path shm = Path.of("/dev/shm");
        return Files.isDirectory(shm) && Files.isWritable(shm) ? shm : FileIo.temporaryFolder();
    }

    static SharedMemory claim(Path root) {
        try {
            FileIo.list(root).stream()
                    .filter(entry -> String.valueOf(entry.getFileName()).startsWith(PREFIX))
                    .forEach(SharedMemory::clearIfDead);
            FileIo.requireRoom(root.resolve(PREFIX), BYTES_NEEDED);
            // It gets the name that other runs look for only once it is locked.
            Path unlocked = Files.createTempDirectory(root, "sparrow-starting-");
            FolderLock lock = FolderLock.tryAcquire(unlocked).orElseThrow();
            return new SharedMemory(
                    lock.rename(PREFIX + ProcessHandle.current().pid() + "-" + FileIo.randomName()), lock);
        } catch (IOException e) {
            throw Wording.cannot("use the shared memory in", root, e);
        }
    }

    Path aeronFolder() {
        return folder.resolve("aeron");
    }

    @Override
    public void close() throws IOException {
        delete();
        lock.close();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException _) {
            // The JVM is already shutting down, and the hook finds nothing left to do.
        }
    }

    private void delete() {
        IoUtil.delete(folder.toFile(), true);
    }

    private static void clearIfDead(Path folder) {
        try {
            if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
                Optional<FolderLock> lock = FolderLock.tryAcquire(folder);
                if (lock.isPresent()) {
                    IoUtil.delete(folder.toFile(), true);
                    lock.get().close();
                }
            }
        } catch (IOException _) {
            // It is another user's, or another run has just cleared it.
        }
    }
}
