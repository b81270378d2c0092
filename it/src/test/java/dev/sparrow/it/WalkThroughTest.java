package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.ClassArchive;
import dev.sparrow.cli.testing.Sparrow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the commands and the Java of {@code docs/recommending.md} as they stand there. */
class WalkThroughTest {
    private static final Pattern FILE = Pattern.compile("shop|clicks|\\w+\\.(csv|sparrow|parquet)");

    @TempDir
    Path folder;

    @Test
    void eventsBecomeAServedTopTen() throws Exception {
        String page = Files.readString(Sparrow.ROOT.resolve("docs/recommending.md"));
        var printed = new StringBuilder();
        for (String line : blocks(page, "sh").lines().toList()) {
            String[] sides = line.split(" > ", -1);
            List<String> words =
                    Stream.of(sides[0].split(" ", -1)).skip(1).map(this::placed).toList();
            String out = Sparrow.run(words).succeeded().out();
            Files.writeString(folder.resolve(sides.length > 1 ? sides[1] : "out"), out);
            printed.append(out);
        }
        assertThat(printed)
                .contains(page.lines()
                        .filter(line -> line.startsWith("    On the"))
                        .findFirst()
                        .orElseThrow()
                        .strip());
        assertThat(Files.readAllLines(folder.resolve("top.csv"))).hasSize(1 + 2000 * 10);

        Path program = Files.writeString(
                folder.resolve("Serve.java"),
                "import dev.sparrow.model.*;\nvoid main() {\n" + blocks(page, "java") + "}\n");
        Process process = new ProcessBuilder(Sparrow.words(
                        Sparrow.JAVA,
                        Sparrow.jvmOptions("-XX:TieredStopAtLevel=1"),
                        "-cp",
                        ClassArchive.CLASS_PATH,
                        program))
                .directory(folder.toFile())
                .start();
        assertThat(Sparrow.finish(process).succeeded().out().lines())
                .hasSize(10)
                .doesNotHaveDuplicates()
                .allMatch(item -> item.matches("i\\d+"));
    }

    private String placed(String word) {
        return FILE.matcher(word).matches() ? folder.resolve(word).toString() : word;
    }

    private static String blocks(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
    }
}
