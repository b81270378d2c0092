package dev.sparrow.data.internal.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EncodingCacheTest {
    private static final int ROWS = 1000;
    private static final long ROOM = 1 << 20;
    private static final List<Split> SPLITS =
            List.of(Split.heldOut(0.1), Split.training(0.3), Split.validation(0.1, 0.2), Split.ALL);

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void write() throws IOException {
        file = Files.writeString(
                folder.resolve("log.csv"),
                IntStream.range(0, ROWS)
                        .mapToObj(row -> row % 2 + ",u" + row % 37 + "," + row % 91 + ".5,a:0." + (1 + row % 7)
                                + (row % 3 == 0 ? "|b" + row % 5 + ":2" : "") + "\n")
                        .collect(Collectors.joining("", "y,user,price,tags\n", "")));
    }

    @Test
    void aSecondPassReadsNoFileAndGivesTheSameRowsForAnySplitAndSlicing() throws IOException {
        Overrides settings = Datasets.LABELLED.with("data.negative-sample-rate", "0.25");
        try (var parsed = Datasets.open(file, settings);
                var cached = open(settings, ROOM)) {
            ModelSpec model = modelOf(parsed, settings);
            ModelSpec other = modelOf(
                            parsed, settings.with("tables.default.dim", "4").with("model.top", "[3]"))
                    .withOffsets(List.of(0.5));
            pass(BlockEncoder.forTraining(cached, model, Split.training(0.5)), model, 4);
            pass(new BlockEncoder(cached, model, true, Split.ALL), model, 1);
            for (Dataset dataset : List.of(parsed, cached)) {
                CopyMask.apply(dataset, copy -> LongStream.of(0, 300, 999).forEach(copy));
            }
            cached.index().channel().close();

            for (Split split : SPLITS) {
                for (int slices : List.of(1, 4)) {
                    assertThat(pass(BlockEncoder.forTraining(cached, other, split), other, slices))
                            .isNotEmpty()
                            .isEqualTo(pass(BlockEncoder.forTraining(parsed, other, split), other, slices));
                    assertThat(pass(new BlockEncoder(cached, other, true, split), other, slices))
                            .isEqualTo(pass(new BlockEncoder(parsed, other, true, split), other, slices));
                }
            }
        }
    }

    @Test
    void aLogThatMayNotFitIsReadAgain() throws IOException {
        try (var dataset = open(Datasets.LABELLED, 10_000)) {
            ModelSpec model = modelOf(dataset, Datasets.LABELLED);
            Datasets.examples(dataset, model, true);
            dataset.index().channel().close();

            assertReads(dataset, model);
        }
    }

    @Test
    void onlyTheLatestTwoEncodingsAreKeptAndEachHasItsOwnRows() throws IOException {
        try (var dataset = open(Datasets.LABELLED, ROOM)) {
            List<ModelSpec> models = Stream.of("none", "log1p", "standardize")
                    .map(transform ->
                            modelOf(dataset, Datasets.LABELLED.with("data.features.price.transform", transform)))
                    .toList();
            List<List<String>> examples = models.stream()
                    .map(model -> Datasets.examples(dataset, model, true))
                    .toList();
            dataset.index().channel().close();

            assertThat(examples).doesNotHaveDuplicates();
            assertThat(Datasets.examples(dataset, models.get(1), true)).isEqualTo(examples.get(1));
            assertThat(Datasets.examples(dataset, models.get(2), true)).isEqualTo(examples.get(2));
            assertReads(dataset, models.getFirst());
        }
    }

    @Test
    void aPassFromTheCacheRefusesAFileThatHasChanged() throws IOException {
        try (var dataset = open(Datasets.LABELLED, ROOM)) {
            ModelSpec model = modelOf(dataset, Datasets.LABELLED);
            Datasets.examples(dataset, model, true);
            ChangingFilesTest.overwrite(file, Files.readString(file).replace("u36", "v36"));

            assertThatThrownBy(() -> Datasets.examples(dataset, model, true)).hasMessageStartingWith(file + " changed");
        }
    }

    @Test
    void aBadRowStopsOnlyThePassesThatMeetItWithNoCache() throws IOException {
        ModelSpec model;
        try (var clean = Datasets.open(file, Datasets.LABELLED)) {
            model = modelOf(clean, Datasets.LABELLED);
        }
        Files.writeString(file, "1,u1,dear,a:1\n", StandardOpenOption.APPEND);
        try (var dataset = open(Datasets.LABELLED, ROOM)) {
            var before = new BlockEncoder(dataset, model, true, Split.heldOut(Split.drawOf(ROWS)));

            assertThat(pass(before, model, 1)).isNotEmpty().hasSize((int) before.rows());
            assertThatThrownBy(() -> Datasets.examples(dataset, model, true)).hasMessageContaining("line 1002");
        }
    }

    /** No block of text can be found once the index is closed. */
    private static void assertReads(Dataset dataset, ModelSpec model) {
        assertThatThrownBy(() -> Datasets.examples(dataset, model, true))
                .hasRootCauseInstanceOf(ClosedChannelException.class);
    }

    private Dataset open(Overrides settings, long room) {
        Dataset dataset = Datasets.open(file, settings);
        dataset.cacheEncoded(room);
        return dataset;
    }

    private static ModelSpec modelOf(Dataset dataset, Overrides settings) {
        return Inference.infer(dataset, settings.settings()).model();
    }

    private static List<String> pass(BlockEncoder encoder, ModelSpec model, int slices) {
        var rows = new EncodedRows(model.rowFormat(), Dataset.BLOCK_ROWS);
        List<String> examples = new ArrayList<>();
        for (long slice = 0; slice < encoder.dataset().blocks() * slices; slice++) {
            encoder.encode(slice, slices, 0, ReadAhead.around(slice / slices, encoder.dataset()), rows);
            assertThat(rows.size()).isEqualTo(encoder.rowsIn(slice, slices));
            IntStream.range(0, rows.size()).forEach(row -> examples.add(Datasets.describe(model, rows, row)));
        }
        return examples;
    }
}
