package dev.sparrow.data.internal.infer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.source.ReadOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamTablesTest {
    @Test
    void aTableGetsMoreRoomTheFewerOfItsIdsHaveComeTwiceUnlessItsRowsAreSet(@TempDir Path folder) throws IOException {
        Path log = Files.writeString(
                folder.resolve("log.csv"),
                "y,visitor,item,set\n"
                        + IntStream.range(0, 20_000)
                                .mapToObj(n -> n % 3 / 2 + ",v" + n + ",i" + n % 4999 + ",s" + n + "\n")
                                .collect(Collectors.joining()));
        Settings settings = Overrides.NONE
                .withText("data.label", "y")
                .with("tables.set.rows", "1000")
                .settings();
        try (var dataset = Dataset.open(List.of(log), ReadOptions.forTraining(settings.data()))) {
            assertThat(StreamTables.withRoomToGrow(Inference.infer(dataset, settings), dataset.rows(), settings)
                            .tables())
                    .extracting(TableSpec::rows)
                    .containsExactly(1L << 24, 1L << 20, 1000L);
        }
    }
}
