package dev.sparrow.it;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.data.internal.input.BatchSource;
import dev.sparrow.data.internal.input.ExampleBlocks;
import dev.sparrow.data.internal.input.InputOrder;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.embedding.internal.batch.Batch;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.pipeline.ModelRunner;
import dev.sparrow.runtime.internal.pipeline.StepLoop;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.shard.LocalShards;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The program of {@code gpu/count}: what a steady training step asks of the stand-in driver and of the host. Its arguments are a
 * log, its settings, and how many steps to time. The log's first batches are encoded once, and then go round.
 */
final class StepCounts {
    private static final int BATCHES = 8;
    private static final int COUNTED_STEPS = 4;
    private static final int ROUNDS = 5;

    private final SymbolLookup standIn;
    private final ModelRunner model;
    private final List<Batch> batches;

    private StepCounts(SymbolLookup standIn, ModelRunner model, List<Batch> batches) {
        this.standIn = standIn;
        this.model = model;
        this.batches = batches;
    }

    @SuppressWarnings("restricted")
    public static void main(String[] arguments) {
        SymbolLookup standIn = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
        Overrides overrides = Overrides.NONE.withFile(Path.of(arguments[1])).with("device.kind", "cuda");
        RunFiles files = RunFiles.of(Path.of(arguments[0]));
        var run = new TrainingRun(
                overrides,
                files,
                Optional.empty(),
                false,
                Optional.empty(),
                new TrainingListener() {},
                () -> false,
                Instruments.NONE);
        try (var datasets = RunDatasets.open(files, overrides.settings(), Optional.empty(), PassListener.NONE)) {
            Assignment first = run.begin(datasets);
            var start = new LocalShards.Start(
                    Schedule.CONSTANT,
                    0,
                    () -> {
                        throw new IllegalArgumentException("The tables have to be in memory");
                    },
                    Instruments.NONE);
            try (var model = new ModelRunner(first.model(), first.loads(), first.settings(), start)) {
                first.loadInto(model.weights());
                new StepCounts(standIn, model, read(model, datasets, first)).print(Integer.parseInt(arguments[2]));
            }
        }
    }

    private static List<Batch> read(ModelRunner model, RunDatasets datasets, Assignment first) {
        ExampleBlocks examples = datasets.examples(first);
        List<Batch> batches = new ArrayList<>();
        try (var reader = model.reader(examples, datasets.order(first, examples), InputOrder.Cursor.START)) {
            while (batches.size() < BATCHES) {
                Batch batch = reader.next().orElseThrow().rows();
                MemorySegment copy = Arena.global().allocate(batch.payload().bytes(), Long.BYTES);
                batches.add(new Batch(Buffer.of(copy.copyFrom(batch.payload().onHost())), batch.examples()));
            }
        }
        return batches;
    }

    /** Calls and time do not depend on what kernels compute, so only the steps whose bytes are counted run them. */
    private void print(int timedSteps) {
        set("SKIP_PRODUCTS", 1);
        train(2);
        set("SKIP_KERNELS", 1);
        train(2 * timedSteps);
        long calls = tally("calls");
        long drains = tally("drains");
        double[] nanos = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long before = hostNanos();
            train(timedSteps);
            nanos[round] = (double) (hostNanos() - before) / timedSteps;
        }
        Arrays.sort(nanos);
        double callsPerStep = (double) (tally("calls") - calls) / ROUNDS / timedSteps;
        double drainsPerStep = (double) (tally("drains") - drains) / ROUNDS / timedSteps;
        set("SKIP_KERNELS", 0);
        set("COUNT_SECTORS", 1);
        long bytes = tally("bytes to device");
        train(COUNTED_STEPS);
        List<Batch> counted = batches.subList(0, COUNTED_STEPS);
        System.out.printf(
                Locale.ROOT,
                "{\"driver_calls\":%.1f,\"stream_drains\":%.1f,\"bytes_to_device\":%d,\"batch_bytes\":%d,\"host_ns_per_id\":%.1f}%n",
                callsPerStep,
                drainsPerStep,
                (tally("bytes to device") - bytes) / COUNTED_STEPS,
                counted.stream().mapToLong(batch -> batch.payload().bytes()).sum() / COUNTED_STEPS,
                nanos[ROUNDS / 2]
                        / batches.stream().mapToInt(this::idsOf).average().orElseThrow());
    }

    private void train(int steps) {
        var round = new BatchSource() {
            private int taken;

            @Override
            public Optional<Piece> next() {
                return Optional.of(Piece.whole(batches.get(taken++ % BATCHES)));
            }

            @Override
            public InputOrder.Cursor cursor() {
                return InputOrder.Cursor.START;
            }
        };
        model.train(round, steps, _ -> {}, StepLoop.Pause.NEVER);
    }

    private int idsOf(Batch batch) {
        InputLists lists = model.shards().topology().format().lists(batch.payload());
        return IntStream.range(0, lists.count())
                .map(list -> lists.entry(list).form().ids())
                .sum();
    }

    /** The CPU time of all Java threads, without what they spent inside the stand-in. */
    private long hostNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                        .map(threads::getThreadCpuTime)
                        .filter(nanos -> nanos > 0)
                        .sum()
                - tally("nanos");
    }

    private void set(String setting, long value) {
        call(
                "standInSet",
                FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG),
                Arena.ofAuto().allocateFrom(setting),
                value);
    }

    private long tally(String name) {
        return (long) call(
                "standInTally",
                FunctionDescriptor.of(JAVA_LONG, ADDRESS),
                Arena.ofAuto().allocateFrom(name));
    }

    @SuppressWarnings("restricted")
    private Object call(String name, FunctionDescriptor signature, Object... arguments) {
        try {
            return Linker.nativeLinker()
                    .downcallHandle(standIn.findOrThrow(name), signature)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(name, e);
        }
    }
}
