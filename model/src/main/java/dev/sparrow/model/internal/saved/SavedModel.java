package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.table.RowBlock;
import dev.sparrow.model.internal.dense.DlrmShape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Reads a saved model once, front to back, in bounded memory. A block is handed out only after its checksum has
 * matched, and no size in the file is believed before it has been held against the manifest.
 */
public final class SavedModel implements AutoCloseable {
    private final Manifest manifest;
    private final Path file;
    private final FileChannel channel;
    private final CRC32C checksum = new CRC32C();
    private final WeightsDigest digest = new WeightsDigest();
    private final Arena arena = Arena.ofShared();
    private final RowBlock block = new RowBlock(bytes -> Buffer.of(arena.allocate(bytes, Long.BYTES)));
    private long position;
    private int table;
    private long lastRow = -1;

    private SavedModel(Manifest manifest, Path file) throws IOException {
        this.manifest = manifest;
        this.file = file;
        channel = FileChannel.open(file);
    }

    public static SavedModel open(Path folder) {
        Manifest manifest = Manifest.read(folder);
        Path file = folder.resolve(manifest.segment().file());
        try {
            return new SavedModel(manifest, file);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    public Manifest manifest() {
        return manifest;
    }

    /** The dense weights, then their optimizer state. Call it first. The buffer lives until {@link #close}. */
    public Buffer readDense() {
        ByteBuffer header = header(Long.BYTES + Integer.BYTES);
        if (header.getLong() != SegmentWriter.MAGIC) {
            throw Manifest.damaged(file, "it does not start like a segment");
        }
        Manifest.checkVersion(file, header.getInt());
        DlrmShape shape = DlrmShape.of(manifest.model());
        int count = shape.weightCount();
        long bytes = manifest.model().dense().optimizer().recordBytes(count);
        ByteBuffer counts = header(2 * Integer.BYTES);
        if (counts.getInt() != SegmentWriter.DENSE
                || counts.getInt() != count
                || bytes > manifest.segment().bytes()) {
            throw Manifest.damaged(file, "its dense block has the wrong size");
        }
        Buffer dense = Buffer.of(arena.allocate(bytes, Long.BYTES));
        readChecked(dense);
        digest.addDense(shape, dense);
        return dense;
    }

    /** Moves to the next block of rows. At the end it checks the whole model, and returns false. */
    public boolean nextRows() {
        if (position == manifest.segment().bytes()) {
            if (checksum.getValue() != manifest.segment().checksum()
                    || !digest.hex().equals(manifest.digest())) {
                throw Manifest.damaged(file, "it does not hold the weights that the manifest describes");
            }
            return false;
        }
        ByteBuffer counts = header(2 * Integer.BYTES);
        int index = counts.getInt();
        int count = counts.getInt();
        List<TableSpec> tables = manifest.model().tables();
        if (index < table
                || index >= tables.size()
                || count < 1
                || count > RowBlock.capacity(tables.get(index).recordBytes())) {
            throw Manifest.damaged(file, "the block before byte " + position + " has an impossible header");
        }
        lastRow = index == table ? lastRow : -1;
        table = index;
        block.setCount(count);
        readChecked(block.rows(), block.records(tables.get(index).recordBytes()));
        for (int i = 0; i < count; i++) {
            if (block.row(i) <= lastRow || block.row(i) >= tables.get(index).rows()) {
                throw Manifest.damaged(file, "the block before byte " + position + " has rows out of order");
            }
            lastRow = block.row(i);
        }
        digest.addRows(tables.get(index), block);
        return true;
    }

    /** The index of the table that the current rows belong to. */
    public int table() {
        return table;
    }

    /** The current rows, with their optimizer state. */
    public RowBlock rows() {
        return block;
    }

    /** Reads everything, for the sake of the checks. */
    public void verify() {
        readDense();
        boolean more = true;
        while (more) {
            more = nextRows();
        }
    }

    @Override
    public void close() {
        try (arena) {
            channel.close();
        } catch (IOException e) {
            throw Wording.cannot("close", file, e);
        }
    }

    private ByteBuffer header(int bytes) {
        ByteBuffer header = read(SegmentWriter.littleEndian(bytes));
        checksum.update(header.duplicate());
        return header;
    }

    private void readChecked(Buffer... parts) {
        for (Buffer part : parts) {
            checksum.update(read(part.onHost().asByteBuffer()));
        }
        if (read(SegmentWriter.littleEndian(Integer.BYTES)).getInt() != (int) checksum.getValue()) {
            throw Manifest.damaged(file, "the checksum of the block before byte " + position + " does not match");
        }
    }

    private ByteBuffer read(ByteBuffer target) {
        try {
            if (position == 0 && channel.size() != manifest.segment().bytes()) {
                throw Manifest.damaged(
                        file,
                        "it has " + channel.size() + " bytes instead of "
                                + manifest.segment().bytes());
            }
            FileIo.readFully(channel, position, target);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
        position += target.position();
        return target.flip();
    }
}
