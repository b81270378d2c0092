package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.file.FileIo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** What can be told of the shipped PTX with no CUDA compiler. {@code gpu/make-ptx --check} compares all of it. */
class PtxTest {
    static final Path SHIPPED =
            StandIn.MODULE.resolve("src/main/resources/dev/sparrow/gpu/internal/kernel/kernels.ptx");

    @Test
    void itWasMadeFromTheseSources() throws IOException, NoSuchAlgorithmException {
        var digest = MessageDigest.getInstance("SHA-256");
        for (Path source : new TreeSet<>(FileIo.list(StandIn.MODULE.resolve("src/main/cuda")))) {
            digest.update(Files.readAllBytes(source));
        }
        assertThat(Files.readAllLines(SHIPPED).getFirst())
                .as("The kernels have changed. Run gpu/make-ptx.")
                .endsWith(HexFormat.of().formatHex(digest.digest()));
    }

    @Test
    void itSuitsTheOldestDriverAndGpuAndHasNoFloatAtomicsWarpOperationsOrRoughDivision() throws IOException {
        assertThat(Files.readAllLines(SHIPPED))
                .contains(".version 8.0", ".target sm_70")
                .noneMatch(line -> line.matches(".*\\b(shfl|vote|div\\.(approx|full)|sqrt\\.approx)\\..*"))
                .noneMatch(line -> line.matches(".*\\b(atom|red)\\.\\S*f(16|32|64).*"));
    }
}
