package dev.sparrow.model.internal.saved;

import java.io.IOException;
import java.nio.file.Path;

/** Where a process writes its part of a save. */
public interface Segments {
    @FunctionalInterface
    interface Content {
        void writeTo(SegmentWriter segment) throws IOException;
    }

    Path path();

    /** For a file that is made there, and loses its name at once. */
    default String scratchName() {
        return Segment.newScratchName();
    }

    /** Writes and syncs a new segment of a run. Any thread may call it. */
    Segment write(String run, long step, Content content);
}
