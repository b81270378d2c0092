package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sparrow.cli.internal.Main;
import dev.sparrow.cli.testing.ClassArchive;
import dev.sparrow.cli.testing.Parity;
import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.StockNetwork;
import dev.sparrow.cli.testing.Tensors;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jcuda.JCudaVersion;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line on CUDA devices, through JCuda and the stand-in driver. A run that changes the environment has a JVM of its own. */
class CudaTest {
    private static final Path STAND_IN = Sparrow.ROOT.resolve("gpu/target/stand-in");
    private static final int CANNOT_BUILD = 77;
    private static final Path FIXTURES = Parity.FIXTURES;
    private static final String[] ON_SSD = {
        "tables.default.storage=ssd", "tables.default.cache-rows=8", "prefetch.depth=2"
    };

    private static final Map<String, String> USUAL = Map.of("LD_LIBRARY_PATH", STAND_IN.toString());

    private static CommandJvm usual;

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(USUAL);

    @BeforeAll
    static void buildStandIn() throws IOException, InterruptedException {
        Sparrow.Outcome build = Sparrow.finish(new ProcessBuilder(
                        Sparrow.ROOT.resolve("gpu/src/test/stand-in/build").toString())
                .start());
        assumeTrue(build.status() != CANNOT_BUILD, build.err());
        build.succeeded();
        usual = new CommandJvm(USUAL);
    }

    @AfterAll
    static void stop() {
        if (usual != null) {
            usual.close();
        }
    }

