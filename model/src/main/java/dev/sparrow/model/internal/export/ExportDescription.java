package dev.sparrow.model.internal.export;

import dev.sparrow.config.internal.json.IfAbsent;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.List;

/**
 * The JSON at the end of an export.
 *
 * @param entries how many rows of each table it holds
 * @param attachments the bytes of each that follows the tables
 */
record ExportDescription(
        @Within long step,
        String weightsDigest,
        ModelSpec model,
        @Within(max = TableLayout.MAX_ENTRIES) List<Long> entries,
        @IfAbsent("[]") @Within List<Long> attachments) {}
