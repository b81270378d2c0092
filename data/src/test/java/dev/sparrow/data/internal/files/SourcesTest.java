package dev.sparrow.data.internal.files;

import static dev.sparrow.data.internal.input.Datasets.LABELLED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.Datasets;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
    private static final List<String> CLEAN = Datasets.examples(Datasets.FORMATS.resolve("log.csv"), LABELLED);
    private static final Overrides BY_POSITION = Overrides.NONE.withText("data.label", "0");

    @TempDir
    Path folder;

    static Stream<Arguments> variants() throws IOException {
        return Variants.all().entrySet().stream().map(variant -> Arguments.of(variant.getKey(), variant.getValue()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("variants")
    void aVariantGivesTheExamplesOfTheCleanFile(String name, byte[] bytes) throws IOException {
        assertThat(Datasets.examples(write(bytes), LABELLED))
                .as(name)
                .hasSize(300)
                .isEqualTo(CLEAN);
    }

    @Test
    void aFolderIsItsPartsInNameOrderWhateverTheirFormat() throws IOException {
        List<String> lines = Variants.CSV.lines().toList();
        Path later = Files.createDirectories(folder.resolve("parts/2"));
        Path earlier = Files.createDirectories(folder.resolve("parts/1"));
        Files.write(
                later.resolve("part-0"),
                Variants.gzip((lines.getFirst() + "\n" + String.join("\n", lines.subList(200, 301))).getBytes(UTF_8)));
        Files.writeString(
                earlier.resolve("part-1"), lines.getFirst() + "\n" + String.join("\n", lines.subList(90, 200)));
        Files.write(earlier.resolve("part-0"), lines.subList(0, 90));
        Files.writeString(earlier.resolve("part-2"), "");
        Files.writeString(earlier.resolve("_SUCCESS"), "{\"a\": 1}");
        Files.writeString(earlier.resolve(".part-0.crc"), "crc\0");
        assertThat(Datasets.examples(folder.resolve("parts"), LABELLED)).isEqualTo(CLEAN);
        assertRefused(Files.createDirectory(folder.resolve("none")), LABELLED, "holds no file with data");
    }

    @Test
    void theLabelMayBeNamedByPositionWithOrWithoutAHeader() throws IOException {
        assertThat(Datasets.examples(write(Variants.CSV), BY_POSITION)).isEqualTo(CLEAN);
        String rows = IntStream.range(0, 400)
                .mapToObj(i -> "%d\t%s\t%08x\t%s\n"
                        .formatted(
                                i % 3 / 2,
                                i % 5 == 0 ? "" : i % 17,
                                i % 40 * 0x6543211,
                                i % 99 == 0 ? "1e750733" : 68254213 + i % 50))
                .collect(Collectors.joining());
        List<String> named = Datasets.examples(write("y\tI1\tC1\tC2\n" + rows), LABELLED);
        assertThat(Datasets.examples(write(rows), BY_POSITION)).hasSize(400).isEqualTo(named);
        assertThat(Datasets.examples(write("0\t1\t2\t3\n" + rows), BY_POSITION)).isEqualTo(named);
        assertRefused(write(rows), LABELLED, "--label 0");
        assertRefused(write("0,1,2\n1,5,6\n"), BY_POSITION, "line 1: this could be a header or a row", "data.header");
        assertThat(Datasets.examples(write("0,1,2\n1,5,6\n"), BY_POSITION.with("data.header", "false")))
                .hasSize(2);
    }

    @Test
    void aFileWithoutAHeaderIsScoredWithOrWithoutItsLabel() throws IOException {
        Overrides settings = Overrides.NONE.withText("data.label", "1");
        Path labelled = write("a,no,5\nb,yes,7\nc,no,9\n");
        ModelSpec model;
        try (var dataset = Datasets.open(labelled, settings)) {
            model = Inference.infer(dataset, settings.settings()).model();
        }
        ReadOptions options = ReadOptions.forScoring(FileSettings.AUTO, model.schema(), false);
        try (var with = Dataset.open(List.of(labelled), options);
                var without =
                        Dataset.open(List.of(Files.writeString(folder.resolve("bare"), "a,5\nb,7\nc,9\n")), options)) {
            assertThat(Datasets.examples(without, model, false))
                    .hasSize(3)
                    .isEqualTo(Datasets.examples(with, model, false));
        }
    }

    @Test
    void aRowThatHoldsTheLabelsNameIsNotTakenForTheHeader() throws IOException {
        assertRefused(write("event,user,price\nx,1,2\ny,2,3\nx,3,4\ny,4,5\n"), LABELLED, "has no column \"y\"");
        assertRefused(write(",event\n1,y\n2,x\n3,y\n"), LABELLED, "has no column \"y\"");
    }

    @Test
    void whatCouldMeanTwoThingsAsksForASettingAndThenReadsRight() throws IOException {
        record Doubt(String text, String key, String value, String plain) {}
        for (Doubt doubt : List.of(
                new Doubt("y,x\n1,\"1,234\"\n0,12\n", "decimal-mark", "point", "y,x\n1,1234\n0,12\n"),
                new Doubt("y;x\n1;1,234\n0;12\n", "decimal-mark", "comma", "y,x\n1,1.234\n0,12\n"),
                new Doubt("y;x\n1;1.234\n0;12\n", "decimal-mark", "comma", "y,x\n1,1234\n0,12\n"),
                new Doubt(
                        "y,x\n1,01/02/2024\n0,03/02/2024\n",
                        "date-order",
                        "day-first",
                        "y,x\n1,2024-02-01\n0,2024-02-03\n"),
                new Doubt(
                        "y,x\n1,01/02/2024\n0,03/02/2024\n",
                        "date-order",
                        "month-first",
                        "y,x\n1,2024-01-02\n0,2024-03-02\n"))) {
            // Standardizing two values would hide their size.
            Overrides base =
                    doubt.key().equals("decimal-mark") ? LABELLED.with("data.features.x.transform", "none") : LABELLED;
            List<String> expected = Datasets.examples(write(doubt.plain()), base);
            assertRefused(
                    write(doubt.text()),
                    LABELLED.with("data.bad-rows", "skip"),
                    "line 2, column \"x\"",
                    "data." + doubt.key());
            assertThat(Datasets.examples(write(doubt.text()), base.with("data." + doubt.key(), doubt.value())))
                    .isEqualTo(expected);
        }
    }

    @Test
    void anotherEncodingOrSeparatorCanBeNamed() throws IOException {
        String text = "y,город\n1,Омск\n0,Тула\n";
        List<String> expected = Datasets.examples(write(text), LABELLED);
        assertThat(Datasets.examples(
                        write(text.replace(',', '~').getBytes(Charset.forName("windows-1251"))),
                        LABELLED.with("data.encoding", "windows-1251").withText("data.separator", "~")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"kinds.parquet", "kinds.arrow"})
    void typedValuesReadAsTheirText(String file) {
        assertThat(Datasets.cells(Datasets.FORMATS.resolve(file)))
                .containsExactly(
                        List.of(
                                "geo.city",
                                "geo.zip",
                                "",
                                "",
                                "day",
                                "local",
                                "small",
                                "medium",
                                "large",
                                "raw",
                                "key",
                                "score",
                                "nothing"),
                        List.of(
                                "Bonn",
                                "53111",
                                "",
                                "",
                                "2024-02-29",
                                "2024-02-29T23:05",
                                "255",
                                "4294967295",
                                "18446744073709551615|",
                                "ff00",
                                "00000000-0000-0000-0000-000000000007",
                                "",
                                ""),
                        List.of("", "", "", "", "", "", "1", "1", "", "text", "", "0.5", ""));
    }

    @Test
    void jsonKeysMayComeLateAndNestedAndEveryObjectIsARow() throws IOException {
        assertThat(Datasets.cells(write(
                        "{\"a\": NaN}\n{}\n{\"geo\": {\"city\": \"x\\ny\"}, \"a\": 1e750733, \"deep\": [[1]]}\n")))
                .containsExactly(
                        List.of("a", "geo.city", ""),
                        List.of("NaN", "", ""),
                        List.of("", "", ""),
                        List.of("1e750733", "x\ny", ""));
    }

    @Test
    void anObjectIsAWordOnlyWhereOtherRowsHaveANumber() throws IOException {
        assertThat(Datasets.cells(write("""
                        {"n": 1, "spelt": "-$2", "geo": NaN, "site": "a"}
                        {"n": {}, "spelt": {}, "geo": {"city": "x"}, "site": {}}
                        {"n": {}, "n": 3, "geo": null}
                        """)))
                .containsExactly(
                        List.of("n", "spelt", "geo", "site", "geo.city"),
                        List.of("1", "-$2", "NaN", "a", ""),
                        List.of("<object>", "<object>", "", "", "x"),
                        List.of("3", "", "", "", ""));
    }

    @Test
    void aKeyThatHoldsOnlyObjectsAndNullsIsNoColumn() throws IOException {
        assertThat(Datasets.cells(write("""
                        {"price": null, "a": null, "flat": null, "flat.b": 1}
                        {"price": {"double": 2}, "a": {"b": {"c": 3}}}
                        """)))
                .containsExactly(
                        List.of("flat", "flat.b", "price.double", "a.b.c"),
                        List.of("", "1", "", ""),
                        List.of("", "", "2", "3"));
    }

    @Test
    void aLineAboveTheObjectsOfJsonLinesIsNamed() throws IOException {
        for (String first : List.of("# exported today", "```json")) {
            Path file = Files.writeString(
                    folder.resolve("log.jsonl"), first + "\n{\"a\": 1, \"b\": 2}\n{\"a\": 3, \"b\": 4}\n");
            assertThatThrownBy(() -> Datasets.cells(file)).hasMessageContainingAll("line 1", "not JSON");
        }
    }

    @Test
    void aFaultInJsonIsToldInWholeBracketsAndWithoutTheLibrarysNames() throws IOException {
        for (String value : List.of(
                "[".repeat(99),
                "{\"a\":".repeat(99),
                "1".repeat(2000),
                "\"" + "a".repeat(1 << 21) + "\"",
                "{\"" + "a".repeat(60_000) + "\": 1}",
                "[1}",
                "/* */ 1",
                "'a'",
                "+1",
                "007",
                "tru",
                "\"\t\"",
                "1}}",
                "1}\u001e")) {
            Path file = write("{\"y\": 1, \"x\": " + value + "}\n");
            assertThatThrownBy(() -> Datasets.cells(file))
                    .message()
                    .contains("this is not JSON")
                    .doesNotContain("`", "Feature", "Source")
                    .satisfies(
                            text -> assertThat(text.split("\\(", -1)).as(text).hasSameSizeAs(text.split("\\)", -1)));
        }
    }

    @Test
    void aFaultInJsonNamesItsLine() throws IOException {
        String start = IntStream.range(0, 300)
                .mapToObj(i -> "{\"y\": %d, \"x\": %d.5, \"note\": \"a\\nb\"}\n\n".formatted(i % 2, i))
                .collect(Collectors.joining());
        assertRefused(
                write(start + "{\"y\": 1, \"x\": \"dear\"}\n"),
                LABELLED,
                "line 601, column \"x\": \"dear\" is not a number");
        assertRefused(write(start + "{\"y\": 1, x}\n"), LABELLED, "line 601: this is not JSON");
        assertRefused(write(start + "{\"y\": 1, \"x\": 2"), LABELLED, "line 601", "ends in the middle");
        assertRefused(write(start + "[1, 2]\n"), LABELLED, "line 601", "does not start a JSON object");
        assertRefused(write(start + "{\"y\": 1, \"y\": 0}\n"), LABELLED, "line 601: two columns are named \"y\"");
    }

    @Test
    void theLimitsAreStatedInEveryFormat() throws IOException {
        assertRefused(
                write("y,x\n0,a|b\n1," + "a|".repeat(10_001)),
                LABELLED,
                "line 3, column \"x\"",
                "more than 10,000 items");
        assertThat(Datasets.examples(write("y,x\n0,a|b\n1," + "a|".repeat(10_000)), LABELLED))
                .hasSize(2);
        assertRefused(
                write("{\"y\":0,\"x\":[]}\n{\"y\":1,\"x\":[" + "7,".repeat(10_000) + "7]}"),
                LABELLED,
                "line 2",
                "more than 10,000 items");
        assertRefused(write("{\"x\":[" + "7,".repeat(1 << 20) + "7]}"), LABELLED, "line 1", "longer than 1.0 MiB");
        assertRefused(write("y" + "x".repeat(3 << 20)), LABELLED, "line 1", "longer than 1.0 MiB");
        assertRefused(
                write(IntStream.range(0, 17_000)
                        .mapToObj(i -> "\"k" + i + "\":1")
                        .collect(Collectors.joining(",", "{", "}"))),
                LABELLED,
                "more than 16,384 columns");
    }

    @Test
    void aFormatThatIsNotReadIsNamed() throws IOException {
        for (var format : Map.of(
                        "\320\317\21\340", "Excel", "ORC\1", "ORC", "Obj\1", "Avro", "\1\2\0\0\3\4\5\6", "not text")
                .entrySet()) {
            assertRefused(
                    write(format.getKey().getBytes(ISO_8859_1)), LABELLED, format.getValue(), "Sparrow reads CSV");
        }
    }

    @Test
    void anArchiveThatIsNoLogOrUnpacksBeyondTheLimitIsRefused() throws IOException {
        assertRefused(
                write(Variants.archive("zip", "[Content_Types].xml", "<a/>")), LABELLED, "Excel", "Save it as CSV");
        assertRefused(write(Variants.archive("zip", "t/_delta_log/0.json", "{}")), LABELLED, "Delta Lake");
        assertRefused(write(Variants.gzip(Variants.gzip("y\n1\n".getBytes(UTF_8)))), LABELLED, "packed twice");
        var bomb = new ByteArrayOutputStream();
        byte[] frame = Zstd.compress(new byte[1 << 24]);
        IntStream.range(0, 1000).forEach(_ -> bomb.writeBytes(frame));
        assertRefused(write(bomb.toByteArray()), LABELLED, "over 1,000 times its size");
    }

    @Test
    void aWrongByteInAStoredZipEntryIsFound() throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.setLevel(0);
            zip.putNextEntry(new ZipEntry("log.csv"));
            zip.write("y,user\n1,anna\n0,bert\n".getBytes(UTF_8));
        }
        assertRefused(
                write(bytes.toString(ISO_8859_1).replace("anna", "anne").getBytes(ISO_8859_1)), LABELLED, "checksum");
    }

    @Test
    void namesThatDifferOnlyInCaseAreTwoColumnsAndAMisspeltOneIsNeither() throws IOException {
        Path file = write("Id,ID,y\n1,2,0\n");
        assertThat(Datasets.cells(file).getLast()).containsExactly("1", "2", "0");
        assertRefused(file, Overrides.NONE.with("data.label", "id"), "has no column \"id\"");
    }

    private static void assertRefused(Path file, Overrides settings, String... fragments) {
        assertThatThrownBy(() -> Datasets.examples(file, settings))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(file.toString())
                .hasMessageContainingAll(fragments);
    }

    private Path write(String text) throws IOException {
        return write(text.getBytes(UTF_8));
    }

    /** A file that was mapped must not be written over. */
    private Path write(byte[] bytes) throws IOException {
        return Files.write(Files.createTempFile(folder, "log", ""), bytes);
    }
}
