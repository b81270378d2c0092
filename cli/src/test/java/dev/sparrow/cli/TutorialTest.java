package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.Sparrow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TutorialTest {
    @Test
    void itsCommandsPrintWhatItShows(@TempDir Path folder) throws IOException {
        List<String> printed = new ArrayList<>();
        List<String> shown = new ArrayList<>();
        for (String line : Files.readAllLines(Sparrow.ROOT.resolve("docs/tutorial.md"))) {
            if (line.startsWith("./sparrow ")) {
                Sparrow.Outcome outcome = Sparrow.run(Stream.of(line.split(" ", -1))
                                .skip(1)
                                .map(word -> word.matches("model|\\w+\\.(csv|sparrow)") ? folder.resolve(word) : word)
                                .toList())
                        .succeeded();
                printed.addAll((outcome.err() + outcome.out())
                        .replace(folder + "/", "")
                        .lines()
                        .toList());
            } else if (line.startsWith("    ")) {
                shown.add(line.substring(4));
            }
        }
        assertThat(shown).hasSizeGreaterThan(10);
        assertThat(printed).containsSubsequence(shown);
    }
}
