package dev.sparrow.gpu.internal.kernel;

import static dev.sparrow.gpu.internal.driver.Driver.check;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Cublas;
import dev.sparrow.gpu.internal.driver.Pointers;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import jcuda.Pointer;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;

/**
 * Hands lists of commands to one CUDA stream. A list that comes a second time is captured as a graph, and is one launch from then
 * on. For one thread, with the context current.
 */
public final class CommandQueue implements AutoCloseable {
    /** A step has a list for each stage and each slot of its ring of batches, and more where host code cuts a stage. */
    private static final int REMEMBERED_LISTS = 128;

    private final Context context;
    private final KernelModule module;
    private final CUstream stream;
    private final CUstream captureStream;
    private final Cublas cublas;
    private final ByteBuffer argument = ByteBuffer.allocateDirect(Command.Argument.MAX_BYTES);
    private final Pointer parameters = Pointer.to(Pointer.to(argument));

    /** The least recently used first. A list that has come only once has no graph. */
    private final SequencedMap<List<Command>, Optional<CUgraphExec>> graphs = new LinkedHashMap<>(16, 0.75f, true);

    /** Nothing runs on {@code captureStream}. It keeps a capture apart from the events that other threads wait for meanwhile. */
    public CommandQueue(Context context, KernelModule module, CUstream stream, CUstream captureStream, Cublas cublas) {
        this.context = context;
        this.module = module;
        this.stream = stream;
        this.captureStream = captureStream;
        this.cublas = cublas;
    }

    void run(Command command) {
        issue(command, stream);
    }

    /** The list is not to change, and none of its copies names pageable memory. */
    void run(List<Command> commands) {
        Optional<CUgraphExec> known = commands.size() > 1 ? graphs.putIfAbsent(commands, Optional.empty()) : null;
        if (known == null) {
            commands.forEach(this::run);
            if (graphs.size() > REMEMBERED_LISTS) {
                graphs.pollFirstEntry().getValue().ifPresent(graph -> cuGraphExecDestroy(graph));
            }
        } else {
            known.or(() -> capture(commands))
                    .ifPresentOrElse(
                            graph -> check(cuGraphLaunch(graph, stream), "launch a graph"),
                            () -> commands.forEach(this::run));
        }
    }

    @Override
    public void close() {
        graphs.values().forEach(known -> known.ifPresent(graph -> cuGraphExecDestroy(graph)));
    }

    /** Empty if another thread has spoilt the capture, as any that waits for the whole GPU does. Nothing of the list has run by then. */
    private Optional<CUgraphExec> capture(List<Command> commands) {
        var graph = new CUgraph();
        var executable = new CUgraphExec();
        check(
                cuStreamBeginCapture(captureStream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL),
                "capture a graph");
        try {
            Optional<RuntimeException> refusal = Optional.empty();
            int ended;
            try {
                commands.forEach(command -> issue(command, captureStream));
            } catch (RuntimeException e) {
                refusal = Optional.of(e);
            } finally {
                ended = cuStreamEndCapture(captureStream, graph);
            }
            if (ended == CUresult.CUDA_ERROR_STREAM_CAPTURE_INVALIDATED) {
                return Optional.empty();
            }
            if (refusal.isPresent()) {
                throw refusal.get();
            }
            check(ended, "capture a graph");
            context.checkTaken(cuGraphInstantiate(executable, graph, 0), "a graph");
        } finally {
            if (Pointers.addressOf(graph) != 0) {
                cuGraphDestroy(graph);
            }
        }
        graphs.put(commands, Optional.of(executable));
        return Optional.of(executable);
    }

    private void issue(Command command, CUstream target) {
        switch (command) {
            case Command.Run run -> {
                run.argument().copyTo(argument);
                check(
                        cuLaunchKernel(
                                module.function(run.kernel()),
                                run.width(),
                                run.lines(),
                                1,
                                Launch.THREADS,
                                1,
                                1,
                                0,
                                target,
                                parameters,
                                null),
                        "launch a kernel");
            }
            case Command.Copy(Buffer from, Buffer to) ->
                check(
                        cuMemcpyAsync(
                                Pointers.onDevice(to.address()),
                                Pointers.onDevice(from.address()),
                                from.bytes(),
                                target),
                        "copy");
            case Command.Clear(Buffer buffer) ->
                check(
                        cuMemsetD8Async(Pointers.onDevice(buffer.address()), (byte) 0, buffer.bytes(), target),
                        "clear memory");
            case Command.Product product -> cublas.multiply(target, product.a(), product.b(), product.result());
        }
    }
}
