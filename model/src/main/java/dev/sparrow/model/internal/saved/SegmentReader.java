package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.LongFunction;

/**
 * Reads a segment once, front to back, in bounded memory. A block is handed out only after its checksum has matched,
 * and no size in the file is believed before it has been held against the manifest.
 *
 * <p>It passes over the blocks that are not wanted, by a header and row numbers that it has not checked. Every process of a run
 * sees the same bytes there, and one of them wants the block that they describe. So that one finds any damage.
 */
final class SegmentReader implements Closeable {
    private final ModelSpec model;
    private final Segment segment;
    private final Path file;
    private final FileChannel channel;
    private final SegmentChecksum checksum = new SegmentChecksum();
    private long position;
    private int table;
    private long lastRow = -1;

    SegmentReader(Path folder, ModelSpec model, Segment segment) {
        this.model = model;
        this.segment = segment;
        file = folder.resolve(segment.file());
        try {
            channel = FileChannel.open(file);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    /** The dense weights and then their optimizer state, or else the caller's bytes. */
    Buffer readDense(LongFunction<Buffer> memory) {
        readStart();
        boolean callers = !model.hasNetwork();
        ByteBuffer header = header(Segment.BLOCK_HEADER_BYTES);
        boolean sound =
                header.getInt() == Segment.DENSE && header.getInt() == (callers ? 0 : 1) && header.getInt() == 0;
        int size = header.getInt();
        int weights = model.weights().count();
        long bytes =
                callers ? size : model.dense().optimizer().denseFormat(weights).recordBytes();
        if (!sound || size < 0 || bytes > segment.bytes() || (!callers && size != weights)) {
            throw Damage.in(file, "its dense block has the wrong size");
        }
        Buffer dense = memory.apply(bytes);
        readChecked(dense);
        checkEnd();
        return dense;
    }

    /** Fills the block with the next rows of which some may be wanted. Returns false at the end. */
    boolean readRows(RowBlock block, WantedRows wanted) {
        if (position == 0) {
            readStart();
        }
        while (position < segment.bytes()) {
            readHeader(block);
            if (wanted.isAll() || !skipUnwanted(block, wanted)) {
                readBody(block);
                return true;
            }
        }
        checkEnd();
        return false;
    }

    BadInputException damaged(String how) {
        return Damage.in(file, how);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void readHeader(RowBlock block) {
        ByteBuffer header = header(Segment.BLOCK_HEADER_BYTES);
        int index = header.getInt();
        int count = header.getInt();
        block.reset(sliceOf(index, header.getInt(), header.getInt()));
        if (count < 1 || count > block.capacity()) {
            throw impossibleHeader();
        }
        lastRow = index == table ? lastRow : -1;
        table = index;
        block.setCount(count);
    }

    private boolean skipUnwanted(RowBlock block, WantedRows wanted) {
        long start = position;
        long first = read(FileIo.littleEndian(Long.BYTES)).getLong();
        position = start + block.rows().bytes() - Long.BYTES;
        long last = read(FileIo.littleEndian(Long.BYTES)).getLong();
        if (first <= lastRow || last < first || !block.slice().holds(last)) {
            throw rowsOutOfOrder();
        }
        if (wanted.overlaps(block.slice(), first, last)) {
            position = start;
            return false;
        }
        position += block.records().bytes() + block.owners().bytes();
        checksum.resumeFrom(read(FileIo.littleEndian(Integer.BYTES)).getInt());
        lastRow = last;
        return true;
    }

    private void readBody(RowBlock block) {
        readChecked(block.rows(), block.records(), block.owners());
        for (int i = 0; i < block.count(); i++) {
            if (block.row(i) <= lastRow || !block.slice().holds(block.row(i))) {
                throw rowsOutOfOrder();
            }
            lastRow = block.row(i);
        }
    }

    private BadInputException rowsOutOfOrder() {
        return Damage.in(file, "the block before byte " + position + " has rows out of order");
    }

    private void readStart() {
        ByteBuffer header = header(Long.BYTES + Integer.BYTES);
        if (header.getLong() != Segment.MAGIC) {
            throw Damage.in(file, "it does not start like a segment");
        }
        Damage.checkVersion(file, header.getInt(), Segment.VERSION);
    }

    private void checkEnd() {
        if (position != segment.bytes() || Integer.toUnsignedLong(checksum.value()) != segment.checksum()) {
            throw Damage.in(file, "it does not hold the weights that the manifest describes");
        }
    }

    private TableSlice sliceOf(int index, int firstColumn, int columns) {
        if (index < table || index >= model.tables().size()) {
            throw impossibleHeader();
        }
        TableSpec spec = model.tables().get(index);
        if (firstColumn < 0
                || columns < 1
                || columns > spec.dim() - firstColumn
                || (columns < spec.dim() && spec.optimizer().hasRowState())) {
            throw impossibleHeader();
        }
        return new TableSlice(spec, index, 0, spec.rows(), firstColumn, columns, false, 0);
    }

    private BadInputException impossibleHeader() {
        return Damage.in(file, "the block before byte " + position + " has an impossible header");
    }

    private ByteBuffer header(int bytes) {
        ByteBuffer header = read(FileIo.littleEndian(bytes));
        checksum.update(header.duplicate());
        return header;
    }

    private void readChecked(Buffer... parts) {
        for (Buffer part : parts) {
            checksum.update(read(part.onHost().asByteBuffer()));
        }
        if (read(FileIo.littleEndian(Integer.BYTES)).getInt() != checksum.value()) {
            throw Damage.in(file, "the checksum of the block before byte " + position + " does not match");
        }
    }

    private ByteBuffer read(ByteBuffer target) {
        try {
            if (position == 0 && channel.size() != segment.bytes()) {
                throw Damage.in(file, "it has " + channel.size() + " bytes instead of " + segment.bytes());
            }
            FileIo.readFully(channel, position, target);
        } catch (EOFException e) {
            throw Damage.in(file, "a block runs past its end");
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
        position += target.position();
        return target.flip();
    }
}
