package dev.sparrow.actors.internal.behavior;

import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.device.Device;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.pipeline.StepOutput;
import java.util.ArrayList;
import java.util.List;

/** Host buffers for the batches and results of the steps under way. Step {@code i + COUNT} reuses those of step i. */
public final class StepSlots {
    /** One step runs, one is enqueued behind it, one is prefetched, and one is on its way. */
    public static final int COUNT = 4;

    private final BatchFormat format;
    private final List<Buffer> payloads = new ArrayList<>();
    private final List<StepOutput> outputs = new ArrayList<>();

    StepSlots(Device device, BatchFormat format) {
        this.format = format;
        for (int slot = 0; slot < COUNT; slot++) {
            payloads.add(device.allocateHost(format.maxBytes()));
            outputs.add(StepOutput.allocate(device, format.maxExamples()));
        }
    }

    public BatchFormat format() {
        return format;
    }

    public Buffer payload(long step) {
        return payloads.get(Math.floorMod(step, COUNT));
    }

    public StepOutput output(long step) {
        return outputs.get(Math.floorMod(step, COUNT));
    }
}
