package dev.sparrow.cli;

import static dev.sparrow.cli.testing.Parity.FIXTURES;
import static dev.sparrow.cli.testing.Parity.train;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.Parity;
import dev.sparrow.cli.testing.Tensors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PyTorchParityTest {

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sgd", "adagrad", "rowwise-adagrad", "adam", "scheduled"})
    void twentyStepsMatchInEveryWeight(String name) {
        Path model = folder.resolve("model");
        assertThat(train(name, FIXTURES.resolve("first.safetensors"), model)
                        .json()
                        .getInt("steps"))
                .isEqualTo(20);

        Map<String, float[]> first = Tensors.read(FIXTURES.resolve("first.safetensors"));
        Map<String, float[]> expected = Tensors.read(FIXTURES.resolve(name + ".safetensors"));
        Map<String, float[]> actual = Tensors.of(model);
        Parity.assertMatches(actual, expected, first, tensor -> tensor.startsWith("tables.") ? 100 : 10);
    }

    @Test
    void weightsThatDoNotFitAreNamedOneByOne() {
        train(
                        "sgd",
                        FIXTURES.resolve("first.safetensors"),
                        folder,
                        "tables.user.rows=151",
                        "model.top=[17]",
                        "model.bottom=[9, 20]")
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
            train("sgd", file, folder.resolve("model")).refusedWith(file);
        }
    }
}
