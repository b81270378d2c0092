package dev.sparrow.model.internal.encoding;

import java.util.Optional;

/** How one column writes its numbers or dates. */
public interface Spelling {
    /** A quick test for cells that {@link #toPlain} would leave as they are. */
    boolean isSurelyPlain(byte[] text, int from, int to);

    /** The cell as a model reads it; unchanged if it is not of this kind; empty if it could mean two things. */
    Optional<String> toPlain(String cell);

    /** One of the things that the cell could mean, which is enough to tell what kind its column is. */
    String guess(String cell);

    /** What to tell a user of a cell that could mean two things. */
    String doubt();
}
