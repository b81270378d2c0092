package dev.sparrow.model.internal.published;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.FolderLock;
import dev.sparrow.model.internal.saved.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A published folder, locked for its one publisher. */
final class PublisherFolder implements AutoCloseable {
    private static final Pattern MANIFEST_DRAFT =
            Pattern.compile(Pattern.quote(ManifestFile.NAME) + "\\.[0-9a-f]{16}\\.draft");

    private final Path folder;
    private final FolderLock lock;

    PublisherFolder(Path folder) {
        this.folder = FileIo.requireOnDisk(folder);
        try {
            FileIo.createFolders(folder);
            for (Path entry : FileIo.list(folder)) {
                String name = FileIo.nameOf(entry);
                if (!name.equals(ManifestFile.NAME)
                        && !ModelFolder.isHarmless(name)
                        && !MANIFEST_DRAFT.matcher(name).matches()
                        && !LayerName.FILES.matcher(name).matches()) {
                    throw new BadInputException(folder + " holds " + Wording.quote(name)
                            + ", which is no part of a published model. Choose an empty or new folder for --publish.");
                }
            }
            lock = FolderLock.tryAcquire(folder)
                    .orElseThrow(() -> new BadInputException(
                            "Another run is using " + folder + ". Wait for it, or choose another --publish."));
        } catch (IOException e) {
            throw Wording.cannot("publish to", folder, e);
        }
    }

    /** False once the lock's file is gone, as it is when the folder has been deleted. */
    boolean isLocked() {
        return lock.isHeld();
    }

    /** Deletes every other layer, with its ledger and its drafts. */
    void keepOnly(Set<String> layers) {
        try {
            for (Path file : FileIo.list(folder)) {
                Matcher name = LayerName.FILES.matcher(FileIo.nameOf(file));
                if (name.matches()
                        ? !layers.contains(name.group(1))
                        : MANIFEST_DRAFT.matcher(FileIo.nameOf(file)).matches()) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw Wording.cannot("tidy", folder, e);
        }
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw Wording.cannot("unlock", folder, e);
        }
    }
}
