package dev.sparrow.data.internal.stream;

import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** What shows that a file has changed: its size, and its time in nanoseconds. */
record FileStamp(long bytes, long modified) {
    static FileStamp of(Place place) {
        return new FileStamp(place.bytes(), place.modified());
    }

    /** Empty for what has just gone, and for a pipe. */
    static Optional<FileStamp> of(Path file) {
        try {
            return Optional.of(Files.readAttributes(file, BasicFileAttributes.class))
                    .filter(BasicFileAttributes::isRegularFile)
                    .map(found ->
                            new FileStamp(found.size(), found.lastModifiedTime().to(TimeUnit.NANOSECONDS)));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The place of a file that has been set aside. Its time is inverted, so that it is not taken for read. */
    static Place failed(Place place) {
        return new Place(place.name(), place.identity(), place.next(), place.next(), place.bytes(), ~place.modified());
    }

    /** Whether that is the place of this very file. */
    boolean hasFailed(Place place) {
        return place.bytes() == bytes && place.modified() == ~modified;
    }
}
