package dev.sparrow.data.internal.columnar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.data.internal.input.Datasets;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VectorWriterTest {
    @Test
    void vectorsReplaceEarlierVectorsButNoLogInParquet(@TempDir Path folder) throws IOException {
        Path vectors = folder.resolve("vectors.parquet");
        long first = write(vectors, "item");
        assertThat(write(vectors, "longer-name")).isGreaterThan(first);

        Path original = Datasets.FORMATS.resolve("kinds.parquet");
        Path log = Files.copy(original, folder.resolve("log.parquet"));
        assertThatThrownBy(() -> write(log, "item")).hasMessageContaining("is not an export of vectors");
        assertThat(log).hasSameBinaryContentAs(original);
    }

    private static long write(Path file, String column) {
        try (var memory = new TemporaryMemory()) {
            Buffer none = memory.allocate(0);
            return VectorWriter.write(
                    file,
                    column,
                    new Vocabulary(none, none, none),
                    2,
                    (_, count) -> Matrix.allocate(memory::allocate, count, 2));
        }
    }
}
