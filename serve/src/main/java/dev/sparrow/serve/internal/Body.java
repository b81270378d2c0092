package dev.sparrow.serve.internal;

import java.nio.ByteBuffer;

/** The bytes of a request, at the start of an array. */
record Body(ByteBuffer buffer) {
    byte[] bytes() {
        return buffer.array();
    }

    /** After a byte order mark, which Windows tools write. */
    int from() {
        byte[] bytes = bytes();
        return to() >= 3 && bytes[0] == (byte) 0xef && bytes[1] == (byte) 0xbb && bytes[2] == (byte) 0xbf ? 3 : 0;
    }

    int to() {
        return buffer.position();
    }
}
