package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.model.internal.safetensors.SafetensorsFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures come from {@code it/src/test/python/make_parity_fixtures.py}. */
class PyTorchParityTest {
    private static final Path FIXTURES = Sparrow.RESOURCES.resolve("parity");
    private static final double TOLERANCE = 1e-4;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sgd", "adagrad", "rowwise-adagrad", "adam"})
    void twentyStepsMatchInEveryWeight(String optimizer) {
        Path model = folder.resolve("model");
        Path export = folder.resolve("weights.safetensors");
        Config result = Sparrow.run(
                        "train",
                        FIXTURES.resolve("log.csv"),
                        "--config",
                        FIXTURES.resolve(optimizer + ".conf"),
                        "--init",
                        FIXTURES.resolve("first.safetensors"),
                        "--out",
                        model,
                        "--json")
                .json();
        Sparrow.run("export", model, "--format", "safetensors", "--out", export).succeeded();

        assertThat(result.getInt("steps")).isEqualTo(20);
        Map<String, float[]> first = tensors(FIXTURES.resolve("first.safetensors"));
        Map<String, float[]> expected = tensors(FIXTURES.resolve(optimizer + ".safetensors"));
        Map<String, float[]> actual = tensors(export);
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((name, values) -> {
            assertThat(largestDifference(actual.get(name), values)).as(name).isLessThan(TOLERANCE);
            double moved = largestDifference(first.get(name), values);
            assertThat(moved)
                    .as("how far %s moved", name)
                    .isGreaterThan((name.startsWith("tables.") ? 100 : 10) * TOLERANCE);
        });
    }

    @Test
    void weightsThatDoNotFitAreNamedOneByOne() {
        Sparrow.run(
                        "train",
                        FIXTURES.resolve("log.csv"),
                        "--config",
                        FIXTURES.resolve("sgd.conf"),
                        "--init",
                        FIXTURES.resolve("first.safetensors"),
                        Sparrow.set("tables.user.rows=151", "model.top=[17]", "model.bottom=[9, 20]"),
                        "--out",
                        folder)
                .refusedWith(
                        "tables.user.weight is [150, 20], but must be [151, 20]",
                        "bottom.2.weight is missing",
                        "top.2.bias is not part of this model");
    }

    @Test
    void aFileThatIsCutShortOrOfAnotherKindIsRefused() throws IOException {
        byte[] whole = Files.readAllBytes(FIXTURES.resolve("first.safetensors"));
        for (byte[] bytes : List.of(
                Arrays.copyOf(whole, whole.length - 1),
                Arrays.copyOf(whole, 5),
                Files.readAllBytes(FIXTURES.resolve("log.csv")))) {
            Path file = Files.write(folder.resolve("bad.safetensors"), bytes);
            Sparrow.run(
                            "train",
                            FIXTURES.resolve("log.csv"),
                            "--config",
                            FIXTURES.resolve("sgd.conf"),
                            "--init",
                            file,
                            "--out",
                            folder.resolve("model"))
                    .refusedWith(file);
        }
    }

    private static double largestDifference(float[] a, float[] b) {
        assertThat(a).hasSameSizeAs(b);
        return IntStream.range(0, a.length)
                .mapToDouble(i -> Math.abs(a[i] - b[i]))
                .max()
                .orElseThrow();
    }

    private static Map<String, float[]> tensors(Path path) {
        Map<String, float[]> tensors = new TreeMap<>();
        try (var file = SafetensorsFile.open(path);
                var arena = Arena.ofConfined()) {
            file.shapes().forEach((name, shape) -> {
                MemorySegment values =
                        arena.allocate(ValueLayout.JAVA_FLOAT, shape.stream().reduce(1L, Math::multiplyExact));
                file.read(name, 0, Buffer.of(values));
                tensors.put(name, values.toArray(ValueLayout.JAVA_FLOAT));
            });
        }
        return tensors;
    }
}
