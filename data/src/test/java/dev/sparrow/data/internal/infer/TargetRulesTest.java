package dev.sparrow.data.internal.infer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.LossKind;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.data.internal.input.Datasets;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetRulesTest {
    private static final Overrides ONE = Overrides.NONE.withLabels(List.of("y"));
    private static final Overrides TWO = Overrides.NONE.withLabels(List.of("y", "z"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"data\": [{\"y\": 1, \"x\": 2}, {\"y\": 0, \"x\": 3}]}",
                "{\"y\": {\"0\": 1, \"1\": 0}, \"x\": {\"0\": 2, \"1\": 3}}"
            })
    void aTableInOneJsonObjectIsToldFromAMissingLabel(String text) throws IOException {
        Path log = Files.writeString(folder.resolve("log.json"), text);

        assertThatThrownBy(() -> Datasets.examples(log, ONE)).hasMessageContaining("seems to hold a whole table");
    }

    @Test
    void fiveNumbersMakeANumberAndThreeOrFourAreAskedAbout() {
        assertThat(labels(ONE, row -> 1 + row % 5 + ",0"))
                .containsExactly(
                        new Label.Numeric("y", LossKind.SQUARED, 3, (float) Math.sqrt(2), Optional.empty(), 1, 0));
        for (int values : List.of(3, 4)) {
            assertThatThrownBy(() -> labels(ONE, row -> row % values + ",0"))
                    .hasMessageContaining("data.labels.y.kind = number");
            assertThat(labels(ONE.with("data.labels.y.kind", "number"), row -> row % values + ",0"))
                    .hasOnlyElementsOfType(Label.Numeric.class);
        }
    }

    @Test
    void rareCountsAndPricesAreOfferedAsNumbersToo() {
        assertThatThrownBy(() -> labels(ONE, row -> (row < 2 ? 2 + row : row % 2) + ",0"))
                .hasMessageContaining("kind = number");
        assertThatThrownBy(() -> labels(ONE, row -> "$" + row % 3 + ".50,0")).hasMessageContaining("kind = number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[y, z]", "[z, y]"})
    void aTimeThatWasWrittenAfterAnyLabelIsLeftOut(String labels) {
        Schema schema = new DatasetFolder(folder)
                .infer(Overrides.NONE.with("data.label", labels), "z,ts,updated", 3000, row -> {
                    long shown = 1_700_000_000L + 1000L * row;
                    return row % 3 / 2 + "," + (row % 7 == 0 ? 1 : 0) + "," + shown + ","
                            + (shown + (row % 7 == 0 ? 5 + row % 90 : 0));
                })
                .model()
                .schema();
        assertThat(schema.columns())
                .filteredOn(Column.Ignored.class::isInstance)
                .hasSize(1);
    }

    @Test
    void aNumberThatIsZeroForLongIsStillOne() {
        assertThat(labels(ONE, row -> (row < 990 ? 0 : row) + ",0")).hasOnlyElementsOfType(Label.Numeric.class);
    }

    @Test
    void slipsAmongClicksMakeNoNumberButCountsDo() {
        assertThatThrownBy(() -> labels(ONE, row -> (row < 4 ? 77 + row : row % 2) + ",0"))
                .hasMessageContaining("line 2");
        assertThat(labels(ONE.with("data.bad-rows", "skip"), row -> (row < 40 ? 77 + row : row % 2) + ",0"))
                .hasOnlyElementsOfType(Label.Binary.class);
        assertThat(labels(ONE, row -> (row < 4 ? 2 + row : row % 2) + ",0")).hasOnlyElementsOfType(Label.Numeric.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"%d.5", "\"%d,5\"", "$%d.50"})
    void aNumberIsSpeltAsAFeatureMayBe(String form) {
        assertThat(((Label.Numeric) labels(ONE, row -> form.formatted(row % 10) + ",0")
                                .getFirst())
                        .mean())
                .isEqualTo(5);
    }

    @Test
    void aLoneLabelMayNotBeMissingButOneOfSeveralMay() {
        assertThatThrownBy(() -> labels(ONE, row -> (row == 7 ? "" : row % 9) + ",0"))
                .hasMessageContainingAll("line 9", "missing");
        List<Label> labels = labels(
                TWO,
                row -> List.of("1", "0", "0", "0", "", "NA", "", "null").get(row % 8) + ","
                        + (row % 2 == 0 ? "NaN" : row % 10));
        assertThat(((Label.Binary) labels.getFirst()).rate().orElseThrow()).isCloseTo(0.25, within(1e-9));
        assertThat(((Label.Numeric) labels.getLast()).mean()).isEqualTo(5);
    }

    @Test
    void aLabelThatIsGivenAnotherIsMeasuredWhereThatHappened() {
        Overrides given = TWO.with("data.labels.Z.given", "Y");
        Label.Binary bought = (Label.Binary) labels(given, row -> row % 10 > 3 ? "0," : "1," + (row % 10 == 0 ? 1 : 0))
                .getLast();
        assertThat(bought.given()).contains("y");
        assertThat(bought.rate().orElseThrow()).isCloseTo(0.25, within(1e-9));
        assertThatThrownBy(() -> labels(given, row -> row == 7 ? "0,1" : row % 2 + "," + row % 2 * (row % 3 / 2)))
                .hasMessageContainingAll("line 9", "\"y\" is negative");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            data.labels.x.weight      | 2                  | "x" is not a label
            data.labels.z.given       | x                  | "x" is not a label
            data.labels.y.given       | y                  | in a circle
            data.labels.y.given       | z                  | which is a number
            data.labels.z.loss        | poisson            | is below 0
            data.labels.z.positive    | 1                  | a label has two
            data.label                | [y, Y]             | as a label twice
            data.negative-sample-rate | 0.5                | has to be given it
            data.features.z.kind      | number             | is a label
            data.labels               | {y.weight = 0, z.weight = 0} | nothing to learn
            """)
    void whatCannotBeLearntIsRefused(String key, String value, String message) {
        assertThatThrownBy(() -> labels(TWO.with(key, value), row -> row % 2 + "," + (row % 7 - 1)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aColumnThatWasWrittenAfterAnyLabelIsLeftOut() {
        Schema schema = new DatasetFolder(folder)
                .infer(
                        TWO,
                        "z,paid_by,x",
                        3000,
                        row -> row % 3 / 2 + "," + (row % 20 == 0 ? row + ",card" + row % 7 : "0,") + ",a" + row % 11)
                .model()
                .schema();
        assertThat(schema.columns())
                .filteredOn(Column.Ignored.class::isInstance)
                .extracting(Column::name)
                .containsExactly("paid_by");
    }

    @Test
    void aColumnThatSplitsANumberAtItsMeanIsNoLeak() {
        Schema schema = new DatasetFolder(folder)
                .infer(ONE, "plan,x", 3000, row -> (row % 2 * 100 + row % 7 + 1) + ",plan" + row % 2 + ",a" + row % 11)
                .model()
                .schema();
        assertThat(schema.columns()).noneMatch(Column.Ignored.class::isInstance);
    }

    /** The cells are those of y and z. */
    private List<Label> labels(Overrides settings, IntFunction<String> cells) {
        return new DatasetFolder(folder)
                .infer(settings, "z,x", 1000, row -> cells.apply(row) + ",a" + row % 13)
                .model()
                .schema()
                .targets()
                .labels();
    }
}
