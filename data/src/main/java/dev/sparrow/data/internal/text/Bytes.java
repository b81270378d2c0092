package dev.sparrow.data.internal.text;

import dev.sparrow.data.internal.source.CellBlock;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/** Searches text eight bytes at a time. The array must reach {@link #PADDING} bytes past the text. */
final class Bytes {
    static final int PADDING = CellBlock.PADDING;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    /** A product with it has the high bits of all bytes in its last. */
    private static final long GATHER = 0x0002040810204081L;

    private Bytes() {}

    /** The index of the first {@code wanted} byte or line feed, or {@code to}. */
    static int findOrLineEnd(byte wanted, byte[] text, int from, int to) {
        long pattern = (wanted & 0xff) * LOW_BITS;
        for (int at = from; at < to; at += Long.BYTES) {
            long word = (long) WORDS.get(text, at);
            long hits = zeroBytes(word ^ pattern) | zeroBytes(word ^ ('\n' * LOW_BITS));
            if (hits != 0) {
                return Math.min(to, at + (Long.numberOfTrailingZeros(hits) >>> 3));
            }
        }
        return to;
    }

    /** A bit for each of the next 64 bytes: whether it is the ASCII sign {@code wanted}, or no greater than a quote, as all white space is. */
    static long marks(byte wanted, byte[] text, int from) {
        long pattern = wanted * LOW_BITS;
        long marks = 0;
        for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
            long word = (long) WORDS.get(text, from + at);
            // With only seven bits in each byte, no sum carries into the next.
            long low = word & ~HIGH_BITS;
            long plain = (((low ^ pattern) + ~HIGH_BITS) & (low + (0x7f - CsvSyntax.QUOTE) * LOW_BITS)) | word;
            marks |= (((~plain & HIGH_BITS) * GATHER) >>> 56) << at;
        }
        return marks;
    }

    /** Exact for the lowest zero byte, which is the only one that is used. */
    private static long zeroBytes(long word) {
        return (word - LOW_BITS) & ~word & HIGH_BITS;
    }

    /** It may also look at the padding, so it can say no to text that is ASCII. */
    static boolean isSurelyAscii(byte[] text, int from, int to) {
        long bits = 0;
        for (int at = from; at < to; at += Long.BYTES) {
            bits |= (long) WORDS.get(text, at);
        }
        return (bits & HIGH_BITS) == 0;
    }

    static boolean isAscii(byte[] text, int from, int to) {
        int bits = 0;
        for (int at = from; at < to; at++) {
            bits |= text[at];
        }
        return bits >= 0;
    }

    static boolean isUtf8(byte[] text, int from, int to) {
        return !StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(text, from, to - from), CharBuffer.allocate(to - from), true)
                .isError();
    }
}
