package dev.sparrow.data.internal.input;

import dev.sparrow.config.internal.Wording;
import java.nio.channels.FileChannel;
import java.util.Optional;

/** The bad rows of a log, which {@code count} counts, and its copies: a {@link RowMask} for each block, on disk, so that memory does not follow the input's size. Thread-safe. */
record SkippedRows(FileChannel channel, long count, String firstFault, long copies) {
    Optional<String> note(long rows) {
        return count == 0
                ? Optional.empty()
                : Optional.of("Skipped " + Wording.count(count) + (count == 1 ? " bad row of " : " bad rows of ")
                        + Wording.count(rows) + ". The first is " + firstFault);
    }
}
