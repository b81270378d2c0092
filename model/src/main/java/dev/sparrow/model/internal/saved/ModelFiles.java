package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** The manifests in a model's folder: that of a finished model, and the checkpoints of a run that has not finished. */
public record ModelFiles(Path folder) {
    static final String FINISHED = "sparrow.manifest";
    static final Pattern CHECKPOINT = Pattern.compile("checkpoint-(\\d{1,18})-([0-9a-f]{16})\\.manifest");

    public Path finished() {
        return folder.resolve(FINISHED);
    }

    /** The newest first. A run that was killed just as it finished may have left its own, and those do not count. */
    public List<Path> checkpoints() {
        List<Path> all;
        try {
            all = Files.isDirectory(folder) ? FileIo.list(folder) : List.of();
        } catch (IOException e) {
            throw Wording.cannot("read", folder, e);
        }
        List<Path> checkpoints = all.stream()
                .filter(file -> CHECKPOINT.matcher(FileIo.nameOf(file)).matches())
                .sorted(Comparator.comparingLong(ModelFiles::stepOf).reversed())
                .toList();
        String finishedRun = checkpoints.isEmpty() ? "" : finishedRun();
        return checkpoints.stream()
                .filter(file -> !part(file, 2).equals(finishedRun))
                .toList();
    }

    public boolean hasSave() {
        return Files.exists(finished()) || !checkpoints().isEmpty();
    }

    public Path checkpoint(String run, long step) {
        return folder.resolve("checkpoint-" + step + "-" + run + ".manifest");
    }

    static long stepOf(Path checkpoint) {
        return Long.parseLong(part(checkpoint, 1));
    }

    private String finishedRun() {
        try {
            return Manifest.read(finished()).progress().run();
        } catch (BadInputException _) {
            // A finished model that is absent or damaged makes no checkpoint needless.
            return "";
        }
    }

    private static String part(Path checkpoint, int group) {
        return CHECKPOINT
                .matcher(FileIo.nameOf(checkpoint))
                .results()
                .findFirst()
                .orElseThrow()
                .group(group);
    }
}
