package dev.sparrow.model.internal.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UsualCellsTest {
    private static final List<String> TEXTS = List.of(
            "",
            "0",
            "-0",
            "7",
            "007",
            "7.0",
            "7,0",
            "1.234",
            "1,234",
            "2.5",
            "2,5",
            "-3",
            "120",
            "5000",
            "123456789012",
            "1e300",
            "NA",
            "null",
            "?",
            "True",
            "abc");

    private static final List<Double> BOUNDS = List.of(-3.0, 0.0, 2.5, 7.0, 5000.0);

    private static final ModelSpec MODEL = new ModelSpec(
            new Schema(
                    Targets.of(new Label.Binary("y", "1", "0")),
                    List.of(
                            new Column.Category("id", "t", "", Pooling.SUM, 1),
                            new Column.Missing("id"),
                            new Column.Category("tags", "t", "|", Pooling.SUM, 1),
                            new Column.Numeric("t", Transform.AUTO, 1, 2, new Column.Embedding.Buckets(BOUNDS)),
                            new Column.Missing("t"),
                            new Column.Numeric("u", Transform.AUTO, 0, 1, new Column.Embedding.ByValue(false)),
                            new Column.Numeric("x", Transform.NONE, 0, 1, new Column.Embedding.None()))),
            Stream.of("t", "u")
                    .map(name -> new TableSpec(name, 10, 1, IdMapping.HASH, Optimizer.SGD, 0, 0))
                    .toList(),
            1,
            new ModelSettings(List.of(), List.of(), Optimizer.SGD, 0, 0),
            1);

    @ParameterizedTest
    @EnumSource(NumberSpelling.class)
    void aColumnAtATimeGivesTheExamplesAndTheFaultsOfARowAtATime(NumberSpelling spelling) {
        RowEncoder encoder =
                new RowEncoder(ColumnEncoder.of(MODEL), Optional.empty()).spelt(_ -> spelling, _ -> spelling);
        var random = new SplittableRandom(1);
        var usual = new UsualCells();
        int[] places =
                IntStream.range(0, UsualCells.ROWS).map(row -> 2 * row + 1).toArray();
        int good = 0;
        for (int round = 0; round < 50; round++) {
            Cells[] cells = encoder.columns().stream().map(_ -> cells(random)).toArray(Cells[]::new);
            encoder.findUsual(cells, places, places.length, usual);
            for (int row = 0; row < places.length; row++) {
                int index = row;
                String expected = outcome(rows -> encoder.encode(cells, places[index], rows));
                assertThat(outcome(rows -> encoder.encode(cells, places[index], usual, index, rows)))
                        .isEqualTo(expected);
                good += expected.startsWith("[") ? 1 : 0;
            }
        }
        assertThat(good).isBetween(200, 1400);
    }

    @Test
    void aBucketIsTheCountOfTheBoundsAtOrBelowTheValue() {
        for (int count = 0; count <= BOUNDS.size(); count++) {
            List<Double> bounds = BOUNDS.subList(0, count);
            var encoder = new NumberEncoder(
                    new Column.Numeric("t", Transform.AUTO, 0, 1, new Column.Embedding.Buckets(bounds)));
            for (double value : new double[] {-1e308, -3, -1, 0, Double.MIN_VALUE, 2.5, 6.999, 7, 5000, 1e308}) {
                var rows = new EncodedRows(MODEL.rowFormat(), 1);
                encoder.encodeValue(value, rows);
                assertThat(rows.id(0))
                        .isEqualTo(
                                bounds.stream().filter(bound -> bound <= value).count());
            }
        }
    }

    private static Cells cells(SplittableRandom random) {
        var cells = new Cells();
        for (int row = 0; row < 2 * UsualCells.ROWS; row++) {
            switch (random.nextInt(6)) {
                case 0 -> cells.addWhole(random.nextLong(-5, 10_000));
                case 1 -> cells.addDouble(random.nextDouble(-10, 10));
                default ->
                    cells.addText(
                            random.nextBoolean() ? Cells.TEXT : Cells.PLAIN_TEXT,
                            TEXTS.get(random.nextInt(TEXTS.size())));
            }
        }
        return cells;
    }

    private static String outcome(Consumer<EncodedRows> encode) {
        var rows = new EncodedRows(MODEL.rowFormat(), 1);
        try {
            encode.accept(rows);
        } catch (RowEncoder.Fault fault) {
            return fault.column() + ": " + fault.getMessage();
        }
        return List.of(
                        IntStream.range(0, MODEL.rowFormat().numbers())
                                .mapToObj(rows::number)
                                .toList(),
                        IntStream.rangeClosed(0, MODEL.rowFormat().features())
                                .mapToObj(rows::bagStart)
                                .toList(),
                        IntStream.range(0, rows.idCount()).mapToObj(rows::id).toList())
                .toString();
    }
}
