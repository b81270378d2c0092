package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.Sparrow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @TempDir
    Path folder;

    @Test
    void theDemoSaysThatItsLogIsGeneratedAndOnlyTheJvmWarns() throws Exception {
        Sparrow.Outcome demo = Sparrow.finish(
                Sparrow.start(Sparrow.jvmOptions(), "demo", "--out", folder, "--json", Sparrow.ONE_EPOCH));
        assertThat(demo.json().getDouble("auc")).isGreaterThan(0.75);
        // The demo is too long to run again for CompatibilityTest, or with its ensemble.
        List<String> released = Files.readAllLines(Sparrow.ROOT.resolve("it/src/test/resources/released/json.txt"));
        assertThat(CommandSurface.fieldsIn("train", demo.out()))
                .containsAll(released.stream()
                        .filter(line -> line.matches("train \\S+"))
                        .toList());
        assertThat(demo.err()).contains("generated log");
        assertThat(demo.err().lines().filter(line -> line.matches("(?i).*(warn|slf4j|akka|aeron).*")))
                .containsExactly("WARNING: Using incubator modules: jdk.incubator.vector");
    }
}
