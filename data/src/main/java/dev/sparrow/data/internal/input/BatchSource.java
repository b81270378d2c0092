package dev.sparrow.data.internal.input;

import dev.sparrow.embedding.internal.batch.Piece;
import java.util.Optional;

/** Batches for the devices, one after another. */
public interface BatchSource {
    /** The next batch, which stays valid until the one after it is asked for. */
    Optional<Piece> next();

    /** Where the input goes on after the batches so far. */
    InputOrder.Cursor cursor();
}
