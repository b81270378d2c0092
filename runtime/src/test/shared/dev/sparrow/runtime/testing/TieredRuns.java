package dev.sparrow.runtime.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A small model, and a log that strains a cache of rows. */
public final class TieredRuns {
    public static final int ROWS = 4000;
    public static final List<String> SETTINGS = List.of(
            "train.epochs=1",
            "data.features.same.kind=category",
            "data.features.fresh.kind=category",
            "tables.default.rows=" + ROWS,
            "tables.default.dim=5",
            "model.top=[8]",
            "model.bottom=[]",
            "train.batch-size=100",
            "store.l2-size=8k",
            "store.memory=1M",
            "store.threads=3");

    private TieredRuns() {}

    /** One column has one id in every bag, one has a new id in each, and one is a skewed list. */
    public static Path log(Path folder) throws IOException {
        var random = new Random(1);
        return Files.write(
                folder.resolve("log.csv"),
                IntStream.rangeClosed(0, 2000)
                        .mapToObj(row -> row == 0
                                ? "y,same,fresh,skewed"
                                : random.nextInt(2) + ",x," + (2001 - row) + ","
                                        + random.doubles(random.nextInt(5))
                                                .mapToObj(u -> "i" + (int) Math.pow(3000, u))
                                                .collect(Collectors.joining("|")))
                        .toList());
    }
}
