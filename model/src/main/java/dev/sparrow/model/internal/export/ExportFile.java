package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.model.internal.saved.Damage;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32C;

/** An export, mapped into memory and checked whole. Any number of threads may read it, until it is closed. */
public final class ExportFile implements AutoCloseable {
    private static final int MAX_JSON_BYTES = 64 << 20;

    private final Path file;
    private final Arena arena;
    private final Buffer bytes;
    private final int bits;
    private final ExportDescription description;
    private final ModelSpec model;
    private final Buffer dense;
    private final List<PackedTable> tables = new ArrayList<>();
    private final List<Buffer> attachments = new ArrayList<>();

    private ExportFile(Path file, Arena arena, Buffer bytes) {
        this.file = file;
        this.arena = arena;
        this.bytes = bytes;
        long jsonEnd = bytes.bytes() - ExportWriter.TRAILER_BYTES;
        if (jsonEnd < ExportWriter.HEADER_BYTES || Memory.longAt(bytes.address(), 0) != ExportWriter.MAGIC) {
            throw new BadInputException(
                    file
                            + " is not an export in the format sparrow, or its start is damaged. Make one with: sparrow export MODEL --format sparrow --out FILE");
        }
        Damage.checkVersion(file, Memory.intAt(bytes.address(), 2), ExportWriter.VERSION);
        verifyChecksum();
        bits = Memory.intAt(bytes.address(), 3);
        int length = Memory.intAt(bytes.address() + jsonEnd, 0);
        require(length >= 0 && length <= Math.min(MAX_JSON_BYTES, jsonEnd) && PackedRows.WIDTHS.contains(bits));
        description = Json.read(
                StandardCharsets.UTF_8
                        .decode(bytes.slice(jsonEnd - length, length).onHost().asByteBuffer())
                        .toString(),
                ExportDescription.class,
                file);
        model = description.model();
        List<Long> entries = description.entries();
        long denseBytes = (long) model.weights().count() * Float.BYTES;
        long offset = ExportWriter.HEADER_BYTES + denseBytes;
        require(entries.size() == model.tables().size());
        for (TableSpec table : model.tables()) {
            var layout = new TableLayout(table, bits, offset, entries.get(tables.size()));
            require(layout.end() <= jsonEnd);
            tables.add(new PackedTable(layout, bytes.address(), model.seed()));
            require(tables.getLast().hasSoundDirectory());
            offset = layout.end();
        }
        for (long attached : description.attachments()) {
            offset = ExportWriter.aligned(offset);
            require(attached <= jsonEnd - offset);
            attachments.add(bytes.slice(offset, attached));
            offset += attached;
        }
        require(offset == jsonEnd - length);
        dense = bytes.slice(ExportWriter.HEADER_BYTES, denseBytes);
        if (!dense.holdsFiniteFloats()) {
            throw Damage.in(file, "a dense weight is not a finite number");
        }
    }

    public static ExportFile open(Path file) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(
                    file + " is a folder, not an export. Make one with: sparrow export MODEL --out FILE");
        }
        var arena = Arena.ofShared();
        try (var channel = FileIo.isOnDisk(file) ? FileChannel.open(file) : FileIo.anonymous()) {
            if (!FileIo.isOnDisk(file)) {
                // An entry of a jar cannot be mapped, but a copy can, and lasts as long as its mapping.
                Files.copy(file, Channels.newOutputStream(channel));
            }
            return new ExportFile(
                    file, arena, Buffer.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)));
        } catch (IOException e) {
            arena.close();
            throw Wording.cannot("read", file, e);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    /** The model in a folder, with the same scores. It is written to a temporary file, which lasts as long as its mapping. */
    public static ExportFile copyOf(SavedModel saved, Path folder) {
        saved.manifest().model().requireLabels(folder);
        return copyOf(saved, List.of(), folder);
    }

    public static ExportFile copyOf(SavedModel saved, List<Buffer> attachments, Path folder) {
        var arena = Arena.ofShared();
        try (var channel = FileIo.anonymous()) {
            ExportWriter.write(saved, Float.SIZE, attachments, channel);
            return new ExportFile(
                    folder, arena, Buffer.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)));
        } catch (IOException e) {
            arena.close();
            throw Wording.cannot("write a temporary copy of the model in", FileIo.temporaryFolder(), e);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    /** One that can score. */
    public static ExportFile openModel(Path file) {
        ExportFile export = open(file);
        try {
            export.model.requireLabels(file);
            return export;
        } catch (BadInputException e) {
            export.close();
            throw e;
        }
    }

    public boolean hasRowFor(int table, long id) {
        PackedTable rows = tables.get(table);
        return rows.find(id, rows.homeOf(id)) != PackedTable.ABSENT;
    }

    public float[] vectors(int table, long[] ids) {
        int dim = model.tables().get(table).dim();
        PackedTable rows = tables.get(table);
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
        return model;
    }

    public int bits() {
        return bits;
    }

    public long size() {
        return bytes.bytes();
    }

    public long step() {
        return description.step();
    }

    /** That of the model that was exported. */
    public String digest() {
        return description.weightsDigest();
    }

    public long writtenRows(int table) {
        return tables.get(table).entries();
    }

    /** What it holds besides the weights. Only a model that recommends has any. */
    public List<Buffer> attachments() {
        return Collections.unmodifiableList(attachments);
    }

    Buffer dense() {
        return dense;
    }

    PackedTable table(int index) {
        return tables.get(index);
    }

    @Override
    public void close() {
        arena.close();
    }

    private void verifyChecksum() {
        long end = bytes.bytes() - Integer.BYTES;
        var checksum = new CRC32C();
        bytes.slice(0, end).pieces().forEach(checksum::update);
        if ((int) checksum.getValue() != Memory.intAt(bytes.address() + end, 0)) {
            throw Damage.in(file, "its checksum does not match, so it was cut short or changed");
        }
    }

    private void require(boolean sound) {
        if (!sound) {
            throw Damage.in(file, "its parts do not have the sizes that it states");
        }
    }
}
