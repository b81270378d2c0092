package dev.sparrow.data.internal.stream;

import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.util.List;

/** The first events of a stream, kept as files for inference to read. For one thread. */
interface Sample extends Lookout {
    void begin(List<Place> found);

    /** Takes what was begun, until it has so many events. Returns whether it has taken all of that. */
    boolean fill(long wanted);

    long events();

    /** The caller closes it. */
    Dataset open();

    /** Where training starts, so that it learns these events too. */
    List<Place> start();
}
