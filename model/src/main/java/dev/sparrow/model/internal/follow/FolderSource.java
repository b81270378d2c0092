package dev.sparrow.model.internal.follow;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.FolderLock;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.published.PublishedFolder;
import dev.sparrow.model.internal.saved.ModelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** A published folder. Its files never change once a manifest names them, so they are mapped where they lie. */
record FolderSource(Path folder) implements ModelSource {
    /** What a new volume has, and what a publisher makes before its first manifest. */
    private static final Pattern HARMLESS =
            Pattern.compile("\\..*|lost\\+found|.*\\.draft|" + Pattern.quote(FolderLock.FILE_NAME));

    private record Stamp(long step, String digest, Instant publishedAt) {}

    /** Refuses a folder that no trainer publishes to, or ever could. */
    static FolderSource of(Path folder) {
        try {
            if (FileIo.list(folder).stream()
                            .allMatch(entry ->
                                    HARMLESS.matcher(FileIo.nameOf(entry)).matches())
                    || PublishedFolder.isAt(folder)) {
                return new FolderSource(folder);
            }
        } catch (IOException e) {
            throw Wording.cannot("read", folder, e);
        }
        var files = new ModelFiles(folder);
        throw new BadInputException(
                Files.exists(files.finished()) || !files.checkpoints().isEmpty()
                        ? folder + " is a training folder, not an export. Make one with: sparrow export " + folder
                                + " --out FILE"
                        : folder
                                + " is a folder, not an export, and holds no published model. Give an export, or the folder of train --publish.");
    }

    @Override
    public Optional<Offer> look() {
        return PublishedFolder.read(folder)
                .map(manifest -> new Offer(
                        new Stamp(manifest.step(), manifest.weightsDigest(), manifest.publishedAt()),
                        manifest.publishedAt(),
                        manifest.heldBackVersions()));
    }

    @Override
    public ExportFile open(Optional<ExportFile> previous) {
        return PublishedFolder.open(folder, previous);
    }
}
