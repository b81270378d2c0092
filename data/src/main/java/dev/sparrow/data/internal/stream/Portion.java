package dev.sparrow.data.internal.stream;

import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.StreamPosition;
import java.util.List;

/**
 * Some batches of a stream, and where it stands after them. There may be none, if only bad records came.
 *
 * @param position has no places: they are those before, with the changes
 * @param isLast whether a replay ends here
 */
public record Portion(
        List<EncodedRows> batches, List<Places.Change> changes, StreamPosition position, boolean isLast) {}
