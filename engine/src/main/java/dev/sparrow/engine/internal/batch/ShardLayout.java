package dev.sparrow.engine.internal.batch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The tables and features of one shard, fused: the features' pooled vectors stand side by side, in order. */
public final class ShardLayout {
    private final List<TableSlice> tables;
    private final List<Feature> features;
    private final int[] firstColumns;
    private final List<List<Integer>> featuresByTable = new ArrayList<>();

    public ShardLayout(List<TableSlice> tables, List<Feature> features) {
        this.tables = List.copyOf(tables);
        this.features = List.copyOf(features);
        tables.forEach(_ -> featuresByTable.add(new ArrayList<>()));
        firstColumns = new int[features.size() + 1];
        for (int f = 0; f < features.size(); f++) {
            int table = features.get(f).table();
            featuresByTable.get(table).add(f);
            firstColumns[f + 1] =
                    Math.addExact(firstColumns[f], tables.get(table).columns());
        }
    }

    public List<TableSlice> tables() {
        return tables;
    }

    public List<Feature> features() {
        return features;
    }

    public List<Integer> featuresOf(int table) {
        return Collections.unmodifiableList(featuresByTable.get(table));
    }

    public int firstColumn(int feature) {
        return firstColumns[feature];
    }

    public int pooledColumns() {
        return firstColumns[features.size()];
    }
}
