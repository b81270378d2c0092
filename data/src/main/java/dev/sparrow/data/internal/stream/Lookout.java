package dev.sparrow.data.internal.stream;

import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.util.List;

/** Watches a source. What it finds depends on timing, so a {@link Journal} keeps that. The order within each find does not. */
interface Lookout extends AutoCloseable {
    /** What there is to read next: first what was left unfinished, and then what has come since. Empty if nothing has. */
    List<Place> look();

    @Override
    void close();
}
