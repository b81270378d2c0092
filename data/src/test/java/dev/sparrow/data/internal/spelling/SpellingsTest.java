package dev.sparrow.data.internal.spelling;

import static dev.sparrow.data.internal.input.Datasets.LABELLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.infer.KnownSchema;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetUse;
import dev.sparrow.data.internal.input.Datasets;
import dev.sparrow.data.internal.input.PassListener;
import dev.sparrow.data.internal.input.SharedDataset;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.encoding.DateSpelling;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.encoding.MapRows;
import dev.sparrow.model.internal.encoding.NumberSpelling;
import dev.sparrow.model.internal.encoding.ValueEncoder;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.SchemaSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model keeps how its text was spelt, and files and Java strings are read by it. */
class SpellingsTest {
    private static final String EUROPEAN = "y;price;x;day\n1;4.999;0,25;25/01/2024\n0;1;7,5;01/02/2024\n";
    private static final String PLAIN = "y,price,x,day\n1,4999.5,0.25,2024-01-25\n0,1,7.5,2024-02-01\n";
    private static final String DOUBTFUL = "y,price,x,day\n1,2.351,1,03/04/2024\n0,1,2,05/04/2024\n";
    private static final LocalDate APRIL_3 = LocalDate.of(2024, 4, 3);
    private static final LocalDate MARCH_4 = LocalDate.of(2024, 3, 4);

    @TempDir
    Path folder;

    @Test
    void textIsReadAsTheModelsFilesSpeltItAndOtherValuesAreNot() throws IOException {
        ModelSpec model = train(LABELLED, EUROPEAN);

        for (String day : List.of("03/04/2024", "3/4/24", "03.04.2024", "3 Apr 2024", "2024-04-03", "04/17/2024")) {
            assertThat(values(model, "2.351", "0,5", day)).as(day).isEqualTo(values(model, 2351, 0.5, APRIL_3));
        }
        assertThat(values(model, "2.35", "0.351", APRIL_3)).isEqualTo(values(model, 2.35, 0.351, APRIL_3));
        assertThat(values(model, 2.351, "NA", "")).isEqualTo(values(model, "2,351", Double.NaN, "-"));
    }

    @Test
    void aPlainModelRefusesOnlyWhatCouldMeanTwoThings() throws IOException {
        ModelSpec model = train(LABELLED, PLAIN);

        assertThat(values(model, "2.351", "0,5", "17/04/2024")).isEqualTo(values(model, 2.351, 0.5, APRIL_3));
        assertThat(first(model, "price;x;day\n2.351;1;2024-04-03\n")).isEqualTo(values(model, 2.351, 1, APRIL_3));
        assertThatThrownBy(() -> values(model, "2,351", 1, APRIL_3)).hasMessageContaining("thousands separator");
        assertThatThrownBy(() -> values(model, 1, 1, "03/04/2024")).hasMessageContaining("with the month");
        assertThatThrownBy(() -> first(model, "price;x;day\n2,351;1;\n")).hasMessageContaining("data.decimal-mark");
    }

    @Test
    void aModelThatKeptNoSpellingsTakesOnlyPlainText() throws IOException {
        ModelSpec trained = train(LABELLED, EUROPEAN);
        ModelSpec model = trained.with(trained.schema().withSpellings(Map.of(), Map.of()));

        assertThat(values(model, "2.351", 1, APRIL_3)).isEqualTo(values(model, 2.351, 1, APRIL_3));
        assertThatThrownBy(() -> values(model, "0,5", 1, APRIL_3)).hasMessageContaining("is not a number");
    }

    @Test
    void aFileThatDoesNotTellIsReadAsTheModelKnows() throws IOException {
        ModelSpec model = train(LABELLED, EUROPEAN);

        for (String file : List.of(
                DOUBTFUL,
                DOUBTFUL.replace(',', ';'),
                DOUBTFUL.replace(',', '\t'),
                "{\"price\": \"2.351\", \"x\": 1.0, \"day\": \"03/04/2024\"}")) {
            assertThat(first(model, file)).as(file).isEqualTo(values(model, 2351, 1, APRIL_3));
        }
    }

    @Test
    void aFileThatShowsOtherwiseWinsAndASettingWinsOverBoth() throws IOException {
        ModelSpec model = train(LABELLED, EUROPEAN);
        String shown = DOUBTFUL + "0,2.35,1,04/17/2024\n";

        assertThat(first(model, shown)).isEqualTo(values(model, 2.351, 1, MARCH_4));
        assertThat(first(model, "price,x,day\n2.351,0.5,03/04/2024\n")).isEqualTo(values(model, 2.351, 0.5, APRIL_3));
        assertThat(first(
                        model,
                        DOUBTFUL,
                        LABELLED.with("data.decimal-mark", "point").with("data.date-order", "month-first")))
                .isEqualTo(values(model, 2.351, 1, MARCH_4));
        assertThat(first(model, DOUBTFUL + "0,2.35,1,\n", LABELLED.with("data.decimal-mark", "comma")))
                .isEqualTo(values(model, 2351, 1, APRIL_3));
    }

    @Test
    void aTypedNumberIsNeverRespeltAlsoInAnotherProcess() throws IOException {
        ModelSpec model = train(LABELLED, EUROPEAN);
        var shared = new SharedDataset(folder, "test");
        try (var dataset =
                Dataset.open(List.of(write("{\"price\": 2.351, \"x\": \"1.500\", \"day\": \"03/04/2024\"}")))) {
            shared.write(dataset);
        }
        try (var dataset = shared.attach(FileSettings.AUTO, DatasetUse.inOrder(PassListener.NONE))) {
            assertThat(Datasets.examples(dataset, model, false)).containsExactly(values(model, 2.351, 1500, APRIL_3));
        }
    }

