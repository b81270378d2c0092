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
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Finds the files of a folder that have rows still to read. A file is known by its name and its first bytes, so one that grows or
 * is renamed is not read twice, and one that is replaced is read anew. For one thread.
 */
final class FolderLookout {
    static final int MOST_FILES = 100_000;

    /** A file that is being written changes more often than this. */
    private static final long STILL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int HEAD_BYTES = 1 << 16;
    /** So many files that have left are remembered, in case they come back. */
    private static final int MOST_GONE = 10_000;
    /** A log that is rotated may have grown just before. Only so many of the latest files are tried for that. */
    private static final int MOST_ROTATED = 16;

    private static final Pattern UNFINISHED = Pattern.compile("(?i).*\\.(tmp|temp|part|partial|inprogress|crdownload)");

    private record Stamp(long bytes, long modified) {
        static Stamp of(Place place) {
            return new Stamp(place.bytes(), place.modified());
        }
    }

    /** Since when a file has been as it is, and how long it has to stay so. */
    private record Sighting(Stamp stamp, long since, long patience) {}

    private final Path folder;
    private final Places places;
    private final Consumer<String> note;
    private final long napNanos;
    private final Deque<String> due = new ArrayDeque<>();
    private final Map<String, Sighting> sightings = new HashMap<>();
    /** The places whose names now lead to no file, or to a changed one. */
    private final Deque<Place> displaced = new ArrayDeque<>();

    private long nextListing = System.nanoTime();
    private String trouble = "";

    FolderLookout(Path folder, Places places, PublishSettings publish, Consumer<String> note) {
        this.folder = folder;
        this.places = places;
        this.note = note;
        napNanos = Journal.napFor(publish).toNanos();
    }

    /** The next file as it is now, with the row to go on from. Its end is left to whoever opens it. */
    Optional<Place> next() {
        if (due.isEmpty() && System.nanoTime() - nextListing >= 0) {
            long start = System.nanoTime();
            list();
            // Listing takes at most a tenth of the time.
            nextListing = start + Math.max(napNanos, 10 * (System.nanoTime() - start));
        }
        while (!due.isEmpty()) {
            String name = due.remove();
            Optional<Place> found = stampOf(name)
                    .filter(requireNonNull(sightings.get(name)).stamp()::equals)
                    .map(stamp -> identify(name, stamp));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Has the file wait until it has been still for so long. Returns false if it has been already. */
    boolean postpone(Place file, Duration patience) {
        Sighting seen = requireNonNull(sightings.get(file.name()));
        var longer = new Sighting(seen.stamp(), seen.since(), patience.toNanos());
        sightings.put(file.name(), longer);
        return !isStill(longer);
    }

    boolean hasChanged(Place file) {
        return !stampOf(file.name()).equals(Optional.of(Stamp.of(file)));
    }

    int waitingFiles() {
        return due.size();
    }

    private void list() {
        Map<String, Stamp> present = new LinkedHashMap<>();
        try {
            if (!Files.isDirectory(folder)) {
                throw new BadInputException(folder + " is gone.");
            }
            for (Path file : Parts.of(folder)) {
                String name = folder.relativize(file).toString();
                if (!UNFINISHED.matcher(name).matches()) {
                    stampOf(name).filter(stamp -> stamp.bytes() > 0).ifPresent(stamp -> present.put(name, stamp));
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
        forgetOldest(present);
        sightings.keySet().retainAll(present.keySet());
        present.forEach(this::consider);
    }

    private void forgetOldest(Map<String, Stamp> present) {
        List<Place> gone = places.all().stream()
                .filter(place -> !present.containsKey(place.name()))
                .toList();
        gone.subList(0, Math.max(0, gone.size() - MOST_GONE)).forEach(place -> places.forget(place.name()));
        displaced.clear();
        places.all().stream()
                .filter(place -> !Stamp.of(place).equals(present.get(place.name())))
                .forEach(displaced::addFirst);
    }

    private void consider(String name, Stamp stamp) {
        Optional<Place> known = places.get(name).filter(place -> Stamp.of(place).equals(stamp));
        // One that could not be read gets one more try after each start.
        if (known.filter(place -> place.unread() == 0 && (place.end() > 0 || sightings.containsKey(name)))
                .isPresent()) {
            return;
        }
        Sighting seen = sightings.compute(
                name,
                (_, before) -> before != null && before.stamp().equals(stamp)
                        ? before
                        : new Sighting(stamp, System.nanoTime(), STILL_NANOS));
        if (known.filter(place -> place.unread() > 0).isPresent()) {
            due.addFirst(name);
        } else if (isStill(seen)) {
            due.add(name);
        }
    }

    /** A file server's clock may be ahead of this one. */
    private static boolean isStill(Sighting seen) {
        long age = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis())
                - seen.stamp().modified();
        return Math.max(age, System.nanoTime() - seen.since()) >= seen.patience();
    }

    private Place identify(String name, Stamp stamp) {
        byte[] head = headOf(name, stamp);
        Predicate<Place> isSame =
                place -> place.bytes() <= stamp.bytes() && place.identity().equals(checksum(head, place.bytes()));
        Optional<Place> named = places.get(name);
        Optional<Place> earlier = named.filter(isSame)
                .or(() -> Stream.concat(
                                displaced.stream()
                                        .filter(place -> Stamp.of(place).equals(stamp)),
                                displaced.stream().limit(MOST_ROTATED).filter(place -> place.bytes() < stamp.bytes()))
                        .filter(isSame)
                        .findFirst());
        if (named.isPresent() && !named.equals(earlier)) {
            // It may turn up under another name. No path has two slashes in a row.
            Place old = named.get();
            var retired = new Place(
                    name + "//" + old.identity(), old.identity(), old.next(), old.next(), old.bytes(), old.modified());
            places.forget(name);
            places.put(retired);
            displaced.remove(old);
            displaced.addFirst(retired);
        }
        long next = earlier.map(Place::next).orElse(0L);
        earlier.filter(old -> !old.name().equals(name)).ifPresent(old -> {
            places.forget(old.name());
            displaced.remove(old);
            places.put(new Place(name, old.identity(), next, next, old.bytes(), 0));
        });
        return new Place(name, checksum(head, stamp.bytes()), next, next, stamp.bytes(), stamp.modified());
    }

    /** Empty if it cannot be read, which opening the file will explain. */
    private byte[] headOf(String name, Stamp stamp) {
        try (var input = Files.newInputStream(folder.resolve(name))) {
            return input.readNBytes((int) Math.min(stamp.bytes(), HEAD_BYTES));
        } catch (IOException _) {
            return new byte[0];
        }
    }

    private static String checksum(byte[] head, long fileBytes) {
        var checksum = new CRC32C();
        checksum.update(head, 0, (int) Math.min(head.length, fileBytes));
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    /** Empty for what has just gone, and for a pipe. */
    private Optional<Stamp> stampOf(String name) {
        try {
            return Optional.of(Files.readAttributes(folder.resolve(name), BasicFileAttributes.class))
                    .filter(BasicFileAttributes::isRegularFile)
                    .map(file -> new Stamp(file.size(), file.lastModifiedTime().to(TimeUnit.NANOSECONDS)));
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
