package dev.sparrow.data.internal.stream;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.infer.LabelVariety;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.model.internal.saved.StreamPosition;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Waits for enough of a stream's first events to work out a schema from. For one thread. */
public final class FirstEvents implements AutoCloseable {
    private static final long WANTED = 20_000;
    /** If the label is rare, it reads on up to so many. */
    private static final long MOST = WANTED << 6;
    /** A slow stream has to give so many, and one that has fallen silent the fewest. */
    private static final long ENOUGH = 1_000;

    private static final long FEWEST = 100;
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(5);

    private final StreamSource source;
    private final Settings settings;
    private final Consumer<String> note;
    private final Journal journal;
    private final Sample sample;
    private Duration waited = Duration.ZERO;
    private Duration silence = Duration.ZERO;
    private long tried;
    private boolean hasTold;

    public FirstEvents(
            StreamSource source,
            Settings settings,
            Path folder,
            Optional<Journal.Replay> replay,
            Consumer<String> note) {
        this.source = source;
        this.settings = settings;
        this.note = note;
        journal = new Journal(folder, 0, replay, settings.publish());
        try {
            sample = switch (source) {
                case StreamSource.Folder(Path path) -> new FolderSample(path, settings, note);
                case StreamSource.Topic topic -> new TopicSample(topic, settings, folder, note);
            };
        } catch (RuntimeException e) {
            journal.close();
            throw e;
        }
    }

    /** The caller closes the result before this. {@code stopIfWanted} is called while it waits. */
    public Dataset await(Runnable stopIfWanted) {
        for (long wanted = WANTED; ; ) {
            stopIfWanted.run();
            boolean hasAll = sample.fill(wanted);
            boolean isFull = sample.events() >= wanted;
            if (isFull || (hasAll && isLull())) {
                tried = sample.events();
                Dataset dataset = sample.open();
                try {
                    if (tried >= MOST || LabelVariety.isEnough(dataset, settings)) {
                        return dataset;
                    }
                } catch (RuntimeException e) {
                    dataset.close();
                    throw e;
                }
                dataset.close();
                tell("The first " + Wording.count(tried)
                        + " events have hardly any label but one, so the run waits for more.");
                wanted = isFull ? Math.min(MOST, 2 * tried) : wanted;
            }
        }
    }

    /** Where training starts. */
    public StreamPosition start() {
        return new StreamPosition(sample.start(), 0, 0, journal.bytes(), 0);
    }

    @Override
    public void close() {
        try (journal) {
            sample.close();
        }
    }

    /** Begins the next find, if there is one. */
    private boolean isLull() {
        Duration every = settings.publish().every();
        boolean isSilent = silence.compareTo(Collections.min(List.of(every, LONGEST_SILENCE))) > 0;
        long events = sample.events();
        boolean isDue = events > tried
                && ((isSilent && events >= FEWEST)
                        || (waited.compareTo(every) > 0 && events >= Math.max(ENOUGH, 2 * tried)));
        switch (journal.next(sample, isDue)) {
            case Journal.Entry(List<Place> found) -> {
                if (found.isEmpty()) {
                    return true;
                }
                sample.begin(found);
                silence = Duration.ZERO;
            }
            case Journal.Pause.WAIT -> {
                waited = waited.plus(journal.nap());
                silence = silence.plus(journal.nap());
                if (isSilent && events < FEWEST) {
                    tell(source + " has " + Wording.count(events, "event") + " so far. The run waits for " + FEWEST
                            + " or more, to work out the columns from.");
                }
            }
            case Journal.Pause.END ->
                throw new BadInputException(
                        "The replay has not found the events that gave its run a schema. Give the source, the settings and the --from of that run.");
        }
        return false;
    }

    private void tell(String line) {
        if (!hasTold) {
            hasTold = true;
            note.accept(line);
        }
    }
}
