package dev.sparrow.model.internal.follow;

import dev.sparrow.config.BadInputException;
import dev.sparrow.model.internal.encoding.UnscorableRowException;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.LoadedModel;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Keeps a {@link CurrentModel} at the newest good version of a path, on a thread of its own. A version is checked and warmed
 * before any call gets it. One that cannot be used is reported once, and the one before stays.
 */
public final class Follower<M extends LoadedModel> implements AutoCloseable {
    public static final Duration USUAL_POLL = Duration.ofMillis(250);

    /** A file that is being written looks damaged, so a version is reported only if it is the same, and fails again, after this. */
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);

    /** A full disk or a lost mount may pass, so tries go on, ever less often. */
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

    /** So many calls at once find a new version warm. More take a moment to get their own buffers. */
    private static final int WARM_THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    /** Called on the follower's thread, or for the first version on the one that starts it. */
    public interface Listener {
        /** New calls now get this version. */
        void took(ExportFile export, Offer offer);

        /** The reason is a sentence for a user. */
        void refused(String reason);
    }

    /** The stamp is empty if the path could not even be looked at. */
    private record Failure(Optional<Record> stamp, int tries, long retryNanos) {}

    private final Path path;
    private final ModelSource source;
    private final CurrentModel<M> current;
    private final Function<ExportFile, M> loader;
    private final Listener listener;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread;
    private Optional<CallerContract> contract = Optional.empty();
    private Optional<Record> taken = Optional.empty();
    private Optional<Failure> failure = Optional.empty();
    private volatile long heldBack;

    /** The loader takes an export over, even if it refuses it. Nothing is read until {@link #start}. */
    public Follower(
            Path path,
            ModelSource source,
            CurrentModel<M> current,
            Function<ExportFile, M> loader,
            Duration poll,
            Listener listener) {
        this.path = path;
        this.source = source;
        this.current = current;
        this.loader = loader;
        this.listener = listener;
        thread = Thread.ofPlatform().daemon().name("sparrow-follow").unstarted(() -> follow(poll));
    }

    /**
     * Takes the present version on this thread, if there is one, and then follows.
     *
     * @throws BadInputException if that version cannot be used
     */
    public void start() {
        source.look().ifPresent(this::takeFirst);
        thread.start();
    }

    /** How many versions the trainer has held back, at the last look. */
    public long heldBack() {
        return heldBack;
    }

    /** Stops following, and closes the current model. */
    @Override
    public void close() {
        stopped.countDown();
        current.close();
        try {
            thread.join();
        } catch (InterruptedException _) {
            // The thread closes a version that it is still loading.
            Thread.currentThread().interrupt();
        }
    }

    /** A trainer may clear a version's files between the look and the opening, and then has a newer one. */
    private void takeFirst(Offer offer) {
        heldBack = offer.heldBack();
        try {
            take(offer);
        } catch (BadInputException e) {
            take(source.look()
                    .filter(newer -> !newer.stamp().equals(offer.stamp()))
                    .orElseThrow(() -> e));
        }
    }

    private void follow(Duration poll) {
        try {
            while (!stopped.await(poll.toNanos(), TimeUnit.NANOSECONDS)) {
                poll();
            }
        } catch (InterruptedException _) {
            // Only its owner knows this thread, and an interrupt asks it to end.
        }
    }

    private void poll() {
        Optional<Record> stamp = Optional.empty();
        try {
            Optional<Offer> offer = source.look();
            offer.ifPresent(seen -> heldBack = seen.heldBack());
            stamp = offer.map(Offer::stamp);
            if (offer.isEmpty() && taken.isPresent()) {
                throw new BadInputException(path + " holds no version any more.");
            }
            if (stamp.equals(taken)) {
                failure = Optional.empty();
            } else if (isDue(stamp)) {
                take(offer.orElseThrow());
            }
        } catch (RuntimeException | OutOfMemoryError | InternalError e) {
            // The last of these is the JVM's word for a mapped file that was cut short.
            if (isDue(stamp) && stopped.getCount() > 0) {
                fail(stamp, e);
            }
        }
    }

    private boolean isDue(Optional<Record> stamp) {
        return failure.filter(last -> last.stamp().equals(stamp) && System.nanoTime() - last.retryNanos() < 0)
                .isEmpty();
    }

    private void fail(Optional<Record> stamp, Throwable cause) {
        int before = failure.filter(last -> last.stamp().equals(stamp))
                .map(Failure::tries)
                .orElse(0);
        long wait = Math.min(LONGEST_RETRY.toNanos(), FIRST_RETRY.toNanos() << Math.min(before, 16));
        failure = Optional.of(new Failure(stamp, before + 1, System.nanoTime() + wait));
        if (before == 1) {
            listener.refused(
                    cause instanceof BadInputException || cause instanceof UnscorableRowException
                            ? String.valueOf(cause.getMessage())
                            : "Cannot load " + path + ": " + cause + ".");
        }
    }

    private void take(Offer offer) {
        M model = loader.apply(current.use(before -> source.open(before.map(LoadedModel::export))));
        try {
            ModelSpec spec = model.export().model();
            contract.ifPresent(first -> first.requireKeptBy(spec, path));
            model.warm(WARM_THREADS);
            contract = contract.or(() -> Optional.of(CallerContract.of(spec)));
        } catch (RuntimeException | Error e) {
            model.close();
            throw e;
        }
        current.replace(model);
        taken = Optional.of(offer.stamp());
        failure = Optional.empty();
        listener.took(model.export(), offer);
    }
}
