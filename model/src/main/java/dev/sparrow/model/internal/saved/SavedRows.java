package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Records;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.batch.RowSource;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** The rows of a saved model, found where they lie in its mapped segments. A block is checked whole before any of it is used. Thread-safe. */
public final class SavedRows implements RowSource {
    /** A block that has been checked. */
    private record Block(TableSlice slice, int recordBytes, long rows, int count) {
        static final int NONE = -1;

        int indexOf(long row) {
            int first = 0;
            for (int left = count; left > 1; left -= left >>> 1) {
                int middle = first + (left >>> 1);
                first = Memory.longAt(rows, middle) <= row ? middle : first;
            }
            return Memory.longAt(rows, first) == row ? first : NONE;
        }

        long record(int index) {
            return rows + (long) count * Long.BYTES + (long) index * recordBytes;
        }

        long owner(int index) {
            return record(count) + (long) index * RowBlock.OWNER_BYTES;
        }
    }

    /** Some columns of a row, in the part with this number. */
    private record Piece(int part, Block block, int index) {
        long record() {
            return block.record(index);
        }
    }

    private record Part(
            SegmentReader reader,
            BlockDirectory directory,
            Buffer bytes,
            AtomicReferenceArray<@Nullable Block> checked) {}

    /** The newest first. */
    private final List<Part> parts = new ArrayList<>();

    private final List<TableSpec> tables;
    private final long turns;
    private final RowBlock room;
    private final long[] mostRows;

    /** It lasts as long as the readers, which stand oldest first, and the arena. */
    SavedRows(ModelSpec model, long turns, List<SegmentReader> readers, Arena arena) {
        this.turns = turns;
        tables = model.tables();
        room = new RowBlock(bytes -> Buffer.of(arena.allocate(bytes, Long.BYTES)));
        mostRows = new long[model.tables().size()];
        for (SegmentReader first : readers.reversed()) {
            var reader = new SegmentReader(first);
            BlockDirectory directory = reader.readDirectory(room);
            for (int block = 0; block < directory.blocks(); block++) {

                mostRows[directory.table(block)] += directory.count(block);
            }
            parts.add(new Part(reader, directory, reader.map(arena), new AtomicReferenceArray<>(directory.blocks())));
        }
    }

    /** A row counts once for each segment that has it. */
    public long mostRows(int table) {
        return mostRows[table];
    }

    public boolean hasRowFor(int table, long id) {
        TableSpec spec = tables.get(table);
        return spec.isCollisionFree() ? rowOf(table, id) != NO_ROW : counts(find(0, table, Rows.home(spec, id)));
    }

    /** It tries rows as an id map does, up to the first that has never had an id. */
    @Override
    public long rowOf(int table, long id) {
        TableSpec spec = tables.get(table);
        long row = Rows.home(spec, id);
        for (int probe = Rows.probes(spec); probe > 0; probe--, row = Rows.after(row, spec.bucketRows())) {
            Piece piece = find(0, table, row);
            long owner = piece == null ? 0 : piece.block().owner(piece.index());
            if (owner == 0 || Memory.longAt(owner, 1) == 0) {
                break;
            }
            if (Memory.longAt(owner, 0) == id) {
                return row;
            }
        }
        return NO_ROW;
    }

    /** Every save holds all columns of a row or none, so the newest pieces are of one save. */
    @Override
    public boolean read(TableSlice slice, long row, long record) {
        Piece piece = find(0, slice.index(), row);
        if (piece == null || !counts(piece)) {
            return false;
        }
        for (int columns = 0; ; ) {
            Records.copy(row, piece.block().slice(), piece.record(), slice, record);
            columns += piece.block().slice().sharedColumns(slice);
            if (columns == slice.columns()) {
                return true;
            }
            int last = piece.part();
            piece = find(last + 1, slice.index(), row);
            if (piece == null || columns > slice.columns()) {
                throw parts.get(last).reader().damaged("no segment holds the other columns of its row " + row);
            }
        }
    }

    /** An id of an exact table has no row while it waits for its min-count, or once it has expired. */
    private boolean counts(@Nullable Piece piece) {
        if (piece == null) {
            return false;
        }
        TableSlice slice = piece.block().slice();
        return !slice.table().isExact()
                || (Usage.hasWeights(slice.format(), piece.record())
                        && Usage.isAlive(slice.table().retention(), slice.format(), piece.record(), turns));
    }

    /** The row's newest piece from this part on. */
    private @Nullable Piece find(int firstPart, int table, long row) {
        for (int part = firstPart; part < parts.size(); part++) {
            Block block = blockOf(parts.get(part), table, row);
            if (block != null) {
                int index = block.indexOf(row);
                if (index != Block.NONE) {
                    return new Piece(part, block, index);
                }
            }
        }
        return null;
    }

    private @Nullable Block blockOf(Part part, int table, long row) {
        int number = part.directory().find(table, row);
        if (number == BlockDirectory.NONE) {
            return null;
        }
        Block block = part.checked().get(number);
        return block != null ? block : check(part, number);
    }

    /** It is read with calls, which name a fault of the disk where the mapping would end the process. */
    private synchronized Block check(Part part, int number) {
        Block block = part.checked().get(number);
        if (block == null) {
            part.reader().readBlock(part.directory(), number, room);
            block = new Block(
                    room.slice(),
                    room.slice().recordBytes(),
                    part.bytes().address() + part.directory().position(number) + Segment.BLOCK_HEADER_BYTES,
                    room.count());
            part.checked().set(number, block);
        }
        return block;
    }
}
