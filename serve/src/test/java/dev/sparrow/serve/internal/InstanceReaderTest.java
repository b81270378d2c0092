package dev.sparrow.serve.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.encoding.InputColumns;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import dev.sparrow.model.internal.encoding.UsualCells;
import dev.sparrow.model.internal.encoding.ValueEncoder;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InstanceReaderTest {
    private static final ModelSpec MODEL = new ModelSpec(
            new Schema(
                    Targets.of(new Label.Binary("y", "1", "0")),
                    List.of(
                            new Column.Category("id", "t", "", Pooling.SUM, 1),
                            new Column.Category("geo.tags", "t", "|", Pooling.SUM, 3),
                            new Column.Numeric("x", Transform.LOG1P, 0, 1, new Column.Embedding.None()))),
            List.of(new TableSpec("t", 10, 1, IdMapping.HASH, Optimizer.SGD, 0, 0)),
            1,
            new ModelSettings(List.of(), List.of(), Optimizer.SGD, 0, 0),
            1);
    private static final List<String> VALUES = List.of(
            "0",
            "-0",
            "7",
            "-12",
            "7.0",
            "1e3",
            "2.5E-2",
            "123456789012345678",
            "9223372036854775809",
            "null",
            "true",
            "NaN",
            "\"\"",
            "\" 8 \"",
            "\"Zürich\"",
            "\"a|b\"",
            "\"a\\nb\"",
            "[]",
            "[ 4 ]",
            "[1, \"b\",null]");
    private static final byte[] SIGNS = "{}[]\",:.-+eE0 \\\n\u0001xÿ".getBytes(StandardCharsets.ISO_8859_1);

    private final InputColumns columns = new InputColumns(MODEL);
    private final RequestRows rows = new RequestRows(columns);
    private final InstanceReader any = new InstanceReader(columns, 3, rows);
    private final PlainInstanceReader plain = new PlainInstanceReader(columns, 3, rows);
    private final ValueEncoder encoder = new ValueEncoder(MODEL);

    @Test
    void whateverThePlainReaderTakesItReadsAsTheGeneralOneDoes() {
        var random = new Random(1);
        int taken = 0;
        for (int turn = 0; turn < 30_000; turn++) {
            byte[] text = randomBody(random).getBytes(StandardCharsets.UTF_8);
            for (int damage = random.nextInt(3); damage > 0; damage--) {
                text[random.nextInt(text.length)] = SIGNS[random.nextInt(SIGNS.length)];
            }
            Body body = bodyOf(random.nextInt(20) == 0 ? Arrays.copyOf(text, random.nextInt(text.length)) : text);
            Optional<String> quick = outcome(() -> plain.read(body));
            if (quick.isPresent()) {
                taken++;
                assertThat(quick.get())
                        .as(new String(text, StandardCharsets.UTF_8))
                        .isEqualTo(read(body));
            }
        }
        assertThat(taken).isGreaterThan(3000);
    }

    @Test
    void otherWaysToWriteARowMeanTheSame() {
        String usual = read("{'instances':[{'id':7,'geo.tags':['a','b'],'x':null},{'id':7,'geo.tags':null,'x':2}]}");
        assertThat(usual).startsWith("[");
        assertThat(List.of(
                        "\ufeff{'instances':[{'id':'7','geo':{'tags':'a|b'},'x':NaN},{'id':7.0,'geo':{'tags':[]},'x':'2'}]}",
                        "{'instances':[{'ID':7,'Geo':{' tags ':['\\u0061','b']}},{'X':2,'id':7,'other':[[{'x':1}]]}]}",
                        "{'instances':[{'ID':1,'id':7,'geo.tags':'a|b'},{'id':7,'Id':1,'x':2}],'context':null}"))
                .allSatisfy(text -> assertThat(read(text)).isEqualTo(usual));
    }

    @Test
    void aBadRowIsNamedWithItsColumn() {
        String start = "{'instances':[{'id':1,'geo.tags':'a','x':1},";
        Map.of(
                        start + "{'x':'cheap'}]}",
                        "1 x Row 1, column \"x\": \"cheap\" is not a number",
                        start + "{'id':[1,2]}]}",
                        "1 id Row 1, column \"id\": \"1|2\" is a list",
                        start + "{'id':1,'id':2}]}",
                        "1 id Row 1, column \"id\": it is given twice",
                        start + "{'geo':{'tags':[[1]]}}]}",
                        "1 geo.tags Row 1, column \"geo.tags\": a list may hold only",
                        start + "{'x':{'a':1}}]}",
                        "1 x Row 1, column \"x\": an object is no value",
                        start + "[1,2]]}",
                        "1  Row 1 is not a JSON object",
                        start + "{}],'context':{'x':1}}",
                        "0 x Row 0 has the column \"x\", which is among the shared",
                        "{'instances':[{'id':1,'geo.tags':1}],'context':{'x':'?!'}}",
                        "-1 x The shared column \"x\"",
                        "{'instances':[{'id':1,'x':1,'geo.tag':1}]}",
                        "0 geo.tags The request has no column \"geo.tags\". Is \"geo.tag\" misspelt?")
                .forEach((text, words) -> assertThat(read(text)).startsWith(words));
    }

    @Test
    void aBadBodySaysWhatToWrite() {
        Map.of(
                        "",
                        "has to be a JSON object",
                        "{}",
                        "has no \"instances\"",
                        "{'instance':[]}",
                        "Did you mean \"instances\"?",
                        "{'instances':{}}",
                        "has to be a list",
                        "{'instances':[],'instances':[]}",
                        "twice",
                        "{'instances':[]} {}",
                        "goes on after",
                        "{'instances':[{'id':1",
                        "ends in the middle",
                        "{'instances':[{},{},{},{}]}",
                        "more than 3 instances",
                        "{'instances':[{'deep':" + "[".repeat(64),
                        "nested over 64 deep")
                .forEach((text, words) -> assertThatThrownBy(() -> read(text))
                        .isInstanceOf(Refusal.class)
                        .hasMessageContaining(words));
    }

    private static String randomBody(Random random) {
        List<String> names = new ArrayList<>(List.of("id", "geo.tags", "x", "other"));
        Collections.shuffle(names, random);
        int shared = random.nextInt(3);
        String instances = Stream.generate(() -> randomRow(names.subList(shared, names.size()), random))
                .limit(random.nextInt(1, 4))
                .collect(Collectors.joining(",", "\"instances\": [", "]"));
        String context = "\"context\":" + randomRow(names.subList(0, shared), random);
        return "{" + (random.nextBoolean() ? instances + ",\n" + context : context + "," + instances) + "}";
    }

    private static String randomRow(List<String> names, Random random) {
        return names.stream()
                .filter(_ -> random.nextInt(8) > 0)
                .map(name -> '"' + name + "\":" + VALUES.get(random.nextInt(name.equals("x") ? 10 : VALUES.size())))
                .collect(Collectors.joining(random.nextBoolean() ? "," : " , ", "{", "}"));
    }

    private static Body bodyOf(byte[] text) {
        return new Body(text, text.length);
    }

    private String read(String text) {
        return read(bodyOf(text.replace('\'', '"').getBytes(StandardCharsets.UTF_8)));
    }

    private String read(Body body) {
        return outcome(() -> {
                    any.read(body);
                    return true;
                })
                .orElseThrow();
    }

    /** The encoded rows as text, or their fault. Empty if the reader gave up. */
    private Optional<String> outcome(BooleanSupplier reading) {
        try {
            if (!reading.getAsBoolean()) {
                return Optional.empty();
            }
            var encoded = new EncodedRows(MODEL.rowFormat(), 4);
            EncodedRows shared = encoder.share(rows);
            if (!encoder.sharedBags().isEmpty()) {
                encoded.append(shared, 0);
            }
            for (int row = 0; row < rows.size(); row += UsualCells.ROWS) {
                encoder.encode(rows, row, Math.min(UsualCells.ROWS, rows.size() - row), encoded);
            }
            return Optional.of(
                    IntStream.range(0, encoded.size()).mapToObj(encoded::number).toList()
                            + " "
                            + IntStream.rangeClosed(0, 2 * encoded.size())
                                    .mapToObj(encoded::bagStart)
                                    .toList()
                            + " "
                            + IntStream.range(0, encoded.idCount())
                                    .mapToObj(encoded::id)
                                    .toList());
        } catch (UnscorableRowException e) {
            return Optional.of(e.row() + " " + e.column() + " " + e.getMessage());
        }
    }
}
