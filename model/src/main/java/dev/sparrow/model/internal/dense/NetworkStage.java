package dev.sparrow.model.internal.dense;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Head;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.pipeline.DenseStage;
import dev.sparrow.embedding.internal.pipeline.DenseStep;
import dev.sparrow.embedding.internal.pipeline.StepOutput;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.network.internal.graph.Graph;
import dev.sparrow.network.internal.graph.WeightLayout;
import dev.sparrow.network.internal.program.Noise;
import dev.sparrow.network.internal.program.Program;
import java.util.ArrayList;
import java.util.List;

/** A network and its loss on one device, between the lookup and the update of the tables. */
public final class NetworkStage implements DenseStage {
    private final BatchFormat format;
    private final List<Head> heads;
    private final long seed;
    private final Buffer weights;
    private final Buffer gradients;
    private final Buffer targets;
    private final Buffer meanLoss;
    private final Program program;

    public NetworkStage(Device device, ModelSpec model, BatchFormat format) {
        this.format = format;
        heads = model.schema().targets().heads();
        seed = model.seed();
        Graph graph = model.network();
        weights = device.allocate((long) new WeightLayout(graph).count() * Float.BYTES);
        gradients = device.allocate(weights.bytes());
        targets = device.allocate((long) format.maxExamples() * format.targetFloats() * Float.BYTES);
        meanLoss = device.allocate(Float.BYTES);
        program = Program.forTraining(graph, format.maxExamples(), weights, gradients, device::allocate);
    }

    @Override
    public Matrix pooled(int examples) {
        return program.forward(format.maxExamples()).embeddings().firstRows(examples);
    }

    @Override
    public Matrix pooledGradient(int examples) {
        return program.backward(format.maxExamples()).embeddings().firstRows(examples);
    }

    @Override
    public List<Op> beforeLookup(DenseStep step, Buffer payload) {
        int examples = step.examples();
        return examples == 0
                ? List.of()
                : List.of(
                        new Op.Copy(format.targets(payload, examples), targets),
                        new Op.Copy(
                                format.numbers(payload, examples),
                                program.forward(examples).numbers().bytes()));
    }

    @Override
    public List<Op> forward(DenseStep step, Buffer payload, StepOutput output) {
        int examples = step.examples();
        if (examples == 0) {
            return List.of(new Op.Clear(output.meanLoss()));
        }
        Program.Pass pass = program.forward(examples);
        Matrix outputGradient = program.backward(format.maxExamples()).outputs().firstRows(examples);
        List<Op> ops = new ArrayList<>();
        ops.addAll(noiseOf(step).applyTo(pass.ops()));
        ops.add(new Op.Loss(
                heads,
                pass.outputs(),
                Matrix.of(targets, examples, format.targetFloats()),
                step.examplesInAll(),
                meanLoss,
                outputGradient));
        ops.add(new Op.Copy(pass.outputs().bytes(), output.outputs()));
        ops.add(new Op.Copy(meanLoss, output.meanLoss()));
        return ops;
    }

    @Override
    public List<Op> backward(DenseStep step) {
        return step.examples() == 0
                ? List.of(new Op.Clear(gradients))
                : noiseOf(step).applyTo(program.backward(step.examples()).ops());
    }

    @Override
    public Buffer weights() {
        return weights;
    }

    @Override
    public Buffer weightGradient() {
        return gradients;
    }

    private Noise noiseOf(DenseStep step) {
        return new Noise(seed, step.turn(), step.share().first());
    }
}
