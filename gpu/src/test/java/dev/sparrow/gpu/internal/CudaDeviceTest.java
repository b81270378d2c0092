package dev.sparrow.gpu.internal;

import static dev.sparrow.device.internal.Device.Priority.COMPUTE;
import static dev.sparrow.device.internal.Device.Priority.PREFETCH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Devices;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.InputLists;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a CUDA device does beyond the contract. */
class CudaDeviceTest extends StandIn {
    private static final long GIB = 1L << 30;

    @ParameterizedTest
    @CsvSource({
        "GPUS, 0, finds no GPU",
        "GPUS, 1, no GPU with ordinal 1: the driver shows 1",
        "VERSION, 11080, supports CUDA 11.8",
        "MAJOR, 6, needs compute capability 7.0",
        "MEMORY, 1000000, too little memory for a device of 1.0 GiB",
        "TAKEN, 8589000000, GPU 1 has too little free memory for another 4.0 MiB: 912.7 KiB of 8.0 GiB",
        "PINNABLE, 0, refused to pin"
    })
    void whatIsMissingIsNamedAndNothingStaysHeld(String setting, long value, String message) {
        long held = tally("held");
        set(setting, value);
        assertThatThrownBy(() -> {
                    try (Device device = Devices.open(new DeviceSettings(GIB, true, 1), 1)) {
                        device.newStream(COMPUTE);
                        device.allocate(1 << 20);
                    }
                })
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
        assertThat(tally("held")).isEqualTo(held);
    }

    @Test
    void automaticMemoryIsAShareOfWhatOthersLeaveOfTheGpuAndOpensNothing() {
        set("MEMORY", 20 * GIB);
        long opened = tally("opened");
        List<DeviceSettings> devices = devices("[{kind = cuda}, {memory = 5G}, {kind = cuda},"
                + " {kind = cuda, ordinal = 1}, {kind = cuda, ordinal = 1, memory = 1G}]");
        assertThat(Devices.sized(devices))
                .extracting(DeviceSettings::memory)
                .containsExactly(17 * GIB, 5 * GIB, 8 * GIB, 8 * GIB, GIB);
        assertThat(tally("opened")).isEqualTo(opened);
        assertThatThrownBy(() -> Devices.sized(devices("[{kind = cuda, memory = 19G}, {kind = cuda, ordinal = 0}]")))
                .hasMessageContaining("too little memory for one more");
    }

