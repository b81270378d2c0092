package dev.sparrow.actors.internal.transport;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.file.PrivateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where Aeron's files go. */
public final class SharedMemory {
    /** Three terms, and the driver's control file. */
    public static final long BYTES_NEEDED = 3L * DataPlane.TERM_BYTES + (10 << 20);

    private static final String PREFIX = "sparrow-aeron-";

    private SharedMemory() {}

    /** {@code /dev/shm} where there is one; else the temporary folder. */
    public static Path root() {
        Path shm = Path.of("/dev/shm");
        return Files.isDirectory(shm) && Files.isWritable(shm) ? shm : FileIo.temporaryFolder();
    }

    static PrivateFolder claim(Path root) {
        try {
            PrivateFolder folder = PrivateFolder.claim(root, PREFIX);
            try {
                FileIo.requireRoom(root.resolve(PREFIX), BYTES_NEEDED);
                return folder;
            } catch (IOException e) {
                folder.close();
                throw e;
            }
        } catch (IOException e) {
            throw Wording.cannot("use the shared memory in", root, e);
        }
    }
}
