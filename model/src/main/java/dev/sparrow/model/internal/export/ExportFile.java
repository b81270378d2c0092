package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * An export, or an export with the deltas that follow it, mapped into memory and checked whole. Any number of threads
 * may read it, until it is closed.
 */
public final class ExportFile implements AutoCloseable {
    /** The base first. */
    private final List<Layer> layers;

    private final List<LayeredTable> tables;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** It holds the layers until it is closed, so the caller may close them at once. */
    public ExportFile(List<Layer> layers) {
        this.layers = layers.stream().map(Layer::retain).toList();
        long seed = layers.getFirst().model().seed();
        tables = IntStream.range(0, layers.getFirst().model().tables().size())
                .mapToObj(table -> new LayeredTable(
                        layers.stream().map(layer -> layer.table(table)).toList(), seed))
                .toList();
    }

    /** Where an export belongs, such a name is a mistake. */
    public static boolean isNamedLikeALog(Path file) {
        return file.toString().matches("(?is).*\\.(csv|tsv|json|jsonl|ndjson)(\\.gz)?");
    }

    public static ExportFile open(Path file) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(
                    file + " is a folder, not an export. Make one with: sparrow export MODEL --out FILE");
        }
        try (var channel = FileIo.isOnDisk(file) ? FileChannel.open(file) : FileIo.anonymous()) {
            if (!FileIo.isOnDisk(file)) {
                // An entry of a jar cannot be mapped, but a copy can, and lasts as long as its mapping.
                Files.copy(file, Channels.newOutputStream(channel));
            }
            return map(file, channel);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    /** The model in a folder, with the same scores. It is written to a temporary file, which lasts as long as its mapping. */
    public static ExportFile copyOf(SavedModel saved, Path folder) {
        saved.manifest().model().requireLabels(folder);
        return copyOf(saved, List.of(), folder);
    }

    public static ExportFile copyOf(SavedModel saved, List<Buffer> attachments, Path folder) {
        try (var channel = FileIo.anonymous()) {
            ExportWriter.write(saved, Float.SIZE, attachments, channel, ExportWriter.RowListener.NONE);
            return map(folder, channel);
        } catch (IOException e) {
            throw Wording.cannot("write a temporary copy of the model in", FileIo.temporaryFolder(), e);
        }
    }

    /** One that can score. */
    public static ExportFile openModel(Path file) {
        return open(file).requireLabels(file);
    }

    /** This, if it can score. Otherwise it is closed, and refused under that name. */
    public ExportFile requireLabels(Path place) {
        try {
            model().requireLabels(place);
            return this;
        } catch (BadInputException e) {
            close();
            throw e;
        }
    }

    public boolean hasRowFor(int table, long id) {
        LayeredTable rows = tables.get(table);
        return rows.find(id, rows.homeOf(id)) != PackedTable.ABSENT;
    }

    public float[] vectors(int table, long[] ids) {
        int dim = model().tables().get(table).dim();
        LayeredTable rows = tables.get(table);
        try (Arena scratch = Arena.ofConfined()) {
            MemorySegment vectors = scratch.allocate(ValueLayout.JAVA_FLOAT, (long) ids.length * dim);
            for (int i = 0; i < ids.length; i++) {
                long home = rows.homeOf(ids[i]);
                rows.read(rows.find(ids[i], home), home, vectors.address() + (long) i * dim * Float.BYTES);
            }
            return vectors.toArray(ValueLayout.JAVA_FLOAT);
        }
    }

    public ModelSpec model() {
        return layers.getFirst().model();
    }

    public int bits() {
        return layers.getFirst().bits();
    }

    public long size() {
        return layers.stream().mapToLong(Layer::size).sum();
    }

    public long step() {
        return layers.getLast().step();
    }

    /** That of the model that was exported. */
    public String digest() {
        return layers.getLast().digest();
    }

    public long writtenRows(int table) {
        return tables.get(table).countRows();
    }

    /** What it holds besides the weights. Only a model that recommends has any. */
    public List<Buffer> attachments() {
        return layers.getFirst().attachments();
    }

    /** The base, and then its deltas from the oldest. */
    public List<Layer> layers() {
        return layers;
    }

    Buffer dense() {
        return layers.getLast().dense();
    }

    LayeredTable table(int index) {
        return tables.get(index);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            layers.forEach(Layer::close);
        }
    }

    private static ExportFile map(Path place, FileChannel channel) throws IOException {
        try (var layer = Layer.map(place, channel, Optional.empty())) {
            return new ExportFile(List.of(layer));
        }
    }
}
