package dev.sparrow.runtime.internal.assignment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.PassListener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VariationsTest {
    private static final String CHANGES = """
        tables.default { dim = 8, learning-rate = 0.1, weight-decay = 0.01 }
        model { top = [32], dropout = 0.2 }
        train.batch-size = 64
        """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "model.kind = deepfm",
                "tables.Item { ids = exact, rows = 1500000 }",
                "tables.Item { ids = zch, learning-rate = 0.3 }",
                "data.features.seen { pooling = attention, query = Item }"
            })
    void aVariationIsWhatReadingTheLogAgainWouldGive(String given) throws IOException {
        RunFiles paths = RunFiles.of(log());
        Overrides usual = Overrides.NONE
                .withLabels(List.of("y"))
                .withFile(Files.writeString(folder.resolve("given.conf"), given));
        Settings changed = usual.withFile(Files.writeString(folder.resolve("changes.conf"), CHANGES))
                .settings();

        try (var datasets = RunDatasets.open(paths, usual.settings(), Optional.empty(), PassListener.NONE);
                var again = RunDatasets.open(paths, changed, Optional.empty(), PassListener.NONE)) {
            Assignment varied = new Variations(first(datasets, paths, usual.settings()), datasets).with(changed);
            Assignment fresh = first(again, paths, changed);

            assertThat(varied.model()).isEqualTo(fresh.model());
            assertThat(varied.settings()).isEqualTo(fresh.settings());
            assertThat(varied.earlyStopping()).isEqualTo(fresh.earlyStopping());
            assertThat(varied.progress())
                    .usingRecursiveComparison()
                    .ignoringFields("run")
                    .isEqualTo(fresh.progress());
            fresh.loads()
                    .forEach((table, load) -> assertThat(
                                    varied.loads().get(table).idsPerBatch())
                            .isGreaterThanOrEqualTo(load.idsPerBatch()));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tables.Item.rows = 1048576                                   | 16 | ADAGRAD
            tables.Item.rows = 1048577                                   | 8  | ADAGRAD
            tables.Item { rows = 1048577, ids = exact }                  | 8  | ADAGRAD
            tables.Item { rows = 1048577, dim = 16 }                     | 16 | ROWWISE_ADAGRAD
            tables.Item { rows = 1048577, optimizer = rowwise-adagrad }  | 16 | ROWWISE_ADAGRAD
            tables.Item.rows = 1048577, model.kind = dlrm                | 16 | ROWWISE_ADAGRAD
            """)
    void theDefaultModelNarrowsLargeTablesAndSoDoesItsVariation(String given, int dim, Optimizer optimizer)
            throws IOException {
        RunFiles paths = RunFiles.of(log());
        Settings settings = Overrides.NONE
                .withLabels(List.of("y"))
                .withFile(Files.writeString(folder.resolve("given.conf"), given))
                .settings();
        try (var datasets = RunDatasets.open(paths, settings, Optional.empty(), PassListener.NONE)) {
            Assignment first = first(datasets, paths, settings);

            assertThat(first.model().tables()).extracting(TableSpec::dim).containsOnly(dim);
            assertThat(first.model().tablesByName().get("Item").optimizer()).isEqualTo(optimizer);
            assertThat(new Variations(first, datasets).with(settings).model()).isEqualTo(first.model());
        }
    }

    private static Assignment first(RunDatasets datasets, RunFiles paths, Settings settings) {
        return new AssignmentFactory(datasets, paths, settings, Optional.empty(), Optional.empty(), Optional.empty())
                .assignment();
    }

    private Path log() throws IOException {
        var random = new SplittableRandom(1);
        Stream<String> rows = Stream.generate(() -> Wording.format(
                "%d,i%d,%s,%.3f",
                random.nextInt(2),
                random.nextInt(40),
                random.ints(1 + random.nextInt(6), 0, 40)
                        .mapToObj(id -> "i" + id)
                        .collect(Collectors.joining("|")),
                random.nextGaussian()));
        return Files.write(
                folder.resolve("log.csv"),
                Stream.concat(Stream.of("y,Item,seen,price"), rows.limit(800)).toList());
    }
}
