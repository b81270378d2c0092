package dev.sparrow.model.internal.published;

import static dev.sparrow.model.internal.published.SimulatedRun.modelOf;
import static dev.sparrow.model.internal.published.SimulatedRun.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.model.internal.safetensors.SafetensorsExport;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportsTest {
    private static final String OTHER_SAFETENSORS = "\2\0\0\0\0\0\0\0{}";

    @TempDir
    Path root;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExportReplacesOnlyAnEmptyFileOrOneOfItsKind(boolean asTensors) throws IOException {
        try (var run = new SimulatedRun(root.resolve("model"), modelOf(table("id", IdMapping.HASH, 100)), 1)) {
            Path checkpoint = run.checkpoint(20);
            Path target = Files.createFile(root.resolve("out"));
            long wide = export(checkpoint, asTensors, 32, target);
            assertThat(export(checkpoint, asTensors, 16, target))
                    .isLessThan(wide)
                    .isEqualTo(Files.size(target));

            assertKept(checkpoint, !asTensors, target);
            for (String other : List.of("y", "y,user\n1,7\n", "PAR1 and rows PAR1", OTHER_SAFETENSORS)) {
                assertKept(checkpoint, asTensors, Files.writeString(target, other));
            }
        }
    }

    private static void assertKept(Path checkpoint, boolean asTensors, Path target) throws IOException {
        byte[] before = Files.readAllBytes(target);
        assertThatThrownBy(() -> export(checkpoint, asTensors, 32, target))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(target + " exists and is not an export");
        assertThat(target).hasBinaryContent(before);
    }

    private static long export(Path checkpoint, boolean asTensors, int bits, Path target) {
        try (var saved = SavedModel.open(checkpoint, Manifest.read(checkpoint))) {
            return asTensors
                    ? SafetensorsExport.write(saved, new SafetensorsExport.Options(bits, false), target, _ -> {})
                    : Exports.write(saved, checkpoint, bits, target, _ -> {});
        }
    }
}
