package dev.sparrow.config.internal;

/** How a table keeps its weights. Arithmetic is float32 whichever it is. */
public enum Precision {
    FLOAT32(Float.BYTES, Float.MAX_VALUE),
    FLOAT16(Short.BYTES, 65_504),
    BFLOAT16(Short.BYTES, 0x1.fep127f);

    private final int bytes;
    private final float largest;

    Precision(int bytes, float largest) {
        this.bytes = bytes;
        this.largest = largest;
    }

    public int bytes() {
        return bytes;
    }

    /** The largest finite value. */
    public float largest() {
        return largest;
    }

    public boolean isHalf() {
        return bytes == Short.BYTES;
    }
}
