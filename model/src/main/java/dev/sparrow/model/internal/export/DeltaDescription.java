package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.json.Within;
import java.util.List;

/**
 * The JSON at the end of a delta. Its model is that of its base.
 *
 * @param weightsDigest that of the base with all deltas up to this one
 */
record DeltaDescription(
        @Within long step,
        String weightsDigest,
        @Within(max = TableLayout.MAX_ENTRIES) List<Long> entries) {}
