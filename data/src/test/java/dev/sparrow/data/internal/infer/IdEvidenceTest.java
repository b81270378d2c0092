package dev.sparrow.data.internal.infer;

import static dev.sparrow.data.internal.input.Datasets.LABELLED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.model.internal.schema.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdEvidenceTest {
    private static final int VALUES = 400;
    private final Random random = new Random(1);
    private final double[] own = random.doubles(VALUES, -2, 2).toArray();

    @TempDir
    Path folder;

    @Test
    void valuesWithRatesOfTheirOwnAreIdsUnderAnyName() {
        assertThat(column("resource", value -> own[value])).isInstanceOf(Column.Category.class);
    }

    @Test
    void aNameLikeAnAmountKeepsThemANumber() {
        assertThat(column("price", value -> own[value])).isInstanceOf(Column.Numeric.class);
    }

    @Test
    void aSlopeACurveAndNoiseAreNumbers() {
        assertThat(column("x", value -> value / 100.0 - 2)).isInstanceOf(Column.Numeric.class);
        assertThat(column("x", value -> 2 * Math.sin(value / 15.0))).isInstanceOf(Column.Numeric.class);
        assertThat(column("x", _ -> 0)).isInstanceOf(Column.Numeric.class);
    }

    @Test
    void ratesOfTheirOwnOnASlopeAreANumberAndIdsAtOnce() {
        assertThat(column("x", value -> own[value] + value / 70.0 - 3))
                .isInstanceOfSatisfying(
                        Column.Numeric.class,
                        number -> assertThat(number.embedding()).isInstanceOf(Column.Embedding.ByValue.class));
    }

    @Test
    void valuesThatMostlyComeOnceGetRowsOnlyIfTheyCannotBeLearntByHeart() {
        double[] rates = random.doubles(6000, -4, 4).toArray();
        List<String> rows = random.ints(8000, 0, rates.length)
                .mapToObj(value -> (random.nextDouble() < 1 / (1 + Math.exp(3 - value / 1000.0 - rates[value])) ? 1 : 0)
                        + "," + (1000 + 37 * value))
                .toList();
        Map.of(
                        "auto",
                        Column.Embedding.ByValue.class,
                        "1",
                        Column.Embedding.ByValue.class,
                        "4",
                        Column.Embedding.Buckets.class)
                .forEach((epochs, embedding) -> assertThat(new DatasetFolder(folder)
                                .infer(LABELLED.with("train.epochs", epochs), "x", rows.size(), rows::get)
                                .model()
                                .schema()
                                .columns()
                                .getFirst())
                        .isInstanceOfSatisfying(
                                Column.Numeric.class,
                                number -> assertThat(number.embedding()).isInstanceOf(embedding)));
    }

    private Column column(String name, IntToDoubleFunction logit) {
        return new DatasetFolder(folder)
                .infer(LABELLED, name, 8000, _ -> {
                    int value = random.nextInt(VALUES);
                    boolean clicked = random.nextDouble() < 1 / (1 + Math.exp(-logit.applyAsDouble(value)));
                    return (clicked ? 1 : 0) + "," + (1000 + 37 * value);
                })
                .model()
                .schema()
                .columns()
                .getFirst();
    }
}
