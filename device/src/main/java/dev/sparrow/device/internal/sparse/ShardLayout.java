package dev.sparrow.device.internal.sparse;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table slices of one shard, and the features that they serve, fused. */
public final class ShardLayout {
    /**
     * A feature as one shard sees it.
     *
     * @param index the feature's place in the model
     * @param table the place of its slice in this shard
     * @param pooling how this shard pools it, which may differ from how the model does
     * @param modelColumn where its columns start among the pooled vectors of all features
     * @param shardColumn where they start among those that this shard sends to other devices
     */
    public record Piece(
            int index, int table, Pooling pooling, Pooling modelPooling, int modelColumn, int shardColumn) {}

    private final List<TableSlice> tables;
    private final List<Piece> features = new ArrayList<>();
    private final List<Piece> featuresView = Collections.unmodifiableList(features);
    private final List<List<Integer>> featuresByTable = new ArrayList<>();
    private final int widestDim;
    private int sentColumns;

    public ShardLayout(List<TableSlice> slices, List<TableSpec> modelTables, List<Feature> modelFeatures) {
        tables = List.copyOf(slices);
        widestDim = modelTables.stream().mapToInt(TableSpec::dim).max().orElse(0);
        Map<Integer, Integer> places = new HashMap<>();
        for (TableSlice slice : tables) {
            places.put(slice.index(), places.size());
            featuresByTable.add(new ArrayList<>());
        }
        int modelColumn = 0;
        for (int index = 0; index < modelFeatures.size(); index++) {
            Feature feature = modelFeatures.get(index);
            Integer place = places.get(feature.table());
            if (place != null) {
                add(index, place, feature.pooling(), modelColumn);
            }
            modelColumn =
                    Math.addExact(modelColumn, modelTables.get(feature.table()).dim());
        }
        featuresByTable.replaceAll(List::copyOf);
    }

    public List<TableSlice> tables() {
        return tables;
    }

    public List<Piece> features() {
        return featuresView;
    }

    public List<Integer> featuresOf(int table) {
        return featuresByTable.get(table);
    }

    public TableSlice sliceOf(Piece feature) {
        return tables.get(feature.table());
    }

    /** Among all tables of the model, so it is the same under any plan. */
    public int widestDim() {
        return widestDim;
    }

    /** The width of what the shard pools for another device. That device has replicated tables itself. */
    public int sentColumns() {
        return sentColumns;
    }

    /** A slice of some rows sees only part of a bag, so it sums, and the ids bring the mean's factor as weights. */
    private void add(int index, int place, Pooling pooling, int modelColumn) {
        TableSlice slice = tables.get(place);
        featuresByTable.get(place).add(features.size());
        features.add(new Piece(
                index,
                place,
                slice.hasAllRows() ? pooling : Pooling.SUM,
                pooling,
                modelColumn + slice.columnOffset(),
                sentColumns));
        sentColumns += slice.replicated() ? 0 : slice.columns();
    }
}
