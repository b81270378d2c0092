package dev.sparrow.data.internal.stream;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Tells which of a folder's files have been read before, and how far. A file is known by its name and its first bytes, so one that
 * grows or is renamed is not read twice, and one that is replaced is read anew. For one thread.
 */
final class KnownFiles {
    private static final int HEAD_BYTES = 1 << 16;
    /** So many files that have left are remembered, in case they come back. */
    private static final int MOST_GONE = 10_000;
    /** A log that is rotated may have grown just before. Only so many of the latest files are tried for that. */
    private static final int MOST_ROTATED = 16;

    private final Path folder;
    private final Places places;
    private final Consumer<String> note;
    /** The places whose names now lead to no file, or to a changed one. The latest come first. */
    private final Deque<Place> displaced = new ArrayDeque<>();

    KnownFiles(Path folder, Places places, Consumer<String> note) {
        this.folder = folder;
        this.places = places;
        this.note = note;
    }

    /** Takes a new listing. */
    void compare(Map<String, FileStamp> present) {
        List<Place> gone = places.all().stream()
                .filter(place -> !present.containsKey(place.name()))
                .toList();
        gone.stream()
                .filter(place -> place.unread() > 0 && !present.containsValue(FileStamp.of(place)))
                .forEach(place -> {
                    note.accept("Warning: " + Wording.printable(place.name()) + " has left " + folder + " with "
                            + Wording.count(
                                    place.unread(), "row that is not learnt. It", "rows that are not learnt. They")
                            + " will be if it comes back.");
                    places.put(FileStamp.failed(place));
                });
        gone.subList(0, Math.max(0, gone.size() - MOST_GONE)).forEach(place -> places.forget(place.name()));
        displaced.clear();
        places.all().stream()
                .filter(place -> !FileStamp.of(place).equals(present.get(place.name())))
                .forEach(displaced::addFirst);
    }

    /** The file as it is now, with the row to go on from. Its end is left to whoever opens it. */
    Place identify(String name, FileStamp stamp) {
        byte[] head = headOf(name, stamp);
        Predicate<Place> isSame = place -> Math.min(place.bytes(), HEAD_BYTES) <= head.length
                && place.identity().equals(checksum(head, place.bytes()));
        Optional<Place> named = places.get(name);
        Optional<Place> earlier = named.filter(isSame)
                .or(() -> Stream.concat(
                                displaced.stream()
                                        .filter(place -> FileStamp.of(place).equals(stamp) || stamp.hasFailed(place)),
                                displaced.stream().limit(MOST_ROTATED).filter(place -> place.bytes() < stamp.bytes()))
                        .filter(isSame)
                        .findFirst());
        named.filter(old -> !named.equals(earlier)).ifPresent(this::retire);
        long next = earlier.map(Place::next).orElse(0L);
        earlier.filter(old -> !old.name().equals(name)).ifPresent(old -> {
            places.forget(old.name());
            displaced.remove(old);
            places.put(new Place(name, old.identity(), next, next, old.bytes(), 0));
        });
        return new Place(name, checksum(head, stamp.bytes()), next, next, stamp.bytes(), stamp.modified());
    }

    /** It may turn up under another name. No path has two slashes in a row. */
    private void retire(Place old) {
        if (old.next() > 0) {
            note.accept(Wording.printable(folder.resolve(old.name()).toString())
                    + " starts otherwise than it did, so it is taken for a new file.");
        }
        var retired = new Place(
                old.name() + "//" + old.identity(),
                old.identity(),
                old.next(),
                old.next(),
                old.bytes(),
                old.modified());
        places.forget(old.name());
        places.put(retired);
        displaced.remove(old);
        displaced.addFirst(retired);
    }

    /** Empty if it cannot be read, which opening the file will explain. */
    private byte[] headOf(String name, FileStamp stamp) {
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
}
