package dev.sparrow.store.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.OwnerOnly;
import dev.sparrow.embedding.internal.count.Counters;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Files that have no name, so that not even a kill leaves one behind. Closing it closes them. Thread-safe. */
public final class ScratchFiles implements FileHome, AutoCloseable {
    private final Path folder;
    private final Supplier<String> names;
    private final Set<StoreFile> files = ConcurrentHashMap.newKeySet();

    /** A file has one of these names for a moment. */
    public ScratchFiles(Path folder, Supplier<String> names) {
        this.folder = folder;
        this.names = names;
    }

    StoreFile create() {
        Path name = folder.resolve(names.get());
        try {
            FileChannel channel = OwnerOnly.createFile(
                    name, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            var file = new StoreFile(this, name, channel, Alignment.NONE, new Counters());
            files.add(file);
            return file;
        } catch (IOException e) {
            throw cannot("write to", e);
        }
    }

    @Override
    public boolean forget(StoreFile file) {
        return files.remove(file);
    }

    @Override
    public BadInputException cannot(String verb, IOException cause) {
        return Wording.cannot(verb + " a checkpoint's scratch file in", folder, cause);
    }

    @Override
    public BadInputException damaged(String how) {
        return new BadInputException("A checkpoint's scratch file in " + folder + " is damaged: " + how
                + ". Check the disk; train goes on with --resume.");
    }

    @Override
    public void close() {
        files.forEach(StoreFile::delete);
    }
}
