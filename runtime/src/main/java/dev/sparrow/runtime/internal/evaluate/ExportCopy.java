package dev.sparrow.runtime.internal.evaluate;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import java.nio.file.Path;
import java.util.Optional;

/** A temporary export of a saved model. On a CPU it gives the same bits twice as fast, once it is written. */
final class ExportCopy {
    private static final long FEWEST_ROWS = 200_000;

    /** To copy so many bytes of a model takes about as long as the export saves on one lookup. */
    private static final long BYTES_PER_LOOKUP = 16;

    /** Rows of 16 bits double in it. */
    private static final long GROWTH = 2;

    private ExportCopy() {}

    /** Empty if the devices are to score. The model's rows are still to read either way. */
    static Optional<ExportFile> of(SavedModel saved, Path folder, long rows, Settings settings) {
        if (!paysFor(saved.manifest(), rows, settings)) {
            return Optional.empty();
        }
        try (SavedModel source = saved.again()) {
            return Optional.of(ExportFile.copyOf(source, folder));
        } catch (BadInputException _) {
            // The devices need no room on disk, and name any damage that they meet.
            return Optional.empty();
        }
    }

    /** Several devices add a list up in parts, which rounds otherwise. The temporary folder may be memory, and others need it too. */
    private static boolean paysFor(Manifest saved, long rows, Settings settings) {
        long bytes = saved.dense().bytes()
                + saved.rows().stream().mapToLong(Segment::bytes).sum();
        DeviceSettings device = settings.devices().getFirst();
        return rows >= FEWEST_ROWS
                && bytes / BYTES_PER_LOOKUP <= rows * saved.model().features().size()
                && settings.devices().size() == 1
                && !device.isGpu()
                && GROWTH * bytes
                        <= Math.min(
                                device.memory(),
                                FileIo.temporaryFolder().toFile().getUsableSpace() / 2);
    }
}
