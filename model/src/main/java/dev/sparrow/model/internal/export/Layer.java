package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.model.internal.saved.Damage;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An export or a delta, mapped into memory and checked whole. Any number of threads may read it. It is unmapped once it
 * has been closed by whoever mapped it, and once more for each {@link #retain}.
 */
public final class Layer implements AutoCloseable {
    private static final int HEADER_BYTES = 16;

    /** The length of the JSON before it, and the checksum of the whole file up to that checksum. */
    private static final int TRAILER_BYTES = 2 * Integer.BYTES;

    private static final int ATTACHMENT_ALIGNMENT = 64;
    private static final int MAX_JSON_BYTES = 64 << 20;

    private final AtomicInteger holders = new AtomicInteger(1);
    private final Path file;
    private final Arena arena;
    private final Buffer bytes;
    private final int bits;
    private final ExportDescription description;
    private final Buffer dense;
    private final List<PackedTable> tables = new ArrayList<>();
    private final List<Buffer> attachments = new ArrayList<>();

    private Layer(Path file, Arena arena, Buffer bytes, Optional<Layer> base) {
        this.file = file;
        this.arena = arena;
        this.bytes = bytes;
        LayerKind kind = base.isPresent() ? LayerKind.DELTA : LayerKind.EXPORT;
        long jsonEnd = bytes.bytes() - TRAILER_BYTES;
        if (jsonEnd < HEADER_BYTES || Memory.longAt(bytes.address(), 0) != kind.magic()) {
            throw base.isPresent()
                    ? Damage.in(file, "it does not start like a delta")
                    : new BadInputException(file
                            + " is not an export in the format sparrow, or its start is damaged. "
                            + (ExportFile.isNamedLikeALog(file)
                                    ? "It is named like a log, but stands where a model belongs. Name the model first, and give compare its files after --on."
                                    : "Make one with: sparrow export MODEL --format sparrow --out FILE"));
        }
        Damage.checkVersion(file, Memory.intAt(bytes.address(), 2), kind.version());
        verifyChecksum();
        bits = Memory.intAt(bytes.address(), 3);
        int length = Memory.intAt(bytes.address() + jsonEnd, 0);
        require(length >= 0 && length <= Math.min(MAX_JSON_BYTES, jsonEnd) && PackedRows.WIDTHS.contains(bits));
        description = describe(bytes.slice(jsonEnd - length, length), base);
        List<Long> entries = description.entries();
        long denseBytes = (long) description.model().weights().count() * Float.BYTES;
        long offset = HEADER_BYTES + denseBytes;
        require(entries.size() == description.model().tables().size());
        for (TableSpec table : description.model().tables()) {
            var layout = new TableLayout(table, bits, offset, entries.get(tables.size()));
            require(layout.end() <= jsonEnd);
            tables.add(new PackedTable(layout, bytes.address()));
            require(tables.getLast().hasSoundDirectory());
            offset = layout.end();
        }
        for (long attached : description.attachments()) {
            offset = aligned(offset);
            require(attached <= jsonEnd - offset);
            attachments.add(bytes.slice(offset, attached));
            offset += attached;
        }
        require(offset == jsonEnd - length);
        dense = bytes.slice(HEADER_BYTES, denseBytes);
        if (!dense.holdsFiniteFloats()) {
            throw Damage.in(file, "a dense weight is not a finite number");
        }
    }

    /** An export or, with a base, a delta of that. The mapping outlasts the channel. Errors name {@code file}. */
    public static Layer map(Path file, FileChannel channel, Optional<Layer> base) throws IOException {
        var arena = Arena.ofShared();
        try {
            return new Layer(
                    file, arena, Buffer.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)), base);
        } catch (IOException | RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    /** Where an attachment starts that could start here. */
    static long aligned(long position) {
        return Math.ceilDiv(position, ATTACHMENT_ALIGNMENT) * ATTACHMENT_ALIGNMENT;
    }

    /** One more holder of it. The caller has to be sure that it is still held. */
    public Layer retain() {
        if (holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw new IllegalStateException(file + " has been closed.");
        }
        return this;
    }

    /** Reads all of it, as the file may have changed under its mapping. */
    public void verifyChecksum() {
        Damage.checkEnding(file, bytes);
    }

    public Path file() {
        return file;
    }

    public long size() {
        return bytes.bytes();
    }

    public long checksum() {
        return Damage.endingChecksum(bytes);
    }

    public int bits() {
        return bits;
    }

    public ModelSpec model() {
        return description.model();
    }

    public long step() {
        return description.step();
    }

    public String digest() {
        return description.weightsDigest();
    }

    public Buffer dense() {
        return dense;
    }

    public PackedTable table(int index) {
        return tables.get(index);
    }

    List<Buffer> attachments() {
        return Collections.unmodifiableList(attachments);
    }

    @Override
    public void close() {
        if (holders.decrementAndGet() == 0) {
            arena.close();
        }
    }

    private ExportDescription describe(Buffer json, Optional<Layer> base) {
        String text =
                StandardCharsets.UTF_8.decode(json.onHost().asByteBuffer()).toString();
        if (base.isEmpty()) {
            return Json.read(text, ExportDescription.class, file);
        }
        require(bits == base.get().bits());
        DeltaDescription delta = Json.read(text, DeltaDescription.class, file);
        return new ExportDescription(
                delta.step(), delta.weightsDigest(), base.get().model(), delta.entries(), List.of());
    }

    private void require(boolean sound) {
        if (!sound) {
            throw Damage.in(file, "its parts do not have the sizes that it states");
        }
    }
}
