package dev.sparrow.model.internal.saved;

import dev.sparrow.config.internal.json.Within;
import java.util.List;

/**
 * How far a run has read its stream.
 *
 * @param journalBytes the length of its journal at that point
 * @param setAsideBytes that of its list of what it has set aside
 */
public record StreamPosition(
        List<Place> places,
        @Within long badRecords,
        @Within long badFiles,
        @Within long journalBytes,
        @Within long setAsideBytes) {
    /**
     * A partition or a file. All before {@code next} has been read, and all up to {@code end} is known to be there.
     *
     * @param identity the topic's id, or the checksum of the file's first bytes
     * @param bytes the file's size, and {@code modified} its time in nanoseconds; both 0 for a partition
     */
    public record Place(
            String name,
            String identity,
            @Within long next,
            @Within long end,
            @Within long bytes,
            long modified) {
        public Place between(long from, long to) {
            return new Place(name, identity, from, to, bytes, modified);
        }

        public long unread() {
            return end - next;
        }
    }

    /** That of a new run, which goes on from these places. */
    public static StreamPosition at(List<Place> places) {
        return new StreamPosition(places, 0, 0, 0, 0);
    }
}
