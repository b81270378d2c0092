package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.embedding.internal.batch.RowBlock;
import java.nio.ByteBuffer;

/** Where the blocks of a segment lie, and which rows and columns each may have. It is kept as it is in the file. */
final class BlockDirectory {
    static final int ENTRY_BYTES = 44;
    static final int NONE = -1;

    private static final int POSITION = 0;
    private static final int FIRST_ROW = 8;
    private static final int LAST_ROW = 16;
    private static final int TABLE = 24;
    private static final int COUNT = 28;
    private static final int FIRST_COLUMN = 32;
    private static final int COLUMNS = 36;

    private ByteBuffer entries;

    BlockDirectory() {
        this(FileIo.littleEndian(64 * ENTRY_BYTES));
    }

    /** The entries lie before the buffer's position. */
    BlockDirectory(ByteBuffer entries) {
        this.entries = entries;
    }

    void add(long position, RowBlock block, int checksum) {
        if (entries.remaining() < ENTRY_BYTES) {
            entries = FileIo.littleEndian(Math.multiplyExact(entries.capacity(), 2))
                    .put(entries.flip());
        }
        entries.put(entryOf(position, block, checksum));
    }

    ByteBuffer bytes() {
        return entries.duplicate().flip();
    }

    int blocks() {
        return entries.position() / ENTRY_BYTES;
    }

    long position(int block) {
        return entries.getLong(block * ENTRY_BYTES + POSITION);
    }

    long firstRow(int block) {
        return entries.getLong(block * ENTRY_BYTES + FIRST_ROW);
    }

    long lastRow(int block) {
        return entries.getLong(block * ENTRY_BYTES + LAST_ROW);
    }

    int table(int block) {
        return entries.getInt(block * ENTRY_BYTES + TABLE);
    }

    int count(int block) {
        return entries.getInt(block * ENTRY_BYTES + COUNT);
    }

    int firstColumn(int block) {
        return entries.getInt(block * ENTRY_BYTES + FIRST_COLUMN);
    }

    int columns(int block) {
        return entries.getInt(block * ENTRY_BYTES + COLUMNS);
    }

    boolean describes(int block, RowBlock rows, int checksum) {
        return entries.slice(block * ENTRY_BYTES, ENTRY_BYTES).equals(entryOf(position(block), rows, checksum));
    }

    /** Whether the blocks ascend by table and row, in a model of so many tables. */
    boolean isInOrder(int tables) {
        int table = 0;
        long row = -1;
        for (int block = 0; block < blocks(); block++) {
            if (table(block) < table
                    || firstRow(block) <= (table(block) == table ? row : -1)
                    || lastRow(block) < firstRow(block)) {
                return false;
            }
            table = table(block);
            row = lastRow(block);
        }
        return table < tables;
    }

    /** The one block that may have the row, or {@link #NONE}. */
    int find(int table, long row) {
        int low = 0;
        for (int high = blocks(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (table(middle) < table || (table(middle) == table && lastRow(middle) < row)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < blocks() && table(low) == table && firstRow(low) <= row ? low : NONE;
    }

    private static ByteBuffer entryOf(long position, RowBlock block, int checksum) {
        return FileIo.littleEndian(ENTRY_BYTES)
                .putLong(position)
                .putLong(block.row(0))
                .putLong(block.row(block.count() - 1))
                .putInt(block.slice().index())
                .putInt(block.count())
                .putInt(block.slice().columnOffset())
                .putInt(block.slice().columns())
                .putInt(checksum)
                .flip();
    }
}
