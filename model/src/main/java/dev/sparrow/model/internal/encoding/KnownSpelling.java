package dev.sparrow.model.internal.encoding;

import java.util.Optional;

/** A spelling that a model can keep. The names of the constants are part of the saved format. */
public sealed interface KnownSpelling extends Spelling permits NumberSpelling, DateSpelling {
    /** Whether it tells a decimal mark, or an order of day and month. */
    boolean isDefinite();

    /** Whether the two tell opposite marks, or opposite orders. */
    boolean contradicts(KnownSpelling other);

    /** As {@link #toPlain}, for a text that comes from no file: one that can mean only one thing is read so, in any spelling. */
    Optional<String> toPlainAlone(String text);
}