    @Test
    void aPartThatDoesNotTellFollowsTheOthersUnlessTheyDiffer() throws IOException {
        String doubtful = DOUBTFUL.replace(',', ';');
        ModelSpec model = train(LABELLED, doubtful, EUROPEAN);
        ModelSpec torn = train(LABELLED, EUROPEAN, PLAIN);

        assertThat(first(model, doubtful)).isEqualTo(values(model, 2351, 1, APRIL_3));
        assertThatThrownBy(() -> first(torn, DOUBTFUL)).hasMessageContaining("data.decimal-mark");
        assertThatThrownBy(() -> values(torn, "2.351", 1, APRIL_3)).hasMessageContaining("thousands separator");
    }

    @Test
    void otherColumnsTellIfTheyGroupDigitsOrHaveCommasAmongSemicolons() throws IOException {
        ModelSpec plain = train(LABELLED, PLAIN);

        for (String dataset : List.of(
                "y,price,x,day\n1,\"2,351\",\"1,000.5\",2024-04-03\n0,1,2,2024-04-04\n",
                "y,price,x,day\n1,2.351,\"1.000,5\",2024-04-03\n0,1,2,2024-04-04\n",
                "y;price;x;day\n1;2.351;1000,5;2024-04-03\n0;1;2;2024-04-04\n")) {
            ModelSpec own = train(LABELLED, dataset);
            assertThat(first(own, dataset)).as(dataset).isEqualTo(values(own, 2351, 1000.5, APRIL_3));
            assertThat(first(plain, dataset)).as(dataset).isEqualTo(values(plain, 2351, 1000.5, APRIL_3));
        }
    }

    @Test
    void oneCellOutsideTheSampleDecides() throws IOException {
        for (String separator : List.of("\t", ";")) {
            String dataset = rows(row -> row == 300
                    ? "2,5\t1\t25/01/2024"
                    : "1." + (100 + row % 900) + "\t" + row % 3 + "\t01/0" + (1 + row % 9) + "/2024");
            assertThat(train(LABELLED, dataset.replace("\t", separator))
                            .schema()
                            .spellings())
                    .containsEntry("price", NumberSpelling.DECIMAL_COMMA)
                    .containsEntry("day", DateSpelling.DAY_FIRST);
        }
        ModelSpec european = train(LABELLED, EUROPEAN);
        assertThat(first(european, rows(row -> row == 300 ? "2.5\t1\t04/17/2024" : "2.351\t1\t03/04/2024")))
                .isEqualTo(values(european, 2.351, 1, MARCH_4));
        assertThatThrownBy(() ->
                        first(european, rows(row -> (row == 300 ? "2.5" : row == 301 ? "2.351" : "0,5") + "\t1\t")))
                .hasMessageContaining("data.decimal-mark");
    }

    @Test
    void settingsAFrozenSchemaAndAParentPassTheirSpellingsOn() throws IOException {
        Overrides set = LABELLED.with("data.decimal-mark", "comma").with("data.date-order", "month-first");
        ModelSpec model = train(set, DOUBTFUL);
        Overrides frozen =
                Overrides.NONE.withFile(Files.writeString(folder.resolve("schema.conf"), SchemaSettings.render(model)));

        assertThat(values(model, "2.000", 1, "03.04.2024")).isEqualTo(values(model, 2000, 1, MARCH_4));
        assertThat(first(model, "price,x,day\n2.000,1,03.04.2024\n")).isEqualTo(values(model, 2000, 1, MARCH_4));
        assertThat(train(frozen, DOUBTFUL).schema()).isEqualTo(model.schema());
        assertThat(train(frozen, PLAIN).schema().spellings()).containsEntry("price", NumberSpelling.PLAIN);
        try (var dataset = Datasets.open(write(DOUBTFUL), LABELLED)) {
            assertThat(new KnownSchema(dataset, model, LABELLED.settings())
                            .ofFurtherDataset()
                            .model()
                            .schema())
                    .extracting(schema -> schema.spellings(), schema -> schema.columns())
                    .containsExactly(model.schema().spellings(), model.schema().columns());
        }
    }

    /** The sample takes the first of every four blocks. */
    private static String rows(IntFunction<String> row) {
        return IntStream.range(0, 128 * Dataset.BLOCK_ROWS)
                .mapToObj(at -> at / 7 % 2 + "\t" + row.apply(at))
                .collect(Collectors.joining("\n", "y\tprice\tx\tday\n", "\n"));
    }

    private ModelSpec train(Overrides overrides, String... parts) throws IOException {
        Path dataset = Files.createTempDirectory(folder, "log");
        for (int part = 0; part < parts.length; part++) {
            Files.writeString(dataset.resolve("part-" + part), parts[part]);
        }
        try (var opened = Datasets.open(dataset, overrides)) {
            return Inference.infer(opened, overrides.settings()).model();
        }
    }

    private String first(ModelSpec model, String file) throws IOException {
        return first(model, file, LABELLED);
    }

    private String first(ModelSpec model, String file, Overrides overrides) throws IOException {
        var options = ReadOptions.forScoring(overrides.settings().data().files(), model.schema(), false);
        try (var dataset = Dataset.open(List.of(write(file)), options)) {
            return Datasets.examples(dataset, model, false).getFirst();
        }
    }

    private static String values(ModelSpec model, Object price, Object x, Object day) {
        var rows = new EncodedRows(model.rowFormat(), 1);
        var maps = new MapRows(new InputColumns(model));
        new ValueEncoder(model)
                .encode(maps.of(Map.of(), List.of(Map.of("price", price, "x", x, "day", day))), 0, 1, rows);
        return Datasets.describe(model, rows, 0);
    }

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ""), text);
    }
}
