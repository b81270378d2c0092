package dev.sparrow.model.internal.encoding;

import dev.sparrow.config.internal.Wording;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A cell that its column cannot take. The reader of the file adds the place. */
public final class BadCellException extends RuntimeException {
    public static final String MISSING_LABEL = "the label is missing. Every example needs one.";

    private static final long serialVersionUID = 1L;

    BadCellException(String cell, String complaint) {
        this(Wording.quote(cell) + " " + complaint);
    }

    private BadCellException(String message) {
        super(message);
    }

    /** For a column that takes one value. A list gets a complaint of its own, since its items may well be right. */
    static BadCellException ofSingle(Cells cells, int row, String complaint) {
        if (cells.kind(row) != Cells.LIST) {
            return new BadCellException(cells.string(row), complaint);
        }
        return ofList(IntStream.range(cells.from(row), cells.to(row))
                .mapToObj(cells.items()::string)
                .collect(Collectors.joining(", ", "[", "]")));
    }

    static BadCellException ofList(String cell) {
        return new BadCellException(cell, "is a list, but the model takes one value here.");
    }

    static BadCellException missingLabel() {
        return new BadCellException(MISSING_LABEL);
    }
}
