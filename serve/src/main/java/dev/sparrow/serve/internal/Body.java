package dev.sparrow.serve.internal;

/** The bytes of a request, from the start of an array up to {@code to}. */
final class Body {
    private final byte[] bytes;
    private final int to;

    Body(byte[] bytes, int to) {
        this.bytes = bytes;
        this.to = to;
    }

    byte[] bytes() {
        return bytes;
    }

    /** After a byte order mark, which Windows tools write. */
    int from() {
        return to >= 3 && bytes[0] == (byte) 0xef && bytes[1] == (byte) 0xbb && bytes[2] == (byte) 0xbf ? 3 : 0;
    }

    int to() {
        return to;
    }
}
