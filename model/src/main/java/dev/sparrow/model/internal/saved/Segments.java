package dev.sparrow.model.internal.saved;

import java.io.IOException;

/** Where a process writes its part of a save. */
public interface Segments {
    @FunctionalInterface
    interface Content {
        void writeTo(SegmentWriter segment) throws IOException;
    }

    /** Writes and syncs a new segment of a run. */
    Segment write(String run, long step, Content content);
}
