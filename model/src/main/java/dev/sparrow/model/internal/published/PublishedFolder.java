package dev.sparrow.model.internal.published;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.Layer;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a published folder, which a publisher in any process may be changing. Thread-safe. */
public final class PublishedFolder {
    /** Each attempt after the first means that versions came and went while a few files were opened. */
    private static final int MOST_ATTEMPTS = 100;

    private PublishedFolder() {}

    /** Also true for a folder that has no version yet. */
    public static boolean isAt(Path folder) {
        return Files.exists(folder.resolve(ManifestFile.NAME));
    }

    /** Reads only the manifest. Empty while there is no version, or no folder. */
    public static Optional<PublishedManifest> read(Path folder) {
        return isAt(folder) ? ManifestFile.read(folder).summary() : Optional.empty();
    }

    /**
     * The version that is current now, which may be later than what {@link #read} has said. It shares the files that
     * {@code previous} has mapped, which has to stay open during the call. After that, each is closed on its own.
     */
    public static ExportFile open(Path folder, Optional<ExportFile> previous) {
        FileIo.requireOnDisk(folder);
        List<Layer> known = previous.map(ExportFile::layers).orElse(List.of());
        List<LayerName> names = layersOf(folder);
        for (int attempt = 1; ; attempt++) {
            try {
                return open(folder, names, known);
            } catch (BadInputException e) {
                if (!(e.getCause() instanceof IOException)) {
                    throw e;
                }
                // A publisher deletes a file only after it has written a manifest that does not need it.
                List<LayerName> tried = names;
                names = layersOf(folder);
                if (names.equals(tried) || attempt == MOST_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    static ExportFile open(Path folder, List<LayerName> names, List<Layer> known) {
        Map<LayerName, FileChannel> channels = new HashMap<>();
        List<Layer> layers = new ArrayList<>();
        Path file = folder;
        try {
            try {
                // All are opened before any is checked, since checking a large base can outlast the small deltas.
                for (LayerName name : names) {
                    file = folder.resolve(name.file());
                    if (find(name, known).isEmpty() && !channels.containsKey(name)) {
                        channels.put(name, FileChannel.open(file));
                    }
                }
                for (LayerName name : names) {
                    file = folder.resolve(name.file());
                    FileChannel channel = channels.get(name);
                    layers.add(
                            channel == null
                                    ? find(name, known).orElseThrow().retain()
                                    : Layer.map(file, channel, layers.stream().findFirst()));
                    LayerName.requireChecksum(file, layers.getLast().checksum(), name.checksum());
                }
            } finally {
                for (FileChannel channel : channels.values()) {
                    channel.close();
                }
            }
            return new ExportFile(layers);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        } finally {
            layers.forEach(Layer::close);
        }
    }

    private static Optional<Layer> find(LayerName name, List<Layer> known) {
        return known.stream()
                .filter(layer -> FileIo.nameOf(layer.file()).equals(name.file()) && layer.checksum() == name.checksum())
                .findFirst();
    }

    private static List<LayerName> layersOf(Path folder) {
        List<LayerName> names = isAt(folder) ? ManifestFile.read(folder).layers() : List.of();
        if (names.isEmpty()) {
            throw new BadInputException(
                    folder + " has no published version yet. Wait for sparrow train --publish to write the first.");
        }
        return names;
    }
}