    @Test
    void oneGpuMatchesTheCpuWithTheSameBitsOnAnyTierAndInAnyOrder() throws Exception {
        Sparrow.Outcome tiered = train("rowwise-adagrad", "gpu", Sparrow.set("device.kind=cuda"), Sparrow.set(ON_SSD));
        assertThat(tiered.json().getLong("counters.scratch_pad_hits")).isPositive();
        assertThat(tiered.json().getLong("counters.l2_hits")).isPositive();
        assertThat(distanceFromCpu("rowwise-adagrad", tiered)).isLessThan(Parity.TOLERANCE);
        environment.put("STAND_IN_SEED", "2");
        assertThat(train(
                                "rowwise-adagrad",
                                "memory",
                                Sparrow.set("device.kind=cuda", "prefetch.depth=0", "train.checkpoint-every=3"))
                        .digest())
                .isEqualTo(tiered.digest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{kind = cuda}, {kind = cuda}]", "[{kind = cpu}, {kind = cuda, memory = 64M}]"})
    void twoDevicesMatchTheCpuUnderEverySharding(String devices) throws Exception {
        List<String> plan = Sparrow.set(
                "devices=" + devices,
                "tables.user.sharding=row-wise",
                "tables.item.sharding=column-wise",
                "tables.tags.sharding=replicated",
                "tables.tags.storage=memory",
                "train.checkpoint-every=7");
        assertThat(distanceFromCpu("adam", train("adam", "gpu", plan, Sparrow.set(ON_SSD))))
                .isLessThan(Parity.TOLERANCE);
    }

    @Test
    void gpusOfOneProcessExchangeWithoutTheHost() throws Exception {
        assertThat(count("devices = 2").getDouble("stream_drains")).isZero();
    }

    @Test
    void halfRowsHaveTheSameBitsOnAnyTierOfAGpu() throws Exception {
        List<String> half =
                Sparrow.set("device.kind=cuda", "tables.default.precision=float16", "tables.item.precision=bfloat16");
        Sparrow.Outcome tiered = train("adagrad", "gpu", half, Sparrow.set(ON_SSD));

        assertThat(distanceFromCpu("adagrad", tiered)).isBetween(Parity.TOLERANCE, 0.1);
        assertThat(train("adagrad", "memory", half, Sparrow.set("train.checkpoint-every=3"))
                        .digest())
                .isEqualTo(tiered.digest());
    }

    @Test
    void twoProcessesWithAGpuEachMatchTheCpu() throws Exception {
        Sparrow.Outcome outcome = train("adagrad", "gpu", "--nodes", 2, Sparrow.set("device.kind=cuda"));
        assertThat(distanceFromCpu("adagrad", outcome)).isLessThan(Parity.TOLERANCE);
    }

    @Test
    void aCrossNetworkMatchesTheCpu() throws Exception {
        Sparrow.Outcome outcome = train("dcn", "gpu", Sparrow.set("device.kind=cuda", "devices=2"));
        assertThat(distanceFromCpu("dcn", outcome)).isLessThan(Parity.TOLERANCE);
    }

    @ParameterizedTest
    @EnumSource
    void eachStockNetworkMatchesPyTorch(StockNetwork network) throws Exception {
        run(network.fromPyTorchsStart(folder.resolve("gpu")), Sparrow.set("device.kind=cuda"))
                .succeeded();
        network.assertMatchesPyTorch(folder.resolve("gpu"));
    }

    @Test
    void twoTowersMatchPyTorch() throws Exception {
        Path towers = Sparrow.RESOURCES.resolve("towers");
        run(
                        "train",
                        towers.resolve("events.csv"),
                        List.of("--config", towers.resolve("adam.conf"), "--init", towers.resolve("first.safetensors")),
                        List.of("--out", folder.resolve("gpu")),
                        Sparrow.set("device.kind=cuda"))
                .succeeded();

        Map<String, float[]> expected = Tensors.read(towers.resolve("adam.safetensors"));
        assertThat(Tensors.of(folder.resolve("gpu")))
                .hasSize(expected.size() - 1)
                .allSatisfy((name, values) -> assertThat(Tensors.largestDifference(values, expected.get(name)))
                        .isLessThan(Parity.TOLERANCE));
    }

    /** With tables in memory and no prefetch ahead, only events order the streams. A lookup that does not wait finds old rows, or no address at all. */
    @Test
    void trainingGoesWrongWhenTheDriverDropsStreamWaits() throws Exception {
        environment.putAll(Map.of("STAND_IN_DROP_WAITS", "1", "STAND_IN_QUIET_MICROS", "50000"));
        Sparrow.Outcome outcome = train("sgd", "gpu", Sparrow.set("device.kind=cuda", "prefetch.depth=0"));
        if (outcome.status() == 0) {
            assertThat(distanceFromCpu("sgd", outcome)).isGreaterThan(Parity.TOLERANCE);
        } else {
            assertThat(outcome.err()).contains("CUDA_ERROR_ILLEGAL_ADDRESS");
        }
    }

    @Test
    void aGpuStaysWithinThePlansBudgetEvictsIdsAndScores() throws Exception {
        Path log = Sparrow.generate(folder, 2000);
        List<String> model = Sparrow.set(
                "train.batch-size=100",
                "tables.C1.ids=zch",
                "tables.C1.rows=128",
                "tables.C2.rows=1000000",
                "tables.C3={ ids = exact, min-count = 2, expire-after = 4, cache-rows = 64 }");
        List<String> gpu = Sparrow.set("device.kind=cuda", "device.memory=8M");
        JsonObject onCpu = Sparrow.run(
                        "train",
                        Sparrow.ONE_EPOCH,
                        log,
                        "--label",
                        "label",
                        "--out",
                        folder.resolve("cpu"),
                        "--json",
                        model)
                .json();
        JsonObject onGpu = run(
                        "train",
                        Sparrow.ONE_EPOCH,
                        log,
                        "--label",
                        "label",
                        "--out",
                        folder.resolve("gpu"),
                        "--json",
                        model,
                        gpu)
                .json();
        assertThat(onGpu.getLong("counters.evictions")).isPositive().isEqualTo(onCpu.getLong("counters.evictions"));
        assertThat(onGpu.getLong("counters.l1_hits")).isPositive();
        assertThat(onGpu.getDouble("log_loss")).isCloseTo(onCpu.getDouble("log_loss"), within(1e-4));
        assertThat(run("predict", folder.resolve("gpu"), log, gpu).scores())
                .containsExactly(
                        Sparrow.run("predict", folder.resolve("gpu"), log).scores(), within(1e-5));
    }

    @Test
    void aSteadyStepTakesFewCallsDrainsNoStreamAndUploadsItsBatchOnce() throws Exception {
        JsonObject counts = count("devices = 1");

        assertThat(counts.getDouble("driver_calls")).isBetween(1.0, 15.0);
        assertThat(counts.getDouble("stream_drains")).isZero();
        assertThat(counts.getDouble("bytes_to_device") / counts.getDouble("batch_bytes"))
                .isBetween(0.99, 1.2);
    }

    @Test
    void anEmbeddingRuntimeMatchesTheCpuWithTheSameBitsOnAnyTier() throws Exception {
        assertThat(runMain(EmbeddedOnGpu.class, folder).succeeded().out()).contains("the same bits");
    }

    @Test
    void aPlanNeedsTheDriverOnlyForAutomaticMemory() throws Exception {
        List<String> settings = Sparrow.set("tables.user.rows=1000", "device.kind=cuda");
        environment.put("STAND_IN_MEMORY", String.valueOf(20L << 30));
        assertThat(run("plan", settings).succeeded().out()).contains("0 (cuda)", "17.0 GiB");
        hide("libcuda.so.1");
        assertThat(run("plan", settings, "--set", "device.memory=3G")
                        .succeeded()
                        .out())
                .contains("3.0 GiB");
    }

    @Test
    void withNoDriverOnlyThoseWhoAskForAGpuAreRefused() throws Exception {
        hide("libcuda.so.1");
        assertRefusedByBoth("There is no NVIDIA driver");
        assertThat(run("doctor").succeeded().out()).contains("There is no NVIDIA driver");
    }

    @Test
    void aFileUnderTheNameOfJCudasLibraryIsNotLoadedAndNoCopyIsLeft() throws Exception {
        Path planted = Files.writeString(
                folder.resolve("libJCudaDriver-" + JCudaVersion.get() + "-linux-x86_64.so"), "cut off");
        environment.put("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + folder);

        run("doctor", Sparrow.set("device.kind=cuda")).succeeded();

        assertThat(FileIo.list(folder)).containsExactly(planted);
    }

    @Test
    void aMissingCublasIsNamed() throws Exception {
        hide("libcublas.so.12", "libcublas.so.13");
        assertRefusedByBoth("There is no cuBLAS");
    }

    @Test
    void aWrongOrdinalIsNamed() throws Exception {
        assertRefusedByBoth("There is no GPU with ordinal 2", "device.ordinal=2");
    }

    @Test
    void tooLittleFreeMemoryIsNamed() throws Exception {
        environment.put("STAND_IN_TAKEN", String.valueOf((8L << 30) - 10_000));
        assertRefusedByBoth("GPU 0 has too little free memory", "device.memory=1G");
    }

    private JsonObject count(String setting) throws Exception {
        Path settings = Files.writeString(
                folder.resolve("counted.conf"),
                "data.label = label, model.kind = dlrm, train.batch-size = 200, " + setting);
        return runMain(StepCounts.class, Sparrow.generate(folder, 2000), settings, 20)
                .json();
    }

    private void assertRefusedByBoth(String reason, String... more) throws Exception {
        List<List<String>> settings = List.of(Sparrow.set("device.kind=cuda"), Sparrow.set(more));
        train("sgd", "gpu", settings.get(0), settings.get(1)).refusedWith(reason);
        Sparrow.Outcome doctor = run("doctor", settings);
        assertThat(doctor.status()).isEqualTo(1);
        assertThat(doctor.out()).contains("PROBLEM: " + reason);
    }

    /** The loader stops at an empty file, so it also hides a library that this machine really has. */
    private void hide(String... libraries) throws IOException {
        for (String library : libraries) {
            Files.createFile(folder.resolve(library));
        }
        environment.put("LD_LIBRARY_PATH", folder + ":" + STAND_IN);
    }

    /** The largest difference in any weight between the model in the folder {@code gpu} and that of one CPU. */
    private double distanceFromCpu(String name, Sparrow.Outcome onGpu) {
        assertThat(onGpu.json().getInt("steps")).isEqualTo(20);
        Parity.train(name, firstWeights(name), folder.resolve("cpu")).succeeded();
        Map<String, float[]> expected = Tensors.of(folder.resolve("cpu"));
        Map<String, float[]> actual = Tensors.of(folder.resolve("gpu"));
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        return expected.keySet().stream()
                .mapToDouble(tensor -> Tensors.largestDifference(actual.get(tensor), expected.get(tensor)))
                .max()
                .orElseThrow();
    }

    private static Path firstWeights(String name) {
        return name.equals("dcn") ? Parity.DCN_FIRST : FIXTURES.resolve("first.safetensors");
    }

    private Sparrow.Outcome train(String name, String out, Object... settings) throws Exception {
        return run(
                "train",
                FIXTURES.resolve("log.csv"),
                List.of("--config", FIXTURES.resolve(name + ".conf"), "--init", firstWeights(name)),
                List.of("--out", folder.resolve(out), "--json"),
                List.of(settings));
    }

    private Sparrow.Outcome run(Object... arguments) throws Exception {
        return environment.equals(USUAL) ? usual.run(arguments) : runMain(Main.class, arguments);
    }

    private Sparrow.Outcome runMain(Class<?> program, Object... arguments) throws Exception {
        var builder = new ProcessBuilder(Sparrow.words(
                Sparrow.JAVA,
                Sparrow.lightJvmOptions(),
                "-cp",
                ClassArchive.CLASS_PATH,
                program.getName(),
                List.of(arguments)));
        builder.environment().putAll(environment);
        return Sparrow.finish(builder.start());
    }
}
