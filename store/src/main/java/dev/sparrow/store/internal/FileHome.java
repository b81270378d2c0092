package dev.sparrow.store.internal;

import dev.sparrow.config.BadInputException;
import java.io.IOException;

/** Where some files lie, and how their faults are told. */
interface FileHome {
    /** Returns false if the file has been deleted already. */
    boolean forget(StoreFile file);

    BadInputException cannot(String verb, IOException cause);

    BadInputException damaged(String how);
}
