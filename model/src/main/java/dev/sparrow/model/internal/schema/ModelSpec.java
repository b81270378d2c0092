package dev.sparrow.model.internal.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.TrainSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.network.Inputs;
import dev.sparrow.network.Network;
import dev.sparrow.network.internal.StockModels;
import dev.sparrow.network.internal.graph.Blending;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.graph.WeightLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Everything about a model but its weights.
 *
 * @param dim the length of the vectors that interact
 * @param fixedNetwork empty while the network still follows the schema and the settings, and for tables alone
 * @param retrieval present if the model recommends items, and predicts no label
 */
public record ModelSpec(
        Schema schema,
        List<TableSpec> tables,
        int dim,
        ModelSettings dense,
        long seed,
        Optional<Graph> fixedNetwork,
        Optional<Ensemble> ensemble,
        Optional<Retrieval> retrieval) {
    public ModelSpec(Schema schema, List<TableSpec> tables, int dim, ModelSettings dense, long seed) {
        this(schema, tables, dim, dense, seed, Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** That of an embedded runtime. It has no column and no label, and its dense model is the caller's. */
    public static ModelSpec ofTables(List<TableSpec> tables, ModelSettings unused, long seed) {
        return new ModelSpec(
                new Schema(Targets.NONE, List.of()), tables, tables.getFirst().dim(), unused, seed);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static ModelSpec of(SavedSpec saved) {
        return saved.toModel();
    }

    @JsonValue
    SavedSpec saved() {
        return SavedSpec.of(this);
    }

    public static String tensorName(TableSpec table) {
        return tensorName(table.name());
    }

    public static String tensorName(String table) {
        return "tables." + table + ".weight";
    }

    public boolean hasNetwork() {
        return !schema.targets().labels().isEmpty();
    }

    /** {@code place} is where it was saved. */
    public void requireNetwork(Path place) {
        if (!hasNetwork()) {
            throw new BadInputException(
                    place
                            + " is from an EmbeddingRuntime. It holds tables, and no model that Sparrow could train or score with.");
        }
    }

    /** Refuses a model that gives rows no scores. */
    public void requireLabels(Path place) {
        requireNetwork(place);
        if (retrieval.isPresent()) {
            throw new BadInputException(
                    place
                            + " has learnt from events, so it recommends items and scores no rows. Use sparrow recommend, or Recommender in Java.");
        }
    }

    public Retrieval requireRetrieval(Path place) {
        requireNetwork(place);
        return retrieval.orElseThrow(
                () -> new BadInputException(
                        place + " predicts " + Wording.some(schema.targets().names())
                                + ", and recommends no items. For a model that does, train with --user and --item in the place of --label."));
    }

    /** As it is run. */
    public Graph network() {
        return ensemble.map(members -> Blending.of(ownNetwork(), members.networkShare()))
                .orElseGet(this::ownNetwork);
    }

    /** As it was trained, with no part in an ensemble. */
    public Graph ownNetwork() {
        return fixedNetwork.orElseGet(() -> define(new StockModels(dense, dim)::of));
    }

    public boolean takes(Ensemble members) {
        return schema.targets().isOneBinary()
                && Blending.fits(ownNetwork())
                && members.additive().fits(schema.numberCount(), schema.bags().size());
    }

    public ModelSpec with(Optional<Ensemble> other) {
        return new ModelSpec(schema, tables, dim, dense, seed, fixedNetwork, other, retrieval);
    }

    public WeightLayout weights() {
        return hasNetwork() ? new WeightLayout(ownNetwork()) : WeightLayout.EMPTY;
    }

    /** The same with a network of the caller's own. */
    public ModelSpec withNetwork(Function<Inputs, Network> definition) {
        return new ModelSpec(
                schema,
                tables,
                dim,
                dense.withKind(ModelSettings.Kind.CUSTOM),
                seed,
                Optional.of(define(definition)),
                ensemble,
                retrieval);
    }

    /** The same shapes, with other rates. */
    public ModelSpec with(List<TableSpec> otherTables, ModelSettings otherDense) {
        return new ModelSpec(
                schema, otherTables, dim, otherDense.withKind(dense.kind()), seed, fixedNetwork, ensemble, retrieval);
    }

    public List<String> tableNames() {
        return tables.stream().map(TableSpec::name).toList();
    }

    /** The same model for scoring, where optimizer state would only take room. */
    public ModelSpec withoutState() {
        return with(tables.stream().map(TableSpec::withoutState).toList(), dense.frozen());
    }

    public ModelSpec withOffsets(List<Double> offsets) {
        return with(schema.with(schema.targets().withOffsets(offsets)));
    }

    public ModelSpec with(Schema other) {
        return new ModelSpec(other, tables, dim, dense, seed, fixedNetwork, ensemble, retrieval);
    }

    public ModelSpec withColumns(List<Column> columns) {
        return with(new Schema(
                schema.targets(), List.copyOf(columns), schema.idCounts(), schema.spellings(), schema.units()));
    }

    /** The categories whose bags are in {@code means} take the mean of their ids, and the others the sum. */
    public ModelSpec withMeans(BitSet means) {
        List<Column> columns = new ArrayList<>();
        int bag = 0;
        for (Column column : schema.columns()) {
            columns.add(
                    column instanceof Column.Category category
                            ? category.with(means.get(bag) ? Pooling.MEAN : Pooling.SUM)
                            : column);
            bag += column.bags();
        }
        return withColumns(columns);
    }

    public List<Feature> features() {
        Map<String, Integer> indexes = new HashMap<>();
        tables.forEach(table -> indexes.put(table.name(), indexes.size()));
        return schema.bags().stream()
                .map(bag -> new Feature(requireNonNull(indexes.get(bag.table())), bag.pooling()))
                .toList();
    }

    public Map<String, TableSpec> tablesByName() {
        return tables.stream().collect(Collectors.toMap(TableSpec::name, table -> table));
    }

    /** The format of batches that hold up to so many ids, unless the settings name another room. */
    public BatchFormat batchFormat(TrainSettings train, long mostIds) {
        long auto = Math.min(TrainSettings.MAX_IDS_PER_BATCH, mostIds);
        return new BatchFormat(
                schema.targets().labels().size(),
                numberCount(),
                schema.bags().size(),
                train.batchSize(),
                train.maxIdsPerBatch().orElse((int) auto));
    }

    /** The shape of one example, for rows that are encoded and never sent. */
    public BatchFormat rowFormat() {
        return new BatchFormat(
                schema.targets().labels().size(), numberCount(), schema.bags().size(), 1, 0);
    }

    private int numberCount() {
        return schema.numberCount() + (ensemble.isPresent() ? 1 : 0);
    }

    private Graph define(Function<Inputs, Network> definition) {

        if (definition.apply(NetworkInputs.of(this)) instanceof Graph graph && NetworkInputs.fit(this, graph)) {
            return graph;
        }
        throw new BadInputException(
                "A network has to be made by Network.of, from the inputs that its function is given.");
    }
}
