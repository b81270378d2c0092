package dev.sparrow.gpu.internal.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** Finds native libraries where the system's loader looks. */
final class Libraries {
    private Libraries() {}

    /** A library stays loaded for the life of the process. */
    @SuppressWarnings("restricted")
    static Optional<SymbolLookup> find(String name) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
