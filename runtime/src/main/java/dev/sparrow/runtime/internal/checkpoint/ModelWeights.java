package dev.sparrow.runtime.internal.checkpoint;

import dev.sparrow.actors.internal.ActorRuntime;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.embedding.internal.pipeline.StateView;
import dev.sparrow.model.internal.dense.FirstWeights;
import dev.sparrow.model.internal.safetensors.InitialWeights;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.saved.Segments;
import dev.sparrow.model.internal.saved.WeightsDigest;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.graph.WeightLayout;
import dev.sparrow.runtime.internal.shard.LocalShards;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.LongFunction;

/** Moves a live model's weights to and from files. */
public final class ModelWeights {
    /** This process's segments of one save, and their term of the digest, which is 0 for a checkpoint. The first process's first is the dense model's. */
    public record Saved(List<Segment> segments, long digest) {}

    private final ModelSpec spec;
    private final WeightLayout shape;
    private final ActorRuntime actors;
    private final int devices;
    private final List<ShardLayout> allShards;
    /** The first process saves what all of them hold. */
    private final boolean first;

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
        first = live.spread().node() == 0;
        dense = memory.apply(spec.dense().optimizer().denseFormat(shape.count()).recordBytes());
        rows = new TableRows(live, memory);
    }

    /** Takes those of a checkpoint or of a finished model. */
    public void load(Path manifest) {
        try (var saved = SavedModel.openPart(manifest, rows.wanted())) {
            saved.includeWaitingIds();
            load(saved);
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
            tensors.readRows(rows::write);
        }
    }

    public void shiftOutputs(List<Double> amounts) {
        actors.readDense(dense);
        shape.shiftOutputs(dense, amounts);
        actors.writeDense(dense);
    }

    /** Takes as much optimizer state as this model keeps. */
    public void load(SavedModel saved) {
        write(saved);
        rows.markSaved();
    }

    /** Its rows count as changed, so that the first checkpoint has all of them. */
    public void inherit(Path manifest, Progress.Parent parent, Settings settings) {
        try (var saved = ParentModel.weights(manifest, parent, rows.wanted())) {
            saved.includeWaitingIds();
            saved.shiftOutputs(spec.schema().targets().firstOffset(ParentModel.biasShift(saved.manifest(), settings)));
            write(saved);
        }
    }

    private void write(SavedModel saved) {
        Memory.copy(saved.dense().slice(0, dense.bytes()).address(), dense.address(), dense.bytes());
        actors.writeDense(dense);

        rows.write(saved);
    }

    /** Writes a segment of the dense weights, and one of rows for each device: all written rows, or those that changed since the last save. */
    public Saved save(Segments folder, String run, long step, boolean changedOnly) {
        var digest = new WeightsDigest();
        List<Segment> segments = new ArrayList<>();
        if (first) {
            actors.readDense(dense);
            if (!changedOnly) {
                digest.addDense(spec, dense);
            }
            segments.add(folder.write(run, step, segment -> segment.writeDense(shape.count(), dense)));
        }
        segments.addAll(rows.save(folder, run, step, changedOnly, changedOnly ? _ -> {} : digest::addRows));
        return new Saved(segments, digest.sum());
    }
}
