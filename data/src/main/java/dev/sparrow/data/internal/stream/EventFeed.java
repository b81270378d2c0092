package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Reads and encodes a stream on a thread of its own, a little ahead of training. For one other thread. */
public final class EventFeed implements AutoCloseable {
    public static final String SET_ASIDE = "set-aside.jsonl";

    private final EventStream stream;
    private final Journal journal;
    private final AppendLog setAside;
    private final BlockingQueue<Portion> portions = new ArrayBlockingQueue<>(1);
    private final Background<Boolean> reader;
    private final Batcher batcher;
    private final int batchSize;
    private volatile long lag;
    private boolean isDrained;

    /** It goes on from {@code start}, and keeps its lists in {@code folder}. {@code note} is called on its own thread. */
    public EventFeed(
            StreamSource source,
            ModelSpec model,
            Settings settings,
            Progress start,
            Path folder,
            Optional<Journal.Replay> replay,
            Consumer<String> note) {
        StreamPosition position = start.stream().orElseThrow();
        var places = new Places(position.places());
        stream = switch (source) {
            case StreamSource.Folder(Path path) -> new FolderStream(path, model, settings, places, note);
            case StreamSource.Topic topic -> new TopicStream(new TopicRecords(topic, settings, places, note), model);
        };
        try {
            journal = new Journal(folder, position.journalBytes(), replay, settings.publish());
            setAside = new AppendLog(folder.resolve(SET_ASIDE), position.setAsideBytes());
        } catch (RuntimeException e) {
            stream.close();
            throw e;
        }
        batcher = new Batcher(stream, journal, setAside, model, settings, start, note);
        batchSize = settings.train().batchSize();
        reader = new Background<>("sparrow-stream", () -> read());
    }

    /** Empty if none comes within this time. It throws what has stopped the reading. */
    public Optional<Portion> next(Duration most) {
        try {
            boolean hasEnded = reader.isDone();
            Portion portion = portions.poll(most.toNanos(), TimeUnit.NANOSECONDS);
            if (portion == null && hasEnded) {
                reader.await();
            }
            return Optional.ofNullable(portion);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Threads.interrupted();
        }
    }

    /** For a run that stops: the portions up to the short batch that it has held back, if it has caught up. It reads no backlog. */
    public Optional<Portion> drain() {
        Optional<Portion> next = isDrained || !batcher.hurry()
                ? Optional.empty()
                : next(journal.nap().plus(KafkaClients.TIMEOUT));
        isDrained = next.filter(portion -> portion.batches().stream().allMatch(batch -> batch.size() == batchSize))
                .isEmpty();
        return next;
    }

    /** The events that were known to wait when the last portion was read. For any thread. */
    public long lag() {
        return lag;
    }

    /** Comes before a checkpoint that names the lengths of its lists. For any thread. */
    public void sync() {
        journal.sync();
        setAside.sync();
    }

    @Override
    public void close() {
        try (stream;
                journal;
                setAside) {
            reader.close();
        }
    }

    private boolean read() throws InterruptedException {
        Portion portion;
        do {
            portion = batcher.next();
            lag = stream.lag();
            portions.put(portion);
        } while (!portion.isLast());
        return true;
    }
}
