package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.model.internal.dense.FirstWeights;
import dev.sparrow.model.internal.safetensors.InitialWeights;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.SavedRows;
import dev.sparrow.model.internal.saved.Segments;
import dev.sparrow.model.internal.saved.WantedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.graph.WeightLayout;
import dev.sparrow.runtime.internal.shard.LocalShards;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.LongFunction;

/** Moves a live model's weights to and from files. */
public final class ModelWeights implements AutoCloseable {
    private final ModelSpec spec;
    private final WeightLayout shape;
    private final ActorRuntime actors;
    private final int devices;
    private final List<ShardLayout> allShards;

    private final LongFunction<Buffer> memory;
    private final Buffer dense;
    private final TableRows rows;

    /** {@code memory} gives host memory to stage the weights in. */
    public ModelWeights(ModelSpec spec, LocalShards live, LongFunction<Buffer> memory) {
        this.spec = spec;
        this.memory = memory;
        shape = spec.weights();
        actors = live.actors();
        devices = live.ownShards().size();
        allShards = live.topology().shards();
        dense = memory.apply(spec.dense().optimizer().denseFormat(shape.count()).recordBytes());
        rows = new TableRows(live, memory);
    }

    /** Takes those of a checkpoint or of a finished model, with as much optimizer state as this model keeps. */
    public void load(Path manifest) {
        try (var saved = SavedModel.openPart(manifest, rows.wanted())) {
            saved.includeWaitingIds();
            write(saved, true);
        }
    }

    /** Those of step 0, set to predict these log odds if there are any. Rows are made on first use. */
    public void initialize(OptionalDouble logOdds) {
        shape.initialize(spec.seed(), dense);
        logOdds.ifPresent(value -> FirstWeights.prime(spec, value, dense));
        actors.writeDense(dense);
    }

    /** Takes those of a safetensors file. */
    public void initializeFrom(Path file) {
        Map<String, StateView> views = new HashMap<>();
        for (int device = 0; device < devices; device++) {
            views.putAll(actors.optimizerState(device));
        }
        // The file also holds the state of tables on other nodes.
        allShards.stream()
                .flatMap(shard -> shard.tables().stream())
                .flatMap(slice -> StateView.of(slice).stream())
                .forEach(view -> views.putIfAbsent(view.name(), view));
        try (var tensors = new InitialWeights(file, spec, views.values(), memory)) {
            tensors.readDense(dense);
            actors.writeDense(dense);
            tensors.readRows(block -> rows.write(block, false));
        }
    }

    public void shiftOutputs(List<Double> amounts) {
        actors.readDense(dense);
        shape.shiftOutputs(dense, amounts);
        actors.writeDense(dense);
    }

    /**
     * For scoring so many examples, while the saved model stays open. Rows are read where they lie, when a batch first uses them. Only a
     * table in memory of which most rows are likely to be used is loaded, since one pass is quicker.
     */
    public SavedRows readInPlace(SavedModel saved, long examples) {
        SavedRows inPlace = saved.inPlace();
        List<TableSlice> loaded = new ArrayList<>();
        Set<Integer> others = new HashSet<>();
        for (int table = 0; table < saved.manifest().model().tables().size(); table++) {
            List<TableSlice> slices = rows.slicesOf(table);
            if (slices.stream().noneMatch(TableSlice::isCached) && inPlace.mostRows(table) <= examples) {
                loaded.addAll(slices);
            } else {
                others.add(table);
            }
        }
        saved.restrictTo(others.isEmpty() ? rows.wanted() : WantedRows.of(loaded));
        if (!others.isEmpty()) {
            rows.readFrom(inPlace, Set.copyOf(others));
        }
        writeDense(saved);
        if (!loaded.isEmpty()) {
            rows.load(saved, true);
        }
        return inPlace;
    }

    /** Its rows count as changed, so that the first checkpoint has all of them. */
    public void inherit(Path manifest, Progress.Parent parent, Settings settings, boolean takesCalibration) {
        try (var saved = ParentModel.weights(manifest, parent, rows.wanted())) {
            saved.includeWaitingIds();
            saved.shiftOutputs(spec.schema().targets().firstOffset(ParentModel.biasShift(saved.manifest(), settings)));
            if (takesCalibration) {
                saved.shiftOutputs(ParentModel.calibrations(saved.manifest()));
            }
            write(saved, false);
        }
    }

    private void write(SavedModel model, boolean saved) {
        writeDense(model);
        rows.load(model, saved);
    }

    private void writeDense(SavedModel saved) {
        Memory.copy(saved.dense().slice(0, dense.bytes()).address(), dense.address(), dense.bytes());
        actors.writeDense(dense);
    }

    /** Takes a snapshot of the dense weights and of the rows that changed since the last save. Until it is awaited, only steps may be run. */
    public PendingSave save(Segments folder, String run, long step) {
        actors.readDense(dense);
        return rows.save(folder, run, step, segment -> segment.writeDense(shape.count(), dense));
    }

    @Override
    public void close() {
        rows.close();
    }
}
