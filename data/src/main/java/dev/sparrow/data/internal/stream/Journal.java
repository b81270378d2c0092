package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.PublishSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.Damage;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * All that timing decides about a stream: what each look found, and where a lull ended a batch early. A run writes it, and a replay
 * follows it in the place of the clock. For one thread.
 */
public final class Journal implements AutoCloseable {
    static final String NAME = "journal.jsonl";

    /** What to do once all that was begun has been read. */
    sealed interface Move {}

    /** With no places, it stands for a lull. */
    record Entry(List<Place> read) implements Move {}

    enum Pause implements Move {
        WAIT,
        /** A replay is over. */
        END
    }

    private static final Entry LULL = new Entry(List.of());

    private final AppendLog log;
    private final Optional<Replay> replay;
    private final Duration nap;

    /** The journal of an earlier run, as far as that had learnt so many events. */
    public static final class Replay {
        private final Path file;
        private final Iterator<String> lines;
        private final long examples;

        public Replay(Path folder, StreamPosition position, long examples) {
            file = folder.resolve(NAME);
            this.examples = examples;
            try (var input = Files.newInputStream(file)) {
                lines = new String(input.readNBytes(Math.toIntExact(position.journalBytes())), StandardCharsets.UTF_8)
                        .lines()
                        .iterator();
            } catch (IOException e) {
                throw Wording.cannot("read", file, e);
            }
            Damage.checkVersion(
                    file,
                    Json.read(lines.hasNext() ? lines.next() : "", AppendLog.Start.class, file)
                            .version(),
                    AppendLog.VERSION);
        }

        private Move next() {
            return lines.hasNext() ? Json.read(lines.next(), Entry.class, file) : Pause.END;
        }
    }

    public Journal(Path folder, long keptBytes, Optional<Replay> replay, PublishSettings publish) {
        log = new AppendLog(folder.resolve(NAME), keptBytes);
        this.replay = replay;
        nap = napFor(publish);
    }

    /** The time between two looks: a small part of that between two versions. */
    static Duration napFor(PublishSettings publish) {
        return Duration.ofMillis(Math.clamp(publish.every().toMillis() / 10, 20, 1000));
    }

    /** The next find; or a lull, if the caller has waited long enough for one. A {@link Pause#WAIT} has taken a {@link #nap}. */
    Move next(Lookout lookout, boolean lullIsDue) {
        Move move = replay.isPresent() ? replay.get().next() : lullIsDue ? LULL : look(lookout);
        if (move instanceof Entry entry) {
            log.add(entry);
        }
        return move;
    }

    /** Whether a replay has given all the events that its run had learnt. */
    boolean endsAt(long examples) {
        return replay.filter(earlier -> examples >= earlier.examples).isPresent();
    }

    Duration nap() {
        return nap;
    }

    public long bytes() {
        return log.bytes();
    }

    /** For any thread. */
    void sync() {
        log.sync();
    }

    @Override
    public void close() {
        log.close();
    }

    private Move look(Lookout lookout) {
        List<Place> found = lookout.look();
        if (!found.isEmpty()) {
            return new Entry(found);
        }
        try {
            Thread.sleep(nap);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Threads.interrupted();
        }
        return Pause.WAIT;
    }
}
