package dev.sparrow.data.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.PublishSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.files.Parts;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/** Finds the files of a folder that have rows still to read, and says when each is fit to be read. For one thread. */
final class FolderLookout {
    private static final int MOST_FILES = 100_000;

    /** A file that is being written changes more often than this. */
    private static final long STILL_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A writer that fills a buffer pauses in the middle of a line. */
    private static final long OPEN_LINE_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** A log that is never still is read as far as it goes, after so long. */
    private static final long RESTLESS_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final Pattern UNFINISHED = Pattern.compile("(?i).*\\.(tmp|temp|part|partial|inprogress|crdownload)");

    /** A file that waits to be read. Times are those of {@link System#nanoTime}. */
    private static final class Waiting {
        FileStamp stamp;
        long stillSince = System.nanoTime();
        long patience = STILL_NANOS;
        /** When it is read even if it is not still. */
        long overdueAt = System.nanoTime() + RESTLESS_NANOS;

        Waiting(FileStamp stamp) {
            this.stamp = stamp;
        }

        void see(FileStamp now) {
            if (!now.equals(stamp)) {
                stamp = now;
                stillSince = System.nanoTime();
                patience = STILL_NANOS;
            }
        }

        /** A file server's clock may be ahead of this one. */
        boolean isStill() {
            long age = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) - stamp.modified();
            return Math.max(age, System.nanoTime() - stillSince) >= patience;
        }

        boolean isOverdue() {
            return System.nanoTime() - overdueAt >= 0;
        }
    }

    private final Path folder;
    private final Places places;
    private final KnownFiles known;
    private final Consumer<String> note;
    private final long napNanos;
    private final Deque<String> due = new ArrayDeque<>();
    private final Map<String, Waiting> waiting = new HashMap<>();
    private final Set<String> tried = new HashSet<>();
    private long nextListing = System.nanoTime();
    private String trouble = "";

    FolderLookout(Path folder, Places places, PublishSettings publish, Consumer<String> note) {
        this.folder = folder;
        this.places = places;
        this.note = note;
        known = new KnownFiles(folder, places, note);
        napNanos = Journal.napFor(publish).toNanos();
    }

    /** The next file as it is now, with the row to go on from. */
    Optional<Place> next() {
        if (due.isEmpty() && System.nanoTime() - nextListing >= 0) {
            long start = System.nanoTime();
            list();
            // Listing takes at most a tenth of the time.
            nextListing = start + Math.max(napNanos, 10 * (System.nanoTime() - start));
        }
        while (!due.isEmpty()) {
            String name = due.remove();
            Optional<FileStamp> stamp = FileStamp.of(folder.resolve(name));
            if (stamp.isPresent()) {
                requireNonNull(waiting.get(name)).see(stamp.get());
                return Optional.of(known.identify(name, stamp.get()));
            }
        }
        return Optional.empty();
    }

    /** Whether the file that {@link #next} gave seems to be whole. If so, it no longer waits. */
    boolean settle(Place file, boolean endsInOpenLine) {
        Waiting own = requireNonNull(waiting.get(file.name()));
        own.patience = endsInOpenLine ? OPEN_LINE_NANOS : STILL_NANOS;
        boolean isWhole = own.isStill() && !hasChanged(file);
        if (isWhole) {
            waiting.remove(file.name());
            tried.add(file.name());
        }
        return isWhole;
    }

    /** Whether a file that is not whole is to be read all the same. Opening it took so long, and takes at most a tenth of the time. */
    boolean takeIfOverdue(Place file, long openingNanos) {
        Waiting own = requireNonNull(waiting.get(file.name()));
        boolean isOverdue = own.isOverdue();
        if (isOverdue) {
            own.overdueAt = System.nanoTime() + Math.max(RESTLESS_NANOS, 10 * openingNanos);
        }
        return isOverdue;
    }

    boolean hasChanged(Place file) {
        return !FileStamp.of(folder.resolve(file.name())).equals(Optional.of(FileStamp.of(file)));
    }

    int waitingFiles() {
        return due.size();
    }

    private void list() {
        Map<String, FileStamp> present = new LinkedHashMap<>();
        try {
            if (!Files.isDirectory(folder)) {
                throw new BadInputException(folder + " is gone.");
            }
            for (Path file : Parts.of(folder)) {
                String name = folder.relativize(file).toString();
                if (!UNFINISHED.matcher(name).matches() && !isSecondName(file)) {
                    FileStamp.of(file).filter(stamp -> stamp.bytes() > 0).ifPresent(stamp -> present.put(name, stamp));
                }
            }
            trouble = "";
        } catch (BadInputException e) {
            if (!trouble.equals(e.getMessage())) {
                trouble = String.valueOf(e.getMessage());
                note.accept(trouble + " The run tries again.");
            }
            return;
        }
        if (present.size() > MOST_FILES) {
            throw new BadInputException(folder + " holds over " + Wording.count(MOST_FILES)
                    + " files, which is the limit for --follow. Move the old ones out of it, and start the run again.");
        }
        known.compare(present);
        waiting.keySet().retainAll(present.keySet());
        tried.retainAll(present.keySet());
        present.forEach(this::consider);
    }

    /** A link such as {@code latest.csv} to another file of the folder. */
    private boolean isSecondName(Path file) {
        try {
            Path target = Files.isSymbolicLink(file) ? file.toRealPath() : file;
            Path root = target.equals(file) ? folder : folder.toRealPath();
            return !target.equals(file)
                    && target.startsWith(root)
                    && StreamSupport.stream(root.relativize(target).spliterator(), false)
                            .allMatch(part -> Parts.counts(part.toString()));
        } catch (IOException _) {
            return true;
        }
    }

    private void consider(String name, FileStamp stamp) {
        Optional<Place> place = places.get(name);
        Optional<Place> same = place.filter(before -> FileStamp.of(before).equals(stamp));
        // One that was set aside gets one more try after each start.
        if (same.filter(before -> before.unread() == 0).isPresent()
                || (tried.contains(name) && place.filter(stamp::hasFailed).isPresent())) {
            return;
        }
        Waiting own = waiting.computeIfAbsent(name, _ -> new Waiting(stamp));
        own.see(stamp);
        if (same.isPresent()) {
            due.addFirst(name);
        } else if (own.isStill() || own.isOverdue()) {
            due.add(name);
        }
    }
}
