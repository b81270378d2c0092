package dev.sparrow.data.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.input.Datasets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFileTest {
    private static final String[] PIECES = {
        "a", "7", "é", "名", " ", ",", ";", "\t", "\"", "\n", "\r\n", "#", "longer than a word"
    };

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
    void whatALibraryWritesIsReadBack(int seed) throws IOException {
        var random = new Random(seed);
        List<List<String>> expected = new ArrayList<>();
        Path file = folder.resolve("written.csv");
        var builder = CsvWriter.builder()
                .fieldSeparator(",;\t".charAt(seed % 3))
                .lineDelimiter(seed % 2 == 0 ? LineDelimiter.LF : LineDelimiter.CRLF);
        try (CsvWriter writer = builder.quoteStrategy(seed % 4 == 0 ? QuoteStrategies.ALWAYS : QuoteStrategies.REQUIRED)
                .build(file)) {
            writer.writeRecord("x", "y", "z");
            // The first file is larger than the scanner's buffer.
            for (int row = seed == 0 ? 150_000 : random.nextInt(1000); row > 0; row--) {
                List<String> cells = IntStream.range(0, 3)
                        .mapToObj(_ -> random.ints(random.nextInt(5), 0, PIECES.length)
                                .mapToObj(i -> PIECES[i])
                                .collect(Collectors.joining()))
                        .toList();
                writer.writeRecord(cells);
                expected.add(cells.stream().map(String::strip).toList());
            }
        }
        assertThat(rowsOf(file)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b\n1,x y\n2,\n",
                "a,b\n1,x y\n2,",
                "\ufeffa,b\r\n1,x y\r\n2,\r\n",
                "\n\na, b\n\n1, x y\n  \r\n2, \n\n",
                "\"a\" , \"b\"\n\"1\", \"x y\" \n2,\"\"",
                "a\tb\n1\tx y\n2\t\n"
            })
    void theUsualSpellingsGiveTheSameRows(String text) throws IOException {
        assertThat(rowsOf(write(text))).containsExactly(List.of("1", "x y"), List.of("2", ""));
    }

    @Test
    void aQuoteInsideACellIsText() throws IOException {
        assertThat(rowsOf(write("a,b\n5\" nail,1\n6\" nail,2\n")))
                .containsExactly(List.of("5\" nail", "1"), List.of("6\" nail", "2"));
    }

    @Test
    void gzipAndPipesAreSpooled() throws Exception {
        Path packed = folder.resolve("log.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write("a,b\n1,2\n".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(rowsOf(packed)).containsExactly(List.of("1", "2"));
        for (Path source : List.of(packed, write("a,b\n1,2\n"))) {
            Path pipe = folder.resolve(source.getFileName() + ".pipe");
            assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                    .isZero();
            Process writer = new ProcessBuilder("cp", source.toString(), pipe.toString()).start();
            assertThat(rowsOf(pipe)).containsExactly(List.of("1", "2"));
            assertThat(writer.waitFor()).isZero();
        }
    }

    @Test
    void aFaultNamesItsLineAfterBlankLinesAndLineBreaksInQuotes() throws IOException {
        String start = "a,b\n" + "1,\"two\nlines\"\n\n".repeat(300);
        assertRefused(start + "1,2,3\n", "line 902: the row has 3 cells, but the file has 2");
        assertRefused(start + "1\n", "line 902: the row has 1 cell,");
        assertRefused(start + "1,\"x\"y\n", "line 902: cell 2 goes on after its closing quote");
        assertRefused(start + "1,\"open\n2,3\n", "line 902: a quote is opened and not closed");
        assertRefused(start + "1," + "x".repeat(3 << 20) + "\n", "line 902: the line is longer than 1.0 MiB");
    }

    @Test
    void aFileThatIsNoCsvSaysWhy() throws IOException {
        assertRefused(" \n", "is empty");
        assertRefused("x\n1\n\n3\n", "line 3: in a file of one column, a blank line");
        assertRefused("a,b,a\n1,2,3\n", "two columns are named \"a\"");
        assertRefused("a,".repeat(20_000) + "\n", "more than 16,384 cells");
    }

    @Test
    void aLineInAnotherEncodingAmongUtf8IsRefused() throws IOException {
        Path file = Files.writeString(
                folder.resolve("latin.csv"),
                "a,\u00c3\u00a9\n" + "1,Bonn\n".repeat(700) + "2,Köln\n",
                StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> rowsOf(file)).hasMessageContaining("line 702: the text is not UTF-8");
    }

    @Test
    void damagedTextIsReadOrRefusedButNeverMiscounted() throws IOException {
        var random = new Random(1);
        String[] pieces = {"a", ",", ",", "\"", "\"", "\n", "\r", " ", "1,2\n"};
        for (int trial = 0; trial < 250; trial++) {
            String text = "x,y\n"
                    + random.ints(random.nextInt(12), 0, pieces.length)
                            .mapToObj(i -> pieces[i])
                            .collect(Collectors.joining());
            try {
                assertThat(rowsOf(write(text))).allMatch(row -> row.size() == 2);
            } catch (BadInputException e) {
                assertThat(e).as(text).hasMessageContaining(", line ");
            }
        }
    }

    private void assertRefused(String text, String message) throws IOException {
        Path file = write(text);
        assertThatThrownBy(() -> rowsOf(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file.toString(), message);
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("log.csv"), text);
    }

    private static List<List<String>> rowsOf(Path path) {
        List<List<String>> lines = Datasets.cells(path);
        return lines.subList(1, lines.size());
    }
}
