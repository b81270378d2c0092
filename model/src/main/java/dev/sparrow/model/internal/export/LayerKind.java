package dev.sparrow.model.internal.export;

/** The two kinds of file that a scorer maps. */
public enum LayerKind {
    EXPORT(0x0a50584557525053L, 2), // "SPRWEXP\n", little-endian
    DELTA(0x0a544c4457525053L, 1); // "SPRWDLT\n"

    private final long magic;
    private final int version;

    LayerKind(long magic, int version) {
        this.magic = magic;
        this.version = version;
    }

    long magic() {
        return magic;
    }

    int version() {
        return version;
    }
}
