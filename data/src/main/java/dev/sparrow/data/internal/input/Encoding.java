package dev.sparrow.data.internal.input;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Head;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * All that decides how a log's cells become examples. The network, the tables' sizes and the rates play no part.
 *
 * @param identityRows the rows of each table whose ids are row numbers; the others take hashes
 */
record Encoding(
        Schema schema,
        Optional<Ensemble> ensemble,
        Map<String, Long> identityRows,
        boolean withLabel,
        double negativeSampleRate) {
    /** The index of a block's rows, and the headers of its objects. */
    private static final int BLOCK_OVERHEAD = 1024;

    /** An id and its weight, in arrays that may have half as much room again. */
    private static final int LIST_ITEM_BYTES = 18;

    static Encoding of(ModelSpec model, boolean withLabel, double negativeSampleRate) {
        // Pooling and offsets are applied after the lookup.
        Schema schema = model.withMeans(new BitSet())
                .withOffsets(model.schema().targets().firstOffset(0))
                .schema();
        Map<String, Long> identityRows = model.tables().stream()
                .filter(table -> table.ids() == IdMapping.IDENTITY)
                .collect(Collectors.toMap(TableSpec::name, TableSpec::rows));
        return new Encoding(schema, model.ensemble(), identityRows, withLabel, negativeSampleRate);
    }

    /** The heap that a block takes if every list is as long as the longest that inference saw. */
    long mostBlockBytes() {
        long ids = 0;
        boolean hasLists = false;
        for (Column column : schema.columns()) {
            if (column instanceof Column.Category category && category.isList()) {
                ids += Math.max(category.longest(), category.bags());
                hasLists = true;
            } else {
                ids += column.bags();
            }
        }
        long words = (long) schema.targets().labels().size() * Head.TARGET_FLOATS
                + schema.numberCount()
                + (ensemble.isPresent() ? 1 : 0)
                + schema.bags().size();
        return BLOCK_OVERHEAD
                + Dataset.BLOCK_ROWS * (words * Float.BYTES + ids * (hasLists ? LIST_ITEM_BYTES : Long.BYTES));
    }
}
