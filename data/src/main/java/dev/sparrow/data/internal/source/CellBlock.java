package dev.sparrow.data.internal.source;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.Spelling;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some columns of the rows that one file has in one block. One thread reads block after block into it. */
public final class CellBlock {
    /** Lets a parser read 64 bytes at a time up to the text's end. */
    public static final int PADDING = Long.SIZE;

    private final @Nullable String[] faults = new String[Source.BLOCK_ROWS];
    private final long[] lines = new long[Source.BLOCK_ROWS];
    private Cells[] columns = {};
    private byte[] text = {};
    private @Nullable BlockPiece piece;
    private boolean hasLines;
    private IntPredicate wanted = _ -> true;

    /** In the order in which they were asked for. A row that has a fault is missing in each. */
    public Cells[] columns() {
        return columns;
    }

    public Cells column(int index) {
        return columns[index];
    }

    /** From now on, a source may leave out the other rows, as if their cells were missing. Rows count from the start of the block. */
    public void wantOnly(IntPredicate rows) {
        wanted = rows;
    }

    public boolean isWanted(int row) {
        return wanted.test(piece().offset() + row);
    }

    public BlockPiece piece() {
        return requireNonNull(piece);
    }

    public boolean isWellFormed(int row) {
        return faults[row] == null;
    }

    public void requireWellFormed(int row) {
        if (faults[row] != null) {
            throw new BadRowException(place(row) + ": " + faults[row]);
        }
    }

    /** The file, and the row's line or its number. */
    public String place(int row) {
        return piece().part().path() + (hasLines ? ", line " + lines[row] : ", row " + (piece().rowInFile() + row + 1));
    }

    /** The start of a message about a cell. */
    public String place(int row, String column) {
        return place(row) + ", column " + Wording.quote(column) + ": ";
    }

    /** A cell of the column with this place and name, in its plain form. Refuses one that could mean two things. */
    public Cells respelt(int column, String name, int row, Spelling spelling) {
        String cell = columns[column].string(row);
        return Cells.of(spelling.toPlain(cell)
                .orElseThrow(
                        () -> new BadInputException(place(row, name) + Wording.quote(cell) + " " + spelling.doubt())));
    }

    /** The block as its file has it. The cells may borrow from it. */
    public byte[] text() {
        return text;
    }

    byte[] room(int bytes) {
        if (text.length < bytes + PADDING) {
            text = new byte[bytes + bytes / 4 + PADDING];
        }
        return text;
    }

    public void setLine(int row, long line) {
        hasLines = true;
        lines[row] = line;
    }

    /** A fault of this row alone, which leaves the others readable. */
    public void setFault(int row, String fault) {
        faults[row] = fault;
    }

    void start(BlockPiece next, int width) {
        piece = next;
        hasLines = false;
        Arrays.fill(faults, null);
        if (columns.length != width) {
            columns = Stream.generate(Cells::new).limit(width).toArray(Cells[]::new);
        }
        for (Cells cells : columns) {
            cells.clear();
        }
    }
}
