package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Writes an export or a delta: the dense weights, the entries of each table in order of row, and the description. */
public final class LayerWriter implements AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 20;

    private final Arena arena = Arena.ofConfined();
    private final ModelSpec model;
    private final int bits;
    private final LayerKind kind;
    private final PagedOutput file;
    private final Buffer chunk;
    private final List<Long> entries = new ArrayList<>();
    private long tableStart;

    /** The model is as {@link ExportWriter#modelOf} gives it. */
    public LayerWriter(FileChannel channel, LayerKind kind, ModelSpec model, int bits) {
        this.model = model;
        this.bits = bits;
        this.kind = kind;
        file = new PagedOutput(channel, bytes -> Buffer.of(arena.allocate(bytes, Long.BYTES)));
        chunk = Buffer.of(arena.allocate(CHUNK_BYTES, Long.BYTES));
    }

    /** What follows the weights in the buffer is left out. */
    public void start(Buffer dense) throws IOException {
        file.putLong(kind.magic());
        file.putInt(kind.version());
        file.putInt(bits);
        file.put(dense.floats(0, model.weights().count()).onHost().asByteBuffer());
        tableStart = file.position();
    }

    /** The block's rows as entries, back to back. They last until the next block, or the table's end. */
    public Buffer pack(RowBlock block, RowPacker packer) {
        TableLayout layout = layout(0);
        Buffer out = chunk.slice(0, (long) block.count() * layout.entryBytes());
        for (int i = 0; i < block.count(); i++) {
            long entry = out.address() + (long) i * layout.entryBytes();
            Memory.copy(block.rows().address() + (long) i * Long.BYTES, entry, layout.keyBytes());
            if (layout.table().isCollisionFree()) {
                Memory.copy(block.owner(i), entry + layout.keyBytes(), Long.BYTES);
            }
        }
        packer.pack(
                block,
                new PackedRows(
                        out.address() + layout.weightsOffset(),
                        layout.entryBytes(),
                        layout.table().dim(),
                        bits));
        return out;
    }

    /** Whole entries of the current table. */
    public void put(long address, int bytes) throws IOException {
        file.put(address, bytes);
    }

    /** The entry by which a delta takes a row out of an exact table. */
    public void putDeleted(long row) throws IOException {
        file.putLong(row | TableLayout.DELETED);
        file.put(ByteBuffer.allocate(layout(0).entryBytes() - Long.BYTES));
    }

    public void endTable() throws IOException {
        TableLayout layout = layout((file.position() - tableStart) / layout(0).entryBytes());
        if (layout.entries() > TableLayout.MAX_ENTRIES) {
            throw new BadInputException(
                    "The table " + Wording.quote(layout.table().name())
                            + " has more written rows than an export holds, which is 2^32 - 1.");
        }
        writeDirectory(layout);
        entries.add(layout.entries());
        tableStart = file.position();
    }

    /** Only an export has attachments. */
    public void finish(long step, String digest, List<Buffer> attachments) throws IOException {
        for (Buffer attachment : attachments) {
            file.put(ByteBuffer.allocate((int) (Layer.aligned(file.position()) - file.position())));
            for (ByteBuffer piece : attachment.pieces()) {
                file.put(piece);
            }
        }
        ByteBuffer json = StandardCharsets.UTF_8.encode(Json.write(
                switch (kind) {
                    case EXPORT ->
                        new ExportDescription(
                                step,
                                digest,
                                model,
                                entries,
                                attachments.stream().map(Buffer::bytes).toList());
                    case DELTA -> new DeltaDescription(step, digest, entries);
                }));
        int length = json.remaining();
        file.put(json);
        file.putInt(length);
        file.endWithChecksum();
    }

    @Override
    public void close() {
        arena.close();
    }

    private TableLayout layout(long count) {
        return new TableLayout(model.tables().get(entries.size()), bits, tableStart, count);
    }

    /** The directory's size follows the count of entries, so it is made from reading them back. */
    private void writeDirectory(TableLayout layout) throws IOException {

        int entryBytes = layout.entryBytes();
        int chunkEntries = CHUNK_BYTES / entryBytes;
        int shift = layout.spanShift();
        long slot = 0;
        long word = 0;
        for (long entry = 0; entry < layout.entries(); entry++) {
            long inChunk = entry % chunkEntries;
            if (inChunk == 0) {
                Buffer part = chunk.slice(0, Math.min(chunkEntries, layout.entries() - entry) * entryBytes);
                file.read(layout.offset() + entry * entryBytes, part.onHost().asByteBuffer());
            }
            long span = TableLayout.rowAt(chunk.address() + inChunk * entryBytes, layout.keyBytes()) >>> shift;
            for (; slot < span >>> TableLayout.SLOT_SHIFT; slot++, word = entry) {
                file.putLong(word);
            }
            word |= 1L << (Integer.SIZE + span % Integer.SIZE);
        }
        for (; slot <= layout.slots(); slot++, word = layout.entries()) {
            file.putLong(word);
        }
    }
}
