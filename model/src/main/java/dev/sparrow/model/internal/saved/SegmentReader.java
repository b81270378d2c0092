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
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads a segment, front to back or by its directory, in bounded memory. A block is handed out only after its checksum has matched,
 * and no size in the file is believed before it has been held against the manifest.
 */
final class SegmentReader implements Closeable {
    private final ModelSpec model;
    private final Segment segment;
    private final Path file;
    private final FileChannel channel;
    private final SegmentChecksum checksum = new SegmentChecksum();
    private long position;
    private int version;
    private int table;
    private long lastRow = -1;

    /** For passing over the blocks that are not wanted. */
    private @Nullable BlockDirectory directory;

    private int nextBlock;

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

    /** Another reader of the same open file. Only the first is closed. */
    SegmentReader(SegmentReader first) {
        model = first.model;
        segment = first.segment;
        file = first.file;
        channel = first.channel;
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
        if (version > 1 && !wanted.isAll()) {
            return readWanted(block, wanted);
        }
        if (position < segment.bytes() && readHeader(block)) {
            readBody(block);
            return true;
        }
        checkEnd();
        return false;
    }

    /** It comes before any rows. A segment of format 1 has no directory, so all of it is read, by way of the block. */
    BlockDirectory readDirectory(RowBlock block) {
        if (position == 0) {
            readStart();
        }
        if (version == 1 || position == segment.bytes()) {
            var found = new BlockDirectory();
            for (long start = position; readRows(block, WantedRows.ALL); start = position) {
                found.add(start, block, checksum.value());
            }
            return found;
        }
        position = segment.bytes() - 2 * Integer.BYTES;
        long start = segment.bytes()
                - directoryBytes(read(FileIo.littleEndian(Integer.BYTES)).getInt());
        seek(start);
        ByteBuffer header = header(Segment.BLOCK_HEADER_BYTES);
        if (header.getInt() != Segment.DIRECTORY) {
            throw impossibleHeader();
        }
        BlockDirectory found = readEntries(header.getInt());
        checkEnd();
        if (!found.isInOrder(model.tables().size())) {
            throw impossibleDirectory();
        }
        return found;
    }

    /** Reads and checks one block of the directory. */
    void readBlock(BlockDirectory directory, int number, RowBlock block) {
        seek(directory.position(number));
        if (!readHeader(block)) {
            throw impossibleHeader();
        }
        readBody(block);
        if (!directory.describes(number, block, checksum.value())) {
            throw damaged("the block before byte " + position + " is not the one that its directory describes");
        }
    }

    Buffer map(Arena arena) {
        try {
            return Buffer.of(channel.map(FileChannel.MapMode.READ_ONLY, 0, segment.bytes(), arena));
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    BadInputException damaged(String how) {
        return Damage.in(file, how);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** Goes to the start of a block, with the checksum that the one before it ends with. */
    private void seek(long start) {
        table = 0;
        lastRow = -1;
        if (start < Segment.START_BYTES || start >= segment.bytes()) {
            throw impossibleDirectory();
        }
        if (start == Segment.START_BYTES) {
            position = 0;
            checksum.resumeFrom(0);
            readStart();
        } else {
            position = start - Integer.BYTES;
            checksum.resumeFrom(read(FileIo.littleEndian(Integer.BYTES)).getInt());
        }
    }

    private static long directoryBytes(int blocks) {
        return Segment.BLOCK_HEADER_BYTES + (long) blocks * BlockDirectory.ENTRY_BYTES + 2 * Integer.BYTES;
    }

    private BlockDirectory readEntries(int blocks) {
        if (blocks < 1
                || blocks > Integer.MAX_VALUE / BlockDirectory.ENTRY_BYTES
                || position - Segment.BLOCK_HEADER_BYTES + directoryBytes(blocks) != segment.bytes()) {
            throw impossibleHeader();
        }
        ByteBuffer entries = header(blocks * BlockDirectory.ENTRY_BYTES);
        header(Integer.BYTES);
        readChecked();
        return new BlockDirectory(entries.position(entries.limit()));
    }

    /** Returns false once it has come to the directory, and has checked that. */
    private boolean readHeader(RowBlock block) {
        ByteBuffer header = header(Segment.BLOCK_HEADER_BYTES);
        int index = header.getInt();
        int count = header.getInt();
        if (index == Segment.DIRECTORY && version > 1) {
            readEntries(count);
            return false;
        }
        block.reset(sliceOf(index, header.getInt(), header.getInt()));
        if (count < 1 || count > block.capacity()) {
            throw impossibleHeader();
        }
        lastRow = index == table ? lastRow : -1;
        table = index;
        block.setCount(count);
        return true;
    }

    private boolean readWanted(RowBlock block, WantedRows wanted) {
        if (directory == null) {
            directory = readDirectory(block);
        }
        while (nextBlock < directory.blocks()) {
            int number = nextBlock++;
            TableSlice slice =
                    sliceOf(directory.table(number), directory.firstColumn(number), directory.columns(number));
            if (wanted.overlaps(slice, directory.firstRow(number), directory.lastRow(number))) {
                readBlock(directory, number, block);
                return true;
            }
        }
        return false;
    }

    private void readBody(RowBlock block) {
        readChecked(block.rows(), block.records(), block.owners());
        for (int i = 0; i < block.count(); i++) {
            if (block.row(i) <= lastRow || !block.slice().holds(block.row(i))) {
                throw damaged("the block before byte " + position + " has rows out of order");
            }
            lastRow = block.row(i);
        }
    }

    private BadInputException impossibleDirectory() {
        return damaged("its directory is impossible");
    }

    private void readStart() {
        ByteBuffer header = header(Segment.START_BYTES);
        if (header.getLong() != Segment.MAGIC) {
            throw Damage.in(file, "it does not start like a segment");
        }
        version = header.getInt();
        Damage.checkVersion(file, version, Segment.VERSION);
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
