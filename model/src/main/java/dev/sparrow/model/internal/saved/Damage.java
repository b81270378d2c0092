package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import java.nio.file.Path;

/** The errors for a file that cannot be trusted. */
public final class Damage {
    private Damage() {}

    public static BadInputException in(Path file, String how) {
        return new BadInputException(file + " is damaged: " + how + ".");
    }

    /** Every version up to the newest is read. */
    public static void checkVersion(Path file, int version, int newest) {
        if (version < 1 || version > newest) {
            throw new BadInputException(file + " has format version " + version
                    + ", but this Sparrow reads those up to " + newest + ". Use a newer Sparrow.");
        }
    }
}
