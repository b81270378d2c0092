package dev.sparrow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.runtime.testing.GeneratedLog;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactnessTest {
    private static final List<String> WIDE_ENOUGH_TO_SKIP_ZEROS = Sparrow.set(
            GeneratedLog.FEW_NUMBERS,
            "model.top=[130, 20]",
            "model.bottom=[20]",
            "tables.default.dim=19",
            "train.batch-size=150",
            "tables.C3={ ids = exact, min-count = 2, expire-after = 6 }",
            "tables.C1.precision=float16",
            "tables.C2.precision=bfloat16");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sgd", "adagrad", "rowwise-adagrad", "adam"})
    void threadsAndPrefetchDepthChangeNoBit(String optimizer) {
        Path log = Sparrow.generate(folder, 1500);
        String kind = "tables.default.optimizer=" + optimizer;
        String digest = train(log, kind, "train.threads=2");
        assertThat(List.of(
                        train(log, kind, "train.threads=1"),
                        train(log, kind, "train.threads=7"),
                        train(log, kind, "prefetch.depth=0")))
                .containsOnly(digest);
        assertThat(train(log, kind, "train.seed=2")).isNotEqualTo(digest);
    }

    @Test
    void theCompilerChangesNoBit() throws Exception {
        // Enough steps for C2 to have compiled the kernels in this JVM.
        train(Sparrow.generate(folder, 60_000));
        Path log = Sparrow.generate(folder, 600);
        Process withoutC2 = Sparrow.start(
                Sparrow.jvmOptions("-XX:TieredStopAtLevel=1"),
                "train",
                Sparrow.ONE_EPOCH,
                log,
                "--label",
                "label",
                "--out",
                folder.resolve("other"),
                "--json",
                WIDE_ENOUGH_TO_SKIP_ZEROS);
        assertThat(Sparrow.finish(withoutC2).digest()).isEqualTo(train(log));
    }

    @Test
    void theVectorWidthChangesNoBit() throws Exception {
        Path log = Sparrow.generate(folder, 600);
        String rowwise = "tables.default.optimizer=rowwise-adagrad";
        Process narrow = Sparrow.start(
                Sparrow.jvmOptions("-XX:MaxVectorSize=16"),
                "train",
                Sparrow.ONE_EPOCH,
                log,
                "--label",
                "label",
                "--out",
                folder.resolve("other"),
                "--json",
                WIDE_ENOUGH_TO_SKIP_ZEROS,
                Sparrow.set(rowwise));
        assertThat(train(log, rowwise)).isEqualTo(Sparrow.finish(narrow).digest());
    }

    @Test
    void compressionAndLineEndsChangeNoBit() throws IOException {
        Path log = Sparrow.generate(folder, 3000);
        Path packed = folder.resolve("log.csv.gz");
        try (var out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            out.write(Files.readString(log)
                    .replace(",", ", ")
                    .replace("\n", "\r\n")
                    .getBytes(StandardCharsets.UTF_8));
        }
        assertThat(train(packed)).isEqualTo(train(log));
    }

    private String train(Path log, String... settings) {
        return Sparrow.run(
                        "train",
                        Sparrow.ONE_EPOCH,
                        log,
                        "--label",
                        "label",
                        "--out",
                        folder.resolve("model"),
                        "--json",
                        WIDE_ENOUGH_TO_SKIP_ZEROS,
                        Sparrow.set(settings))
                .digest();
    }
}