    @Test
    void anOrdinalWithoutItsKindIsRefused() {
        assertThatThrownBy(() -> devices("[{ordinal = 0}]"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("kind = cuda");
    }

    @Test
    void thePrefetchStreamHasTheLowerPriority() {
        try (Device device = open(0)) {
            long urgent = tally("urgent streams");
            long patient = tally("patient streams");
            // Each comes with a stream for capturing graphs.
            device.newStream(PREFETCH);
            assertThat(tally("patient streams")).isEqualTo(patient + 2);
            device.newStream(COMPUTE);
            assertThat(tally("urgent streams")).isEqualTo(urgent + 2);
        }
    }

    @Test
    void aStepOfManyTablesAllocatesNothingAndFromItsThirdTimeIsOnlyReplayed() {
        List<TableSpec> tables = IntStream.range(0, 50)
                .mapToObj(index -> new TableSpec("t" + index, 100, 8, IdMapping.HASH, Optimizer.ADAM, 0.1f, 0.1f))
                .toList();
        List<Feature> features = IntStream.range(0, 50)
                .mapToObj(index -> new Feature(index, Pooling.SUM))
                .toList();
        try (var rig = new Rig(open(0))) {
            var random = new Random(1);
            var shard = OneShard.of(rig, tables, features, _ -> false, 4, 1000);
            InputLists lists =
                    RandomLists.of(rig.device, random, random.ints(50, 4, 5).toArray(), 3, random::nextLong);
            long made = tally("made");
            LongConsumer train = step -> {
                List<Op> ops = new ArrayList<>(shard.tables().prefetch(step, step + 1, lists, 4));
                ops.add(shard.tables().rowsOf(step).lookup(4, 0, shard.gradient(), true));
                ops.addAll(shard.tables().rowsOf(step).update(Rates.ofUpdate(step + 1, Schedule.CONSTANT)));
                rig.run(ops);
            };
            LongStream.of(0, 2).forEach(train);
            List<String> kinds = List.of("launches", "replays", "drains");
            List<Long> before = kinds.stream().map(StandIn::tally).toList();
            train.accept(4);

            assertThat(tally("made")).isEqualTo(made);
            assertThat(kinds.stream().map(kind -> tally(kind) - before.get(kinds.indexOf(kind))))
                    .as("one launch sets the rates")
                    .containsExactly(1L, 1L, 0L);
        }
    }

    /** The factor has one bit that TF32 keeps and bfloat16 drops, and one that both drop. */
    @ParameterizedTest
    @CsvSource({"float32, 0x1.004004p0", "tf32, 0x1.004p0", "bfloat16, 1"})
    void theSettingSaysWhatTheFactorsOfAProductAreRoundedTo(String precision, String product) {
        try (var rig = new Rig(Devices.open(
                Devices.sized(devices("[{kind = cuda, matmul-precision = " + precision + "}]"))
                        .getFirst(),
                1))) {
            Matrix result = Matrix.of(rig.upload(0), 1, 1);
            rig.run(new Op.MatMul(
                    Matrix.of(rig.upload(0x1.004004p0f), 1, 1),
                    Matrix.of(rig.upload(1), 1, 1),
                    result,
                    new Op.Epilogue.None()));

            assertThat(rig.floats(result.buffer())).containsExactly(Float.parseFloat(product));
        }
    }

    @Test
    void aGpuWithoutSuchTensorCoresIsRefused() {
        set("MAJOR", 7);
        try (Device device = Devices.open(
                devices("[{kind = cuda, memory = 1G, matmul-precision = tf32}]").getFirst(), 1)) {
            assertThatThrownBy(() -> device.newStream(COMPUTE))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("device.matmul-precision = float32");
        }
    }

    @Test
    void kernelsThatDoNotCompileComeWithTheDriversLog() {
        set("REFUSE_PTX", 1);

        assertThatThrownBy(() -> open(0))
                .hasMessageContainingAll("CUDA_ERROR_INVALID_PTX", "ptxas fatal: the stand-in refuses");
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "0, 0"})
    void gpusAreConnectedOnceWhereTheyCanBe(int possible, int connections) {
        set("PEERS", possible);
        long before = tally("peers");
        try (Device _ = open(0);
                Device _ = open(1)) {
            new CudaProvider().connect(Set.of(0, 1));
            new CudaProvider().connect(Set.of(0, 1));
        }

        assertThat(tally("peers") - before).isEqualTo(connections);
    }

    @Test
    void aListWhoseCaptureIsSpoiltRunsOnceAllTheSame() {
        try (var rig = new Rig(open(0))) {
            set("QUIET_MICROS", 0);
            Buffer floats = rig.upload(new float[] {1});
            Matrix cell = Matrix.of(floats, 1, 1);
            var twice = new Op.ScaleCells(cell, 2, 0, cell);
            long held = tally("held");
            for (int turn = 0; turn < 5; turn++) {
                set("SPOIL_CAPTURES", turn < 3 ? 1 : 0);
                rig.run(twice, twice);
                assertThat(tally("held") - held).as("graphs").isEqualTo(turn < 3 ? 0 : 1);
            }

            assertThat(rig.floats(floats)).containsExactly(1024);
        }
    }

    @Test
    void onlySoManyGraphsAreKept() {
        try (var rig = new Rig(open(0))) {
            set("QUIET_MICROS", 0);
            Buffer floats = rig.upload(new float[300]);
            long held = tally("held");
            for (int turn = 0; turn < 600; turn++) {
                var clear = new Op.Clear(floats.floats(turn / 2, 1));
                rig.run(clear, clear);
            }

            assertThat(tally("held") - held).isEqualTo(128);
        }
    }

    @Test
    void aKernelThatLeavesItsMemoryFailsTheStreamAndTheDeviceStillCloses() {
        try (var arena = Arena.ofShared();
                Device other = open(1)) {
            assertFault("ILLEGAL_ADDRESS", _ -> Buffer.of(arena.allocate(8, 8)));
            assertFault("ILLEGAL_ADDRESS", _ -> other.allocate(8));
            assertFault("ILLEGAL_ADDRESS", device -> device.allocate(7));
            assertFault("MISALIGNED_ADDRESS", device -> device.allocate(16).from(2));
        }
    }

    private static void assertFault(String fault, Function<Device, Buffer> twoFloats) {
        try (var rig = new Rig(open(0))) {
            var sum = new Op.Sum(List.of(twoFloats.apply(rig.device)), rig.device.allocate(8));
            assertThatThrownBy(() -> rig.run(sum)).hasMessageContaining(fault);
            assertThatThrownBy(rig::run).hasMessageContaining(fault);
        }
    }

    private static Device open(int ordinal) {
        return new CudaProvider().open(new DeviceSettings(GIB, true, ordinal), 1);
    }

    private static List<DeviceSettings> devices(String list) {
        return Overrides.NONE.with("devices", list).settings().devices();
    }
}
