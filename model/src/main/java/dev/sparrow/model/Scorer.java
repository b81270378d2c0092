package dev.sparrow.model;

import dev.sparrow.config.BadInputException;
import dev.sparrow.engine.internal.kernel.FrozenKernels;
import dev.sparrow.model.internal.encoding.ColumnEncoder;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.Workbench;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Scores rows with a model that {@code sparrow export} wrote.
 *
 * {@snippet :
 * try (Scorer scorer = Scorer.open(Path.of("clicks.sparrow"))) {
 *     double probability = scorer.score(Map.of("user", 42L, "genres", List.of("drama", "war"), "price", 9.5));
 * }
 * }
 *
 * <p>A row maps each of {@link #columns} to its raw value, which is encoded exactly as its text was in training. A value
 * is text, a number, a boolean or a {@code java.time} value; for a list column, also an {@code Iterable} or array of those.
 * In text, a number has a decimal point, and a date starts with its year. Null, NaN and the empty string are missing
 * values. Other keys are ignored.
 *
 * <p>Any number of threads may score at once, each on its own thread. The file is mapped, not loaded, so replace it only
 * by renaming another over it, as {@code export} does. The JVM needs {@code --add-modules=jdk.incubator.vector}.
 */
public final class Scorer implements AutoCloseable {
    private final ExportFile export;
    private final List<String> columns;
    private final FrozenKernels kernels = new FrozenKernels();
    private final Deque<Workbench> idle = new ConcurrentLinkedDeque<>();
    private final ReentrantReadWriteLock calls = new ReentrantReadWriteLock();
    private boolean closed;

    private Scorer(ExportFile export) {
        this.export = export;
        columns = ColumnEncoder.of(export.model(), false).stream()
                .map(ColumnEncoder::column)
                .distinct()
                .toList();
    }

    /**
     * Maps the export, and reads it through once to verify its checksum.
     *
     * @throws BadInputException if the file is missing, damaged, or from a newer Sparrow
     */
    public static Scorer open(Path export) {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            throw new IllegalStateException(
                    "Sparrow needs the JVM to be started with: --add-modules=jdk.incubator.vector");
        }
        return new Scorer(ExportFile.open(export));
    }

    /** The columns that a row has to have. */
    public List<String> columns() {
        return columns;
    }

    /**
     * The probability that the row is positive.
     *
     * @throws BadInputException if a column is absent, or cannot take its value
     */
    public double score(Map<String, ? extends @Nullable Object> row) {
        return score(List.of(row))[0];
    }

    /**
     * The probability of each row, in order. This is quicker than one call for each.
     *
     * @throws BadInputException if a column is absent, or cannot take its value
     */
    public double[] score(List<? extends Map<String, ? extends @Nullable Object>> rows) {
        calls.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("The scorer is closed.");
            }
            Workbench bench = Objects.requireNonNullElseGet(idle.pollFirst(), () -> new Workbench(export, kernels));
            try {
                return bench.score(rows);
            } finally {
                idle.addFirst(bench);
            }
        } finally {
            calls.readLock().unlock();
        }
    }

    /** Waits for the calls in flight, and unmaps the file. Later calls throw {@link IllegalStateException}. */
    @Override
    public void close() {
        calls.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                idle.forEach(Workbench::close);
                export.close();
            }
        } finally {
            calls.writeLock().unlock();
        }
    }
}
