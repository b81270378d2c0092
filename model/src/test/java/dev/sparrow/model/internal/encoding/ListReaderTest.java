package dev.sparrow.model.internal.encoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListReaderTest {
    private static final ListReader BARS = new ListReader("x", "|", Optional.of(""), false);
    private static final ListReader WEIGHTED = new ListReader("x", "|", Optional.of(""), true);
    private static final String SIGNS = "[](){}'\"\\,;|^: \n\u0002.-+e019aubnp";
    private static final int TRIALS = 1500 * Integer.getInteger("sparrow-test.fuzz-trials", 24);
    private static final List<String> STARTS = List.of("[", "(", "{", "array([", "c(", "ARRAY[", "[np.a(");

    private static List<String> read(ListReader reader, String cell) {
        Cells items = reader.read(Cells.of(cell), 0);
        return IntStream.range(0, items.size()).mapToObj(items::string).toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7|19",
                "7^19",
                "7;19",
                "7, 19",
                "7 19",
                "[7,19]",
                "[ 7\n 19]",
                "['7' '19']",
                "(7, 19)",
                "{7,19}",
                "{'7', '19'}",
                "[u'7', u'19']",
                "[\"7\", 19]",
                "[np.int64(7), np.str_('19')]",
                "[7|19]",
                "7\u000219",
                "7\u001d19",
                "array([ 7, 19])",
                "array(['7', '19'], dtype='<U2')",
                "tensor([ 7,\n 19], device='cuda:0')",
                "WrappedArray(7, 19)",
                "c(\"7\", \"19\")",
                "ARRAY[7,19]",
                "[7, 19,]"
            })
    void everyFormGivesTheSameItems(String cell) {
        assertThat(read(BARS, cell)).containsExactly("7", "19");
    }

    @Test
    void shortListsAndRemarksAreToldApart() {
        assertThat(List.of("[]", "[ ]", "()", "{}", "set()", "List()", "array([], dtype=int64)"))
                .allSatisfy(cell -> assertThat(read(BARS, cell)).isEmpty());
        assertThat(List.of("a", "[a]", "('a',)", "{a}", "['a']", "WrappedArray(a)"))
                .allSatisfy(cell -> assertThat(read(BARS, cell)).containsExactly("a"));
        assertThat(read(BARS, "f(7)")).containsExactly("f(7)");
        assertThat(read(BARS, "(none)")).containsExactly("(none)");
        assertThat(read(BARS, "{'tis,\"b, c\"}")).containsExactly("'tis", "b, c");
        assertThat(read(BARS, "[O'Brien, New York, Heat (1995)]"))
                .containsExactly("O'Brien", "New York", "Heat (1995)");
    }

    @Test
    void whatCannotBeToldIsRefused() {
        assertThatThrownBy(() -> read(BARS, "[1 2 3 ... 8 9]")).hasMessageContaining("NumPy");
        assertThatThrownBy(() -> read(BARS, "['a' ... 'z']")).hasMessageContaining("NumPy");
        assertThatThrownBy(() -> read(BARS, "[1, ..., 9]")).hasMessageContaining("NumPy");
        assertThat(List.of(
                        "[1, 2",
                        "[[1], [2]]",
                        "{\"a\": 1}",
                        "{'a': 1}",
                        "{1: 2}",
                        "['a', 'b]",
                        "[(1, 2), (3, 4)]",
                        "array([[1], [2]])",
                        "array([1, 2)"))
                .allSatisfy(cell -> assertThatThrownBy(() -> read(BARS, cell))
                        .hasMessageContaining("cut short, nested or an object"));
        assertThatThrownBy(() -> read(BARS, "drama war")).isInstanceOf(DoubtfulCellException.class);
        assertThatThrownBy(() -> read(BARS, "7:0.5|8:1")).hasMessageContaining("data.features.x.weighted");
        assertThatThrownBy(() -> read(WEIGHTED, "7:much")).hasMessageContaining("is not id:weight");
        assertThatThrownBy(() -> read(WEIGHTED, "7:1e60")).hasMessageContaining("too large");
    }

    @Test
    void signsThatTheTrainedIdsHoldSplitNothing() {
        var reader = new ListReader("x", "|", Optional.of(", :["), false);
        assertThat(List.of("Science Fiction", "1,2", "user:17", "[deleted]"))
                .allSatisfy(cell -> assertThat(read(reader, cell)).containsExactly(cell));
    }

    @Test
    void aModelThatKnowsOnlyItsSeparatorSplitsAtNothingElse() {
        assertThat(read(new ListReader("x", "|", Optional.empty(), false), "[1, 2]|3:0.5"))
                .containsExactly("[1, 2]", "3:0.5");
    }

    @Test
    void anyIdsComeBackFromJson() throws IOException {
        var random = new Random(1);
        ObjectWriter json = new ObjectMapper().writer();
        var reader = new ListReader("x", "|", Optional.of(":"), false);
        for (int trial = 0; trial < 3000; trial++) {
            List<String> ids = IntStream.range(0, random.nextInt(5))
                    .mapToObj(_ -> "\u00e9" + noise(random, 8) + "\ud83d\ude00")
                    .toList();
            ObjectWriter writer = trial % 2 == 0
                    ? json
                    : json.with(JsonWriteFeature.ESCAPE_NON_ASCII).withDefaultPrettyPrinter();
            assertThat(read(reader, writer.writeValueAsString(ids))).isEqualTo(ids);
        }
    }

    @Test
    void anyWeightComesBack() {
        var random = new Random(2);
        for (int trial = 0; trial < 3000; trial++) {
            float weight = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(-12, 12)));
            String separator = String.valueOf("|^;, ".charAt(trial % 5));
            assertThat(read(WEIGHTED, "a1:" + weight + separator + "b2")).containsExactly("a1:" + weight, "b2");
        }
    }

    @Test
    @Timeout(20)
    void aLongCellTakesLittleTime() {
        assertItemsOrAClearError(Stream.of("[", "'", "\"", "np.a(", "'a' ", "\\", "1:", "b'", ", ")
                .map(piece -> "[" + piece.repeat(100_000) + "]"));
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void anyBytesGiveItemsOrAClearError() {
        var random = new Random(3);
        assertItemsOrAClearError(IntStream.range(0, TRIALS)
                .mapToObj(trial -> trial % 2 == 0
                        ? noise(random, 12)
                        : STARTS.get(trial % STARTS.size()) + noise(random, 12) + "])}".charAt(trial % 3)));
    }

    private static void assertItemsOrAClearError(Stream<String> texts) {
        var random = new Random(4);
        texts.forEach(cell -> {
            byte[] text = cell.getBytes(StandardCharsets.UTF_8);
            if (text.length > 0 && random.nextInt(4) == 0) {
                text[random.nextInt(text.length)] = (byte) random.nextInt();
            }
            var cells = new Cells();
            cells.addText(Cells.TEXT, text, 0, text.length);
            for (Supplier<Cells> parser : List.<Supplier<Cells>>of(
                    () -> BARS.read(cells, 0), () -> WEIGHTED.read(cells, 0), () -> VectorText.items(cells, 0))) {
                try {
                    Cells items = parser.get();
                    assertThat(items.size()).isLessThanOrEqualTo(text.length);
                    for (int item = 0; item < items.size(); item++) {
                        float expected = Float.isNaN(items.weight(item)) ? (float) items.number(item) + 0f : Float.NaN;
                        assertThat(Float.compare(VectorText.value(items, item), expected))
                                .as(cell)
                                .isZero();
                    }
                } catch (BadCellException | DoubtfulCellException e) {
                    assertThat(e.getMessage()).startsWith("\"").endsWith(".");
                }
            }
        });
    }

    private static String noise(Random random, int longest) {
        return random.ints(random.nextInt(longest), 0, SIGNS.length())
                .mapToObj(at -> SIGNS.substring(at, at + 1))
                .collect(Collectors.joining());
    }
}
