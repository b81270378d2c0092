package dev.sparrow.model.internal.saved;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** The errors for a file that cannot be trusted. */
public final class Damage {
    /** Marks the error for a file that may be whole, but that this release cannot read. */
    private static final class UnknownVersion extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private Damage() {}

    public static BadInputException in(Path file, String how) {
        return new BadInputException(file + " is damaged: " + how + ".");
    }

    public static boolean isOfUnknownVersion(BadInputException error) {
        return error.getCause() instanceof UnknownVersion;
    }

    /** Every version up to the newest is read. */
    public static void checkVersion(Path file, int version, int newest) {
        if (version < 1 || version > newest) {
            throw new BadInputException(
                    file + " has format version " + version + ", but this Sparrow reads those up to " + newest
                            + ". Use a newer Sparrow.",
                    new UnknownVersion());
        }
    }

    /** The file's last four bytes have to be the checksum of all before them. */
    public static void checkEnding(Path file, Buffer bytes) {
        var checksum = new CRC32C();
        bytes.slice(0, bytes.bytes() - Integer.BYTES).pieces().forEach(checksum::update);
        if (checksum.getValue() != endingChecksum(bytes)) {
            throw in(file, "its checksum does not match, so it was cut short or changed");
        }
    }

    public static long endingChecksum(Buffer bytes) {
        return Integer.toUnsignedLong(Memory.intAt(bytes.address() + bytes.bytes() - Integer.BYTES, 0));
    }
}
