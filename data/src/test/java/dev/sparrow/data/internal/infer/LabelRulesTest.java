package dev.sparrow.data.internal.infer;

import static dev.sparrow.data.internal.input.Datasets.LABELLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.model.internal.schema.Label;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelRulesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "1, 0",
        "1.0, -1.0",
        "True, False",
        "YES, no",
        "+1, -1",
        "Y, N",
        "T, F",
        "clicked, not_clicked",
        "click, no",
        "click, 0",
        "sale, none",
        "buyer, non-buyer",
        "Clicked, Unclicked",
        "Click, No Click",
        "Click, NoClick",
        "positive, negative",
        "ja, nein",
        "churned, not churned",
        "active, inactive",
        "converted, viewed",
        "purchase, impression",
        "won, did_not_win",
        "completed, purchase_failed",
        "completed, PurchaseFailed",
        "hit, click_missed",
        "hit, miss",
        "ok, failure",
        "approved, rejected",
        "stay, bounce",
        "ad_clicked, shown",
        "2, 0"
    })
    void valuesThatTellDecideWhicheverIsCommoner(String yes, String no) {
        String expected = yes.replace(".0", "");
        assertThat(label(LABELLED, row -> row % 10 == 0 ? yes : no).positive()).isEqualTo(expected);
        assertThat(label(LABELLED, row -> row % 10 == 0 ? no : yes).positive()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"<=50k, >50k", "stayed, left", "day, noon", "m, f", "purchase_pending, completed", "order_viewed, paid"
    })
    void otherwiseAClearlyRareValueIsPositive(String common, String rare) {
        assertThat(label(LABELLED, row -> row % 3 == 0 ? rare : common).positive())
                .isEqualTo(rare);
        assertThatThrownBy(() -> label(LABELLED, row -> row % 5 < 2 ? rare : common))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("data.positive");
        assertThat(label(LABELLED.with("data.positive", common), row -> row % 5 < 2 ? rare : common)
                        .positive())
                .isEqualTo(common);
    }

    @Test
    void valuesAreKeptAsFirstWrittenAndMatchInAnyCase() {
        Label.Binary label = label(
                LABELLED.with("data.positive", "SOLD"),
                row -> List.of("Kept", "Sold", "KEPT", "sold").get(row % 4));

        assertThat(List.of(label.positive(), label.negative())).containsExactly("Sold", "Kept");
        assertThat(label.isPositive("sOLD") && label.isNegative("kept")).isTrue();
    }

    @Test
    void ofTwoValuesThatSayNoNeitherIsTaken() {
        assertThatThrownBy(() -> label(LABELLED, row -> row % 10 == 0 ? "no" : "none"))
                .hasMessageContainingAll("both say no", "data.positive");
    }

    @Test
    void synonymsAreNoThirdValue() {
        var result = new DatasetFolder(folder)
                .infer(
                        LABELLED,
                        "x",
                        100,
                        row -> List.of("true", "0", "0", "1", "no").get(row % 5) + ",a");
        assertThat(result.classWeights()).containsExactly(new ClassWeights(40, 60));
    }

    @Test
    void aRatingIsToldFromASlip() {
        assertThatThrownBy(() -> label(LABELLED, row -> "" + (row < 15 ? 1 + row % 2 : 4 + row % 2)))
                .hasMessageContainingAll(
                        "a label has two", "This column has 4", "Add a column", "data.labels.y.kind = number")
                .hasMessageNotContaining("Mend the row");
        assertThatThrownBy(() -> label(LABELLED, row -> row == 7 ? "l" : "" + row % 2))
                .hasMessageContainingAll("line 9", "Mend the row");
    }

    private Label.Binary label(Overrides settings, IntFunction<String> value) {
        return (Label.Binary) new DatasetFolder(folder)
                .infer(settings, "x", 300, row -> value.apply(row) + ",a")
                .model()
                .schema()
                .targets()
                .labels()
                .getFirst();
    }
}
