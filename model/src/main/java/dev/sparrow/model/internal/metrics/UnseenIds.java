package dev.sparrow.model.internal.metrics;

import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.util.LinkedHashMap;
import java.util.Map;

/** For each table, how many uses of an id find a row that training never wrote. For one thread. */
public final class UnseenIds {
    /** Knows which ids have a written row. */
    public interface Known {
        boolean hasRowFor(int table, long id);
    }

    private final ModelSpec model;
    private final Known known;
    private final int[] tableOfBag;
    private final long[] uses;
    private final long[] unseen;

    public UnseenIds(ModelSpec model, Known known) {
        this.model = model;
        this.known = known;
        tableOfBag = model.features().stream().mapToInt(Feature::table).toArray();
        uses = new long[model.tables().size()];
        unseen = new long[uses.length];
    }

    public void add(EncodedRows rows) {
        for (int bag = 0; bag < rows.size() * tableOfBag.length; bag++) {
            int table = tableOfBag[bag % tableOfBag.length];
            for (int id = rows.bagStart(bag); id < rows.bagStart(bag + 1); id++) {
                uses[table]++;
                unseen[table] += known.hasRowFor(table, rows.id(id)) ? 0 : 1;
            }
        }
    }

    /** By table, in the model's order. */
    public Map<String, Double> shares() {
        Map<String, Double> shares = new LinkedHashMap<>();
        for (int table = 0; table < uses.length; table++) {
            shares.put(model.tables().get(table).name(), (double) unseen[table] / (double) Math.max(1, uses[table]));
        }
        return shares;
    }
}
