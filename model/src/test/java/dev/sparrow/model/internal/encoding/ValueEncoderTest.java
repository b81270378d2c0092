package dev.sparrow.model.internal.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ValueEncoderTest {
    private static final ModelSpec MODEL = new ModelSpec(
            new Schema(
                    Targets.of(new Label.Binary("y", "1", "0")),
                    List.of(
                            new Column.Category("id", "t", "", Pooling.SUM, 1),
                            new Column.Numeric(
                                    "t", Transform.AUTO, 1, 2, new Column.Embedding.Buckets(List.of(0.0, 7.0, 1e9))))),
            List.of(new TableSpec("t", 10, 1, IdMapping.HASH, Optimizer.SGD, 0, 0)),
            1,
            new ModelSettings(List.of(), List.of(), Optimizer.SGD, 0, 0),
            1);

    @Test
    void missingValuesAreFlaggedInOwnAndInSharedColumns() {
        ModelSpec model = MODEL.with(new Schema(
                MODEL.schema().targets(),
                List.of(
                        new Column.Category("tags", "t", "|", Pooling.MEAN, 2),
                        new Column.Missing("tags"),
                        new Column.Numeric("x", Transform.NONE, 0, 1, new Column.Embedding.None()),
                        new Column.Missing("x"))));
        var encoder = new ValueEncoder(model);
        var rows = new EncodedRows(model.rowFormat(), 4);
        var maps = new MapRows(new InputColumns(model));
        encode(
                encoder,
                maps.of(
                        Map.of(),
                        List.of(Map.of("tags", List.of(), "x", 0), Map.of("tags", List.of(7), "x", Double.NaN))),
                rows);
        encode(encoder, maps.of(Map.of("tags", ""), List.of(Map.of("x", 2.5))), rows);
        encode(encoder, maps.of(Map.of("tags", 7L, "x", ""), List.of(Map.of())), rows);

        assertThat(IntStream.range(0, 12).mapToObj(rows::number))
                .containsExactly(1f, 0f, 0f, 0f, 0f, 1f, 1f, 2.5f, 0f, 0f, 0f, 1f);
    }

    @Test
    void aLongOfAnyLengthIsEncodedAsItsDigitsAre() {
        var random = new Random(1);
        var encoder = new ValueEncoder(MODEL);
        var maps = new MapRows(new InputColumns(MODEL));
        var rows = new EncodedRows(MODEL.rowFormat(), 2);
        LongStream edges = LongStream.iterate(1, power -> power * 10)
                .limit(19)
                .flatMap(power -> LongStream.of(power - 1, power, -power));
        try (var arena = Arena.ofConfined()) {
            MemorySegment numbers = arena.allocate(ValueLayout.JAVA_FLOAT, 2);
            LongStream.concat(edges, random.longs(50_000).map(value -> value >> random.nextInt(64)))
                    .forEach(value -> {
                        rows.clear();
                        String text = Long.toString(value);
                        encode(
                                encoder,
                                maps.of(
                                        Map.of(),
                                        List.of(Map.of("id", value, "t", value), Map.of("id", text, "t", text))),
                                rows);
                        rows.copyNumbers(0, 2, Buffer.of(numbers));
                        assertThat(new long[] {rows.id(0), rows.id(1), numbers.get(ValueLayout.JAVA_INT, 0)})
                                .containsExactly(rows.id(2), rows.id(3), numbers.get(ValueLayout.JAVA_INT, 4));
                    });
        }
    }

    private static void encode(ValueEncoder encoder, CallRows source, EncodedRows rows) {
        encoder.share(source);
        for (int row = 0; row < source.size(); row += UsualCells.ROWS) {
            encoder.encode(source, row, Math.min(UsualCells.ROWS, source.size() - row), rows);
        }
    }
}
