package dev.sparrow.model.internal.saved;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.file.FolderLock;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** The locked folder that a run saves to. A model that is already there stays until the new one is whole. */
public final class ModelFolder implements AutoCloseable {
    private static final Pattern OWN_FILE = Pattern.compile(
            "(" + Manifest.Segment.FILE_NAME + "|" + Pattern.quote(Manifest.FILE_NAME) + ")(\\.[0-9a-f]{16}\\.draft)?");
    private static final Set<String> HARMLESS = Set.of(FolderLock.FILE_NAME, ".DS_Store", "lost+found");

    @FunctionalInterface
    public interface Rows {
        void writeTo(SegmentWriter segment) throws IOException;
    }

    private final Path folder;
    private final FolderLock lock;
    private final boolean created;

    private ModelFolder(Path folder, FolderLock lock, boolean created) {
        this.folder = folder;
        this.lock = lock;
        this.created = created;
    }

    public static ModelFolder claim(Path folder) {
        try {
            boolean created = !Files.isDirectory(folder);
            Files.createDirectories(folder);
            for (Path entry : FileIo.list(folder)) {
                if (!isOwn(entry) && !HARMLESS.contains(nameOf(entry))) {
                    throw new BadInputException(folder + " holds " + Wording.quote(nameOf(entry))
                            + ", which is no part of a Sparrow model. Choose an empty or new folder for --out.");
                }
            }
            FolderLock lock = FolderLock.tryAcquire(folder)
                    .orElseThrow(() -> new BadInputException(
                            "Another run is training in " + folder + ". Wait for it, or choose another --out."));
            return new ModelFolder(folder, lock, created);
        } catch (IOException e) {
            throw Wording.cannot("write to", folder, e);
        }
    }

    /** Refuses to write some other file into a model's folder, where it could replace a part of the model. */
    public static void requireOutside(Path file) {
        if (Files.exists(file.resolveSibling(Manifest.FILE_NAME))) {
            throw new BadInputException(
                    file + " is inside a model's folder, which has to hold nothing else. Choose another --out.");
        }
    }

    /** Saves a model. {@code dense} holds the dense weights and then their optimizer state. */
    public Manifest save(ModelSpec model, long step, Config settings, Buffer dense, Rows rows) {
        String name = FileIo.randomName() + ".segment";
        var described = new AtomicReference<Manifest>();
        try {
            FileIo.publish(folder.resolve(name), channel -> {
                var segment = new SegmentWriter(channel, model, dense);
                rows.writeTo(segment);
                described.set(segment.describe(name, step, settings));
            });
            Manifest manifest = requireNonNull(described.get());
            manifest.write(folder);
            for (Path entry : FileIo.list(folder)) {
                if (isOwn(entry) && !Set.of(name, Manifest.FILE_NAME).contains(nameOf(entry))) {
                    Files.delete(entry);
                }
            }
            return manifest;
        } catch (IOException e) {
            throw Wording.cannot("save the model in", folder, e);
        }
    }

    /** A run that saved nothing leaves no new folder behind. */
    @Override
    public void close() {
        try (lock) {
            if (created && FileIo.list(folder).size() == 1) {
                Files.delete(folder.resolve(FolderLock.FILE_NAME));
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw Wording.cannot("tidy", folder, e);
        }
    }

    private static boolean isOwn(Path entry) {
        return OWN_FILE.matcher(nameOf(entry)).matches();
    }

    private static String nameOf(Path entry) {
        return String.valueOf(entry.getFileName());
    }
}
