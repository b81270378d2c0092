package dev.sparrow.data.internal.source;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The files in a folder and in the folders below it, in name order. */
public final class Parts {
    /** Deeper than any partitioning, so that only a loop of links gets here. */
    private static final int DEEPEST = 16;

    private Parts() {}

    /** Spark and Hadoop keep their markers and checksums under names that start with an underscore or a dot. */
    public static List<Path> of(Path folder) {
        List<Path> parts = new ArrayList<>();
        try {
            collect(folder, 0, parts);
        } catch (IOException e) {
            throw Wording.cannot("read", folder, e);
        }
        return parts;
    }

    private static void collect(Path folder, int depth, List<Path> parts) throws IOException {
        if (depth > DEEPEST) {
            throw new IOException("its folders are nested over " + DEEPEST + " deep");
        }
        for (Path entry : FileIo.list(folder)) {
            String name = FileIo.nameOf(entry);
            if (name.startsWith(".") || name.startsWith("_")) {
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
