package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A row of a call that cannot be scored. It keeps the place apart from the words, for a caller who reports them apart. */
public final class UnscorableRowException extends RuntimeException {
    /** Stands for the row of the shared columns. */
    public static final int SHARED = -1;

    private static final long serialVersionUID = 1L;

    private final int row;
    private final String column;

    /** The column is empty if the fault is of the whole row. */
    public UnscorableRowException(int row, String column, String message) {
        super(message);
        this.row = row;
        this.column = column;
    }

    /** The message names the place, and goes on with the reason. */
    public static UnscorableRowException at(int row, String column, @Nullable String reason) {
        return new UnscorableRowException(
                row,
                column,
                (row == SHARED ? "The shared" : "Row " + row + ",") + " column " + Wording.quote(column) + ": "
                        + reason);
    }

    public static UnscorableRowException alsoShared(int row, String column) {
        return new UnscorableRowException(
                row,
                column,
                "Row " + row + " has the column " + Wording.quote(column) + ", which is among the shared ones too.");
    }

    /** The start of a message for a column that is not among these keys. */
    public static String lacks(String subject, String column, Collection<String> keys) {
        return subject + " has no column " + Wording.quote(column) + "."
                + Wording.didYouMean(column, keys).replaceFirst("Did you mean (.*)\\?", "Is $1 misspelt?");
    }

    public int row() {
        return row;
    }

    public String column() {
        return column;
    }
}
