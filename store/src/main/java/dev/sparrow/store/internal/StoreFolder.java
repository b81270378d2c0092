package dev.sparrow.store.internal;

import com.sun.nio.file.ExtendedOpenOption;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.FolderLock;
import dev.sparrow.config.internal.file.OwnerOnly;
import dev.sparrow.config.internal.file.PrivateFolder;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.embedding.internal.count.Counters;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** The locked folder of a run's row stores, with their open files. It clears what dead runs left, and leaves nothing itself. */
public final class StoreFolder implements FileHome, AutoCloseable {
    private static final Pattern OWN_FILE = Pattern.compile("sparrow-\\d+\\.(rows|index|sort)");

    private static final int SECTOR = 512;

    private final Path path;
    private final Closeable claim;
    private final Set<StoreFile> files = ConcurrentHashMap.newKeySet();
    private final AtomicLong filesMade = new AtomicLong();

    private StoreFolder(Path path, Closeable claim) {
        this.path = path;
        this.claim = claim;
    }

    /** Files in the folder that are no store's are left alone. */
    public static StoreFolder claim(Path folder) {
        try {
            boolean created = !Files.isDirectory(folder);
            Files.createDirectories(folder);
            FolderLock lock = FolderLock.tryAcquire(folder)
                    .orElseThrow(() -> new BadInputException("Another run holds the row store in " + folder
                            + ". Wait for it, or set store.directory to another folder."));
            try {
                clear(folder);
            } catch (IOException e) {
                lock.close();
                throw e;
            }
            return new StoreFolder(folder, () -> {
                try (lock) {
                    clear(folder);
                    Files.deleteIfExists(folder.resolve(FolderLock.FILE_NAME));
                    if (created && FileIo.list(folder).isEmpty()) {
                        Files.delete(folder);
                    }
                }
            });
        } catch (IOException e) {
            throw cannot("write to", folder, e);
        }
    }

    /** Clears a folder that a dead run may have left, and removes it if nothing else is in it. */
    public static void remove(Path folder) {
        claim(folder).close();
        try {
            if (!Files.isSymbolicLink(folder) && FileIo.list(folder).isEmpty()) {
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw cannot("clear", folder, e);
        }
    }

    /** A new folder inside this one, which many runs may share. */
    public static StoreFolder inside(Path root) {
        try {
            PrivateFolder folder = PrivateFolder.claim(root, "sparrow-store-");
            return new StoreFolder(folder.path(), folder);
        } catch (IOException e) {
            throw cannot("write to", root, e);
        }
    }

    @Override
    public void close() {
        try (claim) {
            files.forEach(StoreFile::delete);
        } catch (IOException e) {
            throw cannot("clear", path, e);
        }
    }

    /** Tries whether the disk reads less than a block of the file system, which the JDK holds every call to. */
    Alignment directAlignment() {
        int block = blockBytes();
        StoreFile file = create("rows", new Alignment(block, block), new Counters());
        try (var arena = Arena.ofConfined()) {
            var space = new Workspace(Buffer.of(arena.allocate(block, block)), block);
            file.write(0, space, 0, block);
            boolean fine =
                    block > SECTOR && Linux.read(file.descriptor(), space.address(SECTOR), SECTOR, SECTOR) == SECTOR;
            return new Alignment(block, fine ? SECTOR : block);
        } finally {
            file.delete();
        }
    }

    private int blockBytes() {
        try {
            return Math.toIntExact(Files.getFileStore(path).getBlockSize());
        } catch (IOException e) {
            throw cannot("find, for store.direct-io, the block size of", e);
        }
    }

    @Override
    public boolean forget(StoreFile file) {
        return files.remove(file);
    }

    /** Any thread may call it. */
    StoreFile create(String suffix, Alignment alignment, Counters counters) {
        boolean direct = alignment.isDirect();
        List<OpenOption> options = new ArrayList<>(List.of(StandardOpenOption.READ, StandardOpenOption.WRITE));
        if (direct) {
            options.add(ExtendedOpenOption.DIRECT);
        }
        try {
            Path name = path.resolve("sparrow-" + filesMade.getAndIncrement() + "." + suffix);
            var file = new StoreFile(
                    this, name, OwnerOnly.createFile(name, options.toArray(OpenOption[]::new)), alignment, counters);
            files.add(file);
            return file;
        } catch (IOException e) {
            throw cannot(direct ? "open, with store.direct-io," : "write to", e);
        } catch (UnsupportedOperationException e) {
            throw new BadInputException(
                    "The file system of " + path + " has no direct I/O. Set store.direct-io = false.", e);
        }
    }

    @Override
    public BadInputException cannot(String verb, IOException cause) {
        return cannot(verb, path, cause);
    }

    @Override
    public BadInputException damaged(String how) {
        return new BadInputException("The row store in " + path + " is damaged: " + how
                + ". It is only a working copy, so check the disk and run again; train goes on with --resume.");
    }

    private static BadInputException cannot(String verb, Path folder, IOException cause) {
        String message =
                Wording.cannot(verb + " the row store in", folder, cause).getMessage();
        return new BadInputException(message + " The setting store.directory chooses the folder.", cause);
    }

    private static void clear(Path folder) throws IOException {
        for (Path entry : FileIo.list(folder)) {
            if (OWN_FILE.matcher(FileIo.nameOf(entry)).matches()) {
                Files.delete(entry);
            }
        }
    }
}
