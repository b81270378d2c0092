package dev.sparrow.runtime.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.runtime.Trainer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A click depends on whether the history holds an item like the candidate. */
class AttentionTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"dlrm", "dcn", "deepfm"})
    void attentionClearlyBeatsTheMean(String kind) {
        Path log = MadeLog.write(folder.resolve("log.csv"), "item,seen,clicked", 15_000, 1, random -> {
            int item = random.nextInt(300);
            int[] seen = random.ints(random.nextInt(1, 20), 0, 300).toArray();
            seen[random.nextInt(seen.length)] = random.nextInt(3) == 0 ? item : seen[0];
            boolean isLike = Arrays.stream(seen).anyMatch(other -> other == item);
            return item + "," + Arrays.stream(seen).mapToObj(String::valueOf).collect(Collectors.joining("|")) + ","
                    + (random.nextDouble() < (isLike ? 0.8 : 0.1));
        });
        double mean = auc(log, kind, "{pooling = mean, table = item}");
        assertThat(auc(log, kind, "{pooling = attention, query = item}")).isGreaterThan(mean + 0.1);
    }

    private double auc(Path log, String kind, String pooling) {
        return Trainer.on(log)
                .label("clicked")
                .set("model.kind", kind)
                .set("data.features.item.kind", "category")
                .set("data.features.seen", pooling)
                .train(folder.resolve("model"))
                .auc()
                .orElseThrow();
    }
}
