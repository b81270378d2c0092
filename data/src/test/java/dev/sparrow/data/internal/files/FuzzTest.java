package dev.sparrow.data.internal.files;

import static dev.sparrow.data.internal.input.Datasets.LABELLED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.input.Datasets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damages a file of each format at random. Whatever comes of it is read, or refused with its name and none of a library's words.
 * For a longer hunt, set {@code -Dsparrow-test.fuzz-trials=20000}.
 */
class FuzzTest {
    private static final int TRIALS = Integer.getInteger("sparrow-test.fuzz-trials", 24);
    private static final List<String> SYNTAX = List.of(
            "\"", ",", "\n", "\r", ":", "::", "|", " ", "[", "]", "{", "}", "'", "#", "\\", "\0", "é", "1e999", "-");

    @TempDir
    Path folder;

    static Stream<Arguments> files() throws IOException {
        Map<String, byte[]> files = new TreeMap<>(Variants.all());
        files.keySet()
                .removeIf(name -> !name.matches(
                        "gzip|zstd|xz|bzip2|ZIP.*|tar.*|x-UTF-16LE-BOM|title|decimal commas|joined files|separator .58.*"
                                + "|JSON (Lines|array)|Parquet, (snappy|zstd|plain|delta)|Arrow.*"));
        Map.of(
                        "LIBSVM",
                        "%d qid:4 1:0.5 %d:1 # note\n",
                        "LIBFFM",
                        "%d 0:1:0.5 2:%d:1\n",
                        "VW",
                        "%d 2 'a|n p:0.5 |u:2 i%d x\n",
                        "lists",
                        "%d,\"['a', 'b%2$d']\",7^%2$d,\"c(%2$d, 9)\"\n",
                        "weighted lists",
                        "%d,a:0.5|b%2$d:2,\"[7:%2$d.5, 1:-1e3]\",%2$d:0.25\n",
                        "vectors",
                        "%d,[0.5 -%2$d.e-01],\"array([%2$d.5, 1.0])\",0.%2$d|1.5\n")
                .forEach((name, line) -> files.put(
                        name,
                        IntStream.range(0, 300)
                                .mapToObj(row -> line.formatted(row % 3 / 2, row % 7 + 2))
                                .collect(Collectors.joining("", line.contains(",") ? "y,a,b,c\n" : "", ""))
                                .getBytes(UTF_8)));
        return files.entrySet().stream().map(file -> Arguments.of(file.getKey(), file.getValue()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("files")
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void aDamagedFileIsReadOrRefusedByName(String format, byte[] whole) throws IOException {
        boolean countsRows = format.matches("gzip|xz|bzip2|Parquet.*|Arrow, (plain|lz4)");
        int refused = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            Path file = Files.write(folder.resolve("log"), damage(whole, new Random(31L * format.hashCode() + trial)));
            try {
                List<String> examples = Datasets.examples(file, LABELLED);
                assertThat(!countsRows || examples.size() == 300)
                        .as("trial " + trial)
                        .isTrue();
            } catch (BadInputException e) {
                assertThat(e.getMessage())
                        .as("trial " + trial)
                        .containsAnyOf(file.toString(), "label column")
                        .doesNotContain("Exception", "changed while");
                refused++;
            } catch (RuntimeException e) {
                throw new AssertionError("trial " + trial, e);
            }
        }
        assertThat(refused).isGreaterThan(TRIALS / 8);
    }

    private static byte[] damage(byte[] whole, Random random) {
        byte[] bytes = whole.clone();
        for (int faults = 1 + random.nextInt(3); faults > 0 && bytes.length > 1; faults--) {
            // Both ends hold what describes the rest.
            int near = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(bytes.length, 1200));
            int at = random.nextBoolean() ? near : bytes.length - 1 - near;
            switch (random.nextInt(8)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at + 1);
                case 1 -> bytes = splice(bytes, at, Math.min(bytes.length, at + random.nextInt(40)), new byte[0]);
                case 2 ->
                    bytes = splice(
                            bytes,
                            at,
                            at,
                            SYNTAX.get(random.nextInt(SYNTAX.size())).getBytes(UTF_8));
                case 3 ->
                    Arrays.fill(bytes, at, Math.min(bytes.length, at + 4), (byte) (random.nextBoolean() ? 0xff : 0x7f));
                case 4 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
                default -> bytes[at] = (byte) random.nextInt();
            }
        }
        return bytes;
    }

    private static byte[] splice(byte[] bytes, int from, int to, byte[] middle) {
        var joined = new ByteArrayOutputStream();
        joined.write(bytes, 0, from);
        joined.writeBytes(middle);
        joined.write(bytes, to, bytes.length - to);
        return joined.toByteArray();
    }
}
