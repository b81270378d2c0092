package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.JsonCells;

/** What no file may exceed, whatever its format. They keep a small file from filling the memory. */
public final class Limits {
    public static final int COLUMNS = 16_384;
    public static final int ROW_BYTES = 1 << 20;
    public static final int NESTING = JsonCells.NESTING;

    /** What has to be unpacked in one piece: a page, a dictionary or a footer. */
    public static final int PAGE_BYTES = 1 << 28;

    private Limits() {}

    public static BadInputException rowTooLong(String place) {
        return new BadInputException(place + ": the row is longer than " + Wording.bytes(ROW_BYTES)
                + ", which is the limit. Shorten its lists, or leave out its long columns.");
    }
}
