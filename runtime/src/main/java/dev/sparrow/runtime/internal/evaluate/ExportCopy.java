package dev.sparrow.runtime.internal.evaluate;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.Segment;

/** When to score from a temporary export of a saved model. On a CPU that gives the same bits twice as fast, once it is written. */
final class ExportCopy {
    private static final long FEWEST_ROWS = 200_000;

    /** To copy so many bytes of a model takes about as long as the export saves on one lookup. */
    private static final long BYTES_PER_LOOKUP = 16;

    /** Rows of 16 bits double in it, and others need the temporary folder too. */
    private static final long ROOM_PER_BYTE = 4;

    private ExportCopy() {}

    static boolean paysFor(Manifest saved, long rows, Settings settings) {
        long bytes = saved.rows().stream().mapToLong(Segment::bytes).sum();
        return rows >= FEWEST_ROWS
                && bytes / BYTES_PER_LOOKUP <= rows * saved.model().features().size()
                && settings.devices().stream().noneMatch(DeviceSettings::isGpu)
                && bytes
                        <= settings.devices().stream()
                                .mapToLong(DeviceSettings::memory)
                                .sum()
                && bytes <= FileIo.temporaryFolder().toFile().getUsableSpace() / ROOM_PER_BYTE;
    }
}
