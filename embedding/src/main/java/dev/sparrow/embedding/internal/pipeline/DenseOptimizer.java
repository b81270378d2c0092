package dev.sparrow.embedding.internal.pipeline;

import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Buffer;
import java.util.List;

/** The optimizer state of a dense stage, and the operations on it. */
public final class DenseOptimizer {
    private final DenseStage dense;
    private final ModelSettings settings;
    private final Buffer state;

    public DenseOptimizer(Device device, DenseStage dense, ModelSettings settings) {
        this.dense = dense;
        this.settings = settings;
        int weights = (int) (dense.weights().bytes() / Float.BYTES);
        state = device.allocate((long) settings.optimizer().denseFormat(weights).stateFloats() * Float.BYTES);
    }

    /** The size of the weights followed by their state, as {@link #read} and {@link #write} have them on the host. */
    public long recordBytes() {
        return dense.weights().bytes() + state.bytes();
    }

    public List<Op> update(Rates rates) {
        var update = new Op.DenseUpdate(
                dense.weights(),
                dense.weightGradient(),
                state,
                settings.optimizer(),
                settings.learningRate(),
                settings.weightDecay(),
                rates);
        return settings.clipNorm() == 0
                ? List.of(update)
                : List.of(new Op.ClipNorm(dense.weightGradient(), settings.clipNorm()), update);
    }

    public List<Op> read(Buffer host) {
        return List.of(
                new Op.Copy(dense.weights(), host),
                new Op.Copy(state, host.from(dense.weights().bytes())));
    }

    public List<Op> write(Buffer host) {
        long weightBytes = dense.weights().bytes();
        return List.of(
                new Op.Copy(host.slice(0, weightBytes), dense.weights()), new Op.Copy(host.from(weightBytes), state));
    }
}
