package dev.sparrow.data.internal.infer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.data.internal.input.Log;
import dev.sparrow.engine.internal.batch.Feature;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferenceTest {
    private static final Overrides LABELLED = Overrides.NONE.with("data.label", "y");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {"userId", "item_id", "MovieID", "userid", "ID", "id_shop", "user", "zip", "C14", "product-code"})
    void wholeNumbersUnderTheNameOfAnIdAreCategories(String name) throws IOException {
        assertThat(column(name, row -> "" + row % 300)).isInstanceOf(Column.Category.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"age", "paid", "I3", "num_user", "item_count", "user_age", "grid"})
    void otherWholeNumbersAreMagnitudes(String name) throws IOException {
        assertThat(column(name, row -> "" + row % 50)).isInstanceOf(Column.Numeric.class);
    }

    @Test
    void wholeNumbersThatRepeatGetARowEachWhateverTheirName() throws IOException {
        assertThat(((Column.Numeric) column("u", row -> "" + row % 300)).embedding())
                .isEqualTo(new Column.Embedding.ByValue());
    }

    @Test
    void paddedAndVeryLongDigitsAreCodes() throws IOException {
        assertThat(column("x", row -> "00" + row)).isInstanceOf(Column.Category.class);
        assertThat(column("x", row -> "9007199254740993" + row)).isInstanceOf(Column.Category.class);
    }

    @Test
    void addressesAndVersionsAreNoNumbers() throws IOException {
        assertThat(column("x", row -> "192.168.100." + row % 256)).isInstanceOf(Column.Category.class);
        assertThat(column("x", row -> "1.2." + row)).isInstanceOf(Column.Category.class);
    }

    @Test
    void barsMakeAList() throws IOException {
        assertThat(column("tags", row -> row % 2 == 0 ? "a" : "a|b|c"))
                .isEqualTo(new Column.Category("tags", "tags", "|", Pooling.MEAN, 3));
    }

    @Test
    void missingValuesAndAStrayWordLeaveANumberANumber() throws IOException {
        assertThat(column("price", row -> row % 2 == 0 ? "NA" : row % 3 == 0 ? "" : row + ".5"))
                .isInstanceOf(Column.Numeric.class);
        assertThat(column("price", row -> row == 7 ? "12x" : row + ".5")).isInstanceOf(Column.Numeric.class);
        assertThat(column("children", row -> row % 40 == 0 ? "3+" : "" + row % 3))
                .isInstanceOf(Column.Category.class);
    }

    @Test
    void aConstantOrUnnamedColumnIsLeftOut() throws IOException {
        assertThat(column("x", _ -> "same")).isInstanceOf(Column.Ignored.class);
        assertThat(column("", row -> "" + row)).isInstanceOf(Column.Ignored.class);
    }

    @Test
    void hugeNumbersStandardizeToFiniteValues() throws IOException {
        Overrides settings = LABELLED.with("data.features.x.transform", "standardize");
        var column =
                (Column.Numeric) infer(settings, "x", 1000, row -> row % 2 + "," + (row % 2 == 0 ? "1e300" : "3e300"))
                        .schema()
                        .columns()
                        .getFirst();
        assertThat(column.mean() / 1e300).isCloseTo(2, within(1e-9));
        assertThat(column.deviation() / 1e300).isCloseTo(1, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0, 1",
        "1.0, -1.0, 1",
        "True, False, true",
        "YES, no, yes",
        "stayed, left, left",
        "2, 1, 1",
        "+1, -1, +1",
        "Y, N, y",
        "T, F, t"
    })
    void thePositiveLabelIsAUsualOneOrElseTheRarer(String common, String rare, String positive) throws IOException {
        assertThat(infer(LABELLED, "x", 100, row -> (row % 10 == 0 ? rare : common) + "," + row)
                        .schema()
                        .label()
                        .positive())
                .isEqualTo(positive);
    }

    @Test
    void aLabelTooRareForTheSampleIsStillFound() throws IOException {
        String header = IntStream.range(0, 2000).mapToObj(i -> "x" + i).collect(Collectors.joining(","));
        Label label = infer(LABELLED, header, 1000, row -> (row == 999 ? "sale" : "none") + ",".repeat(2000))
                .schema()
                .label();
        assertThat(label).isEqualTo(new Label("y", "sale", "none"));
    }

    @Test
    void columnsShareATableByName() throws IOException {
        Overrides settings = LABELLED.with("data.features.seen.table", "item").with("tables.item.rows", "77");
        ModelSpec model = infer(settings, "item,seen", 100, row -> row % 2 + "," + row + ",1|2");
        assertThat(model.tables()).extracting(TableSpec::rows).containsExactly(77L);
        assertThat(model.features()).containsExactly(new Feature(0, Pooling.SUM), new Feature(0, Pooling.MEAN));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "data.label; why; has no column \"why\" for the label",
                "data.label; user; line 4, column \"user\": \"2\" is a third value",
                "data.positive; maybe; holds \"0\" and \"1\"",
                "data.features.usr.kind; ignore; Did you mean \"user\"?",
                "tables.usr.rows; 5; tables.usr is set, but no column uses that table. Did you mean \"user\"?",
                "tables.user.ids; identity; Set tables.user.rows",
                "data.features.y.kind; number; is the label"
            })
    void settingsThatDoNotFitTheFileAreNamed(String key, String value, String message) {
        assertThatThrownBy(() -> infer(LABELLED.with(key, value), "user", 100, row -> row % 2 + "," + row))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private Column column(String name, IntFunction<String> cell) throws IOException {
        return infer(LABELLED, name, 2000, row -> row % 2 + "," + cell.apply(row))
                .schema()
                .columns()
                .getFirst();
    }

    private ModelSpec infer(Overrides settings, String header, int rows, IntFunction<String> line) throws IOException {
        String text =
                "y," + header + "\n" + IntStream.range(0, rows).mapToObj(line).collect(Collectors.joining("\n"));
        try (var log = Log.open(List.of(Files.writeString(folder.resolve("log.csv"), text)))) {
            return Inference.infer(log, settings.settings()).model();
        }
    }
}
