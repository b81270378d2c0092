package dev.sparrow.data.internal.stream;

import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.util.List;

/** The events of a source as examples, one at a time. For one thread. */
interface EventStream extends Lookout {
    /** What {@link #next} has met. */
    sealed interface Met permits State, SetAside {}

    enum State implements Met {
        EVENT,
        /** The source has not yet sent what it has. */
        WAITING,
        /** All that was begun has been read. */
        END
    }

    /** Reads these next, but nothing of them that it has read before. */
    void begin(List<Place> found);

    /** For an event, it adds the example. */
    Met next(EncodedRows batch);

    /** Brings the places up to the last event, and returns them. */
    Places places();

    /** The events that are known to wait. */
    long lag();
}
