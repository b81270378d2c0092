package dev.sparrow.model;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.encoding.CallRows;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import dev.sparrow.model.internal.export.ScoringContext;
import dev.sparrow.model.internal.export.ScoringModel;
import dev.sparrow.model.internal.follow.CurrentModel;
import dev.sparrow.model.internal.follow.Follower;
import dev.sparrow.model.internal.follow.ModelSource;
import dev.sparrow.model.internal.follow.VersionLog;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Scores rows with a model that {@code sparrow export} wrote, or that a trainer publishes.
 *
 * {@snippet :
 * try (Scorer scorer = Scorer.open(Path.of("clicks.sparrow"))) {
 *     double probability = scorer.score(Map.of("user", 42L, "genres", List.of("drama", "war"), "price", 9.5));
 * }
 * }
 *
 * <p>A row maps each of {@link #columns} to its raw value, which is encoded exactly as its text was in training. A value
 * is text, a number, a boolean or a {@code java.time} value; for a list column, also an {@code Iterable} or array of those,
 * or a {@code Map} of ids to weights; and for a vector, a {@code float[]}, a {@code double[]} or a list of numbers.
 * In text, a number has a decimal point, and a date starts with its year. Null, NaN and the empty string are missing
 * values. A key may have any letter case. Other keys are ignored.
 *
 * <p>Any number of threads may score at once, each on its own thread. The JVM needs {@code --add-modules=jdk.incubator.vector}.
 */
public final class Scorer implements AutoCloseable {

    private static final String OWNER = "scorer";

    private final CurrentModel<ScoringModel> current;
    private final Runnable closing;

    private Scorer(CurrentModel<ScoringModel> current, Runnable closing) {
        this.current = current;
        this.closing = closing;
    }

    /**
     * Opens an export, or the newest version in a published folder, and stays with it. The file is mapped, not loaded, and read
     * through once to verify its checksum. So replace it only by renaming another over it, as {@code export} does. One in a jar
     * is first copied to the temporary folder.
     *
     * @throws BadInputException if the model is missing, damaged, or from a newer Sparrow
     */
    public static Scorer open(Path path) {
        var current = new CurrentModel<ScoringModel>(OWNER);
        var model = new ScoringModel(ModelSource.at(path, false).open(Optional.empty()), path);
        model.prepare();
        current.replace(model);
        return new Scorer(current, current::close);
    }

    /**
     * Opens a published folder or an export, and moves to each new version between two calls. A thread of its own looks four
     * times a second, checks and warms a new version, and unmaps the old one after its last call. A lone export is read from a
     * copy in the temporary folder, so it may be replaced in any way.
     *
     * <p>A new version is passed over if it is damaged, predicts other labels, or reads a column that the first did not. That is
     * logged once as a warning, through the {@link System.Logger} with this class's name.
     *
     * @throws BadInputException if there is no version yet, or the present one cannot be used
     */
    public static Scorer follow(Path path) {
        return follow(path, Duration.ZERO);
    }

    /**
     * As {@link #follow(Path)}, but waits up to so long for the first version in a folder that has none yet.
     *
     * @throws BadInputException if none comes in that time, or the thread is interrupted
     */
    public static Scorer follow(Path path, Duration patience) {
        var current = new CurrentModel<ScoringModel>(OWNER);
        var log = new VersionLog(System.getLogger(Scorer.class.getName()), path);
        var follower = new Follower<>(
                path,
                ModelSource.at(FileIo.requireOnDisk(path), true),
                current,
                export -> new ScoringModel(export, path),
                Follower.USUAL_POLL,
                log);
        follower.start();
        if (!log.awaitFirst(patience)) {
            follower.close();
            throw new BadInputException(
                    path
                            + " holds no version that can be used yet. To wait for a trainer's first, give Scorer.follow the time that it may take.");
        }
        return new Scorer(current, follower::close);
    }

    /**
     * The digest of the weights, as {@code train} and {@code inspect} print it. After {@link #follow}, it is that of the version
     * that a call would get now.
     */
    public String digest() {
        return current.peek().orElseThrow().export().digest();
    }

    /** The columns that a row has to have. */
    public List<String> columns() {
        return current.peek().orElseThrow().columns().names();
    }

    /** The columns that the model predicts. {@link #score(Map)} and its kin give the first, and {@link #scores(Map)} and its kin all. */
    public List<String> labels() {
        return current.peek().orElseThrow().labels();
    }

    /**
     * The probability that the row is positive or, for a label that is a number, that number.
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
        return score(Map.of(), rows);
    }

    /**
     * The probability of each candidate together with the columns that all of them share, such as the user's. Those are encoded
     * and pooled only once. The scores are those of the whole rows.
     *
     * @throws BadInputException if a column is in neither map or in both, or cannot take its value
     */
    public double[] score(
            Map<String, ? extends @Nullable Object> shared,
            List<? extends Map<String, ? extends @Nullable Object>> candidates) {
        return run(1, context -> context.maps().of(shared, candidates))[0];
    }

    /**
     * As {@link #score(List)}, for rows that come as arrays.
     *
     * @throws BadInputException if a column is absent, or cannot take its value
     */
    public double[] score(ColumnBatch rows) {
        return score(Map.of(), rows);
    }

    /**
     * As {@link #score(Map, List)}, for candidates that come as arrays.
     *
     * @throws BadInputException if a column is in neither argument or in both, or cannot take its value
     */
    public double[] score(Map<String, ? extends @Nullable Object> shared, ColumnBatch candidates) {
        return run(1, context -> context.arrays().of(shared, candidates.columns(), candidates.rows()))[0];
    }

    /** As {@link #score(Map)}, for each of the {@link #labels}. The score of one that is given another is for both together. */
    public Map<String, Double> scores(Map<String, ? extends @Nullable Object> row) {
        return byLabel(context -> context.maps().of(Map.of(), List.of(row)), scores -> scores[0]);
    }

    /** As {@link #score(List)}, for each of the {@link #labels}. */
    public Map<String, double[]> scores(List<? extends Map<String, ? extends @Nullable Object>> rows) {
        return scores(Map.of(), rows);
    }

    /** As {@link #score(Map, List)}, for each of the {@link #labels}. */
    public Map<String, double[]> scores(
            Map<String, ? extends @Nullable Object> shared,
            List<? extends Map<String, ? extends @Nullable Object>> candidates) {
        return byLabel(context -> context.maps().of(shared, candidates), Function.identity());
    }

    /** As {@link #score(ColumnBatch)}, for each of the {@link #labels}. */
    public Map<String, double[]> scores(ColumnBatch rows) {
        return scores(Map.of(), rows);
    }

    /** As {@link #score(Map, ColumnBatch)}, for each of the {@link #labels}. */
    public Map<String, double[]> scores(Map<String, ? extends @Nullable Object> shared, ColumnBatch candidates) {
        return byLabel(
                context -> context.arrays().of(shared, candidates.columns(), candidates.rows()), Function.identity());
    }

    /** Waits for the calls in flight, and unmaps the file. Calls that begin meanwhile or later throw {@link IllegalStateException}. */
    @Override
    public void close() {
        closing.run();
    }

    /** All versions have the same labels. */
    private <T> Map<String, T> byLabel(Function<ScoringContext, CallRows> rows, Function<double[], T> form) {
        List<String> labels = labels();
        Map<String, T> named = new LinkedHashMap<>();
        for (double[] scores : run(labels.size(), rows)) {
            named.put(labels.get(named.size()), form.apply(scores));
        }
        return named;
    }

    private double[][] run(int labelCount, Function<ScoringContext, CallRows> rows) {
        try {
            return current.use(model -> model.orElseThrow().score(labelCount, rows));
        } catch (UnscorableRowException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        }
    }
}
