package dev.sparrow.model.internal.export;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Streams a saved model into one file: the dense weights, and only those rows that were written. */
public final class ExportWriter {
    static final long MAGIC = 0x0a50584557525053L; // "SPRWEXP\n", little-endian
    static final int VERSION = 2;
    static final int HEADER_BYTES = 16;

    /** The length of the JSON before it, and the checksum of the whole file up to that checksum. */
    static final int TRAILER_BYTES = 2 * Integer.BYTES;

    private static final int ATTACHMENT_ALIGNMENT = 64;
    private static final int CHUNK_BYTES = 1 << 20;

    private final SavedModel saved;
    private final int bits;
    private final PagedOutput file;
    private final RowPacker packer;
    private final Buffer chunk;

    private boolean hasRows;

    private ExportWriter(SavedModel saved, int bits, FileChannel channel, RowPacker packer) {
        this.saved = saved;
        this.bits = bits;
        file = new PagedOutput(channel, packer::allocate);
        this.packer = packer;
        chunk = packer.allocate(CHUNK_BYTES);
    }

    /** Returns the size of the file, which appears whole or not at all. */
    public static long write(SavedModel saved, int bits, Path target) {
        return write(saved, bits, List.of(), target);
    }

    public static long write(SavedModel saved, int bits, List<Buffer> attachments, Path target) {
        try (var packer = new RowPacker()) {
            FileIo.publish(target, channel -> new ExportWriter(saved, bits, channel, packer).writeAll(attachments));
            return Files.size(target);
        } catch (IOException e) {
            throw Wording.cannot("write", target, e);
        }
    }

    static void write(SavedModel saved, int bits, List<Buffer> attachments, FileChannel channel) throws IOException {
        try (var packer = new RowPacker()) {
            new ExportWriter(saved, bits, channel, packer).writeAll(attachments);
        }
    }

    /** Where an attachment starts that could start here. */
    static long aligned(long position) {
        return Math.ceilDiv(position, ATTACHMENT_ALIGNMENT) * ATTACHMENT_ALIGNMENT;
    }

    private void writeAll(List<Buffer> attachments) throws IOException {
        ModelSpec model = saved.manifest().model();
        file.put(FileIo.littleEndian(HEADER_BYTES)
                .putLong(MAGIC)
                .putInt(VERSION)
                .putInt(bits)
                .flip());
        file.put(saved.dense().floats(0, model.weights().count()).onHost().asByteBuffer());
        hasRows = saved.nextRows();
        List<Long> entries = new ArrayList<>();
        for (int table = 0; table < model.tables().size(); table++) {
            TableLayout layout =
                    writeEntries(table, new TableLayout(model.tables().get(table), bits, file.position(), 0));
            writeDirectory(layout);
            entries.add(layout.entries());
        }
        for (Buffer attachment : attachments) {
            file.put(ByteBuffer.allocate((int) (aligned(file.position()) - file.position())));
            for (ByteBuffer piece : attachment.pieces()) {
                file.put(piece);
            }
        }
        ByteBuffer json = StandardCharsets.UTF_8.encode(Json.write(new ExportDescription(
                saved.manifest().step(),
                saved.digest(),
                model.withoutState().withOffsets(model.schema().targets().firstOffset(0)),
                entries,
                attachments.stream().map(Buffer::bytes).toList())));
        int length = json.remaining();
        file.put(json);
        file.put(FileIo.littleEndian(Integer.BYTES).putInt(length).flip());
        file.endWithChecksum();
    }

    private TableLayout writeEntries(int table, TableLayout layout) throws IOException {
        long entries = 0;
        for (; hasRows && saved.rows().slice().index() == table; hasRows = saved.nextRows()) {
            RowBlock block = saved.rows();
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
            file.put(out.onHost().asByteBuffer());
            entries += block.count();
        }
        if (entries > TableLayout.MAX_ENTRIES) {
            throw new BadInputException(
                    "The table " + Wording.quote(layout.table().name())
                            + " has more written rows than an export holds, which is 2^32 - 1.");
        }
        return new TableLayout(layout.table(), bits, layout.offset(), entries);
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
            long span = TableLayout.keyAt(chunk.address() + inChunk * entryBytes, layout.keyBytes()) >>> shift;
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
