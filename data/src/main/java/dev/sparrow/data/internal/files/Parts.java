package dev.sparrow.data.internal.files;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files that a path stands for: itself, or those in the folder and the folders below it, in name order. */
public final class Parts {
    /** Deeper than any partitioning, so that only a loop of links gets here. */
    private static final int DEEPEST = 16;

    private Parts() {}

    public static List<Path> of(Path path) {
        List<Path> parts = new ArrayList<>();
        try {
            if (Files.isDirectory(path)) {
                TableFormats.refuseWithin(path);
                collect(path, 0, parts);
            } else {
                parts.add(path);
            }
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
        return parts;
    }

    /** Spark's rule. Markers, checksums and unfinished copies do not count, but a partition such as {@code _c0=1} does. */
    public static boolean counts(String name) {
        return !(name.startsWith(".") || (name.startsWith("_") && !name.contains("=")) || name.endsWith("._COPYING_"));
    }

    private static void collect(Path folder, int depth, List<Path> parts) throws IOException {
        if (depth > DEEPEST) {
            throw new IOException("its folders are nested over " + DEEPEST + " deep");
        }
        TableFormats.refuseTable(folder);
        for (Path entry : FileIo.list(folder)) {
            if (!counts(FileIo.nameOf(entry))) {
                continue;
            }
            if (Files.isDirectory(entry)) {
                collect(entry, depth + 1, parts);
            } else {
                parts.add(entry);
            }
        }
    }
}
