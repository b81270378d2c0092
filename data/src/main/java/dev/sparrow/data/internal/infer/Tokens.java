package dev.sparrow.data.internal.infer;

/** A cell's value in one long: a number's bits, or a NaN that carries the hash of any other text. */
final class Tokens {
    /** The NaN that carries no hash. */
    static final long MISSING = Double.doubleToRawLongBits(Double.NaN);

    private Tokens() {}

    static long ofNumber(double number) {
        return Double.doubleToRawLongBits(number);
    }

    static long ofId(long id) {
        return id | MISSING | 1;
    }

    /** NaN if the cell was no number. */
    static double number(long token) {
        return Double.longBitsToDouble(token);
    }
}
