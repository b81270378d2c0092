package dev.sparrow.runtime.testing;

import dev.sparrow.data.internal.synthetic.SyntheticLog;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A click log with the columns label, I1 to I13 and C1 to C3. */
public final class GeneratedLog {
    /** Leaves I1 to I3. A DLRM's work grows with the square of its columns, and is slow in a JVM that has no optimising compiler. */
    public static final String FEW_NUMBERS = IntStream.rangeClosed(4, 13)
            .mapToObj(number -> "I" + number + ".kind = ignore")
            .collect(Collectors.joining(", ", "data.features={ ", " }"));

    private GeneratedLog() {}

    public static Path in(Path folder, int rows) {
        Path log = folder.resolve("log.csv");
        new SyntheticLog(rows, 3, 200, 1.05, 1).write(log);
        return log;
    }
}
