package dev.sparrow.runtime.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.runtime.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The saved ensemble scores as the blend of its members did, whatever its layers and tables. */
class BlendedGraphTest {
    private static final Pattern LOSS = Pattern.compile("([\\d.]+) for their blend");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "model { bottom = [], top = [] }",
                "model { bottom = [2, 5], top = [2] }, tables.default { dim = 3, optimizer = adam }",
                "tables.default { ids = zch, rows = 1000 }",
                "tables.default { rows = 16, storage = ssd }, data.features.seen.table = item",
                "devices = 2"
            })
    void theSavedModelHasTheBlendsLoss(String settings) throws IOException {
        Path validation = log("validation.csv", 2, 300);
        Models.Trained model = Models.train(
                Trainer.on(log("log.csv", 1, 800))
                        .label("y")
                        .validation(validation)
                        .config(Files.writeString(folder.resolve("settings.conf"), settings)),
                folder.resolve("model"));
        Matcher loss = LOSS.matcher(String.join("\n", model.notes()));
        assertThat(model.ensemble().isPresent() && loss.find())
                .as("%s", model.notes())
                .isTrue();
        assertThat(model.on(validation).logLoss().orElseThrow())
                .isCloseTo(Double.parseDouble(loss.group(1)), withinPercentage(0.2));
    }

    private Path log(String name, int seed, int rows) throws IOException {
        var random = new SplittableRandom(seed);
        List<String> lines = new ArrayList<>(List.of("y,item,seen,x,z"));
        for (int row = 0; row < rows; row++) {
            int item = random.nextInt(20);
            int seen = random.nextInt(20);
            double x = random.nextGaussian();
            boolean gap = random.nextInt(4) == 0;
            double logit = Math.sin(item) + Math.sin(seen) - x + (gap ? 1 : -1);
            lines.add((random.nextDouble() < KnownLog.sigmoid(logit) ? 1 : 0) + ",i" + item + ",i" + seen + "|i" + seen
                    + "," + x + "," + (gap ? "" : random.nextDouble()));
        }
        return Files.write(folder.resolve(name), lines);
    }
}
