package dev.sparrow.cli.internal;

import java.io.IOException;
import java.io.OutputStream;

/** Stdout that ends the command when a write fails, where a {@code PrintWriter} alone would go on in silence. */
final class StandardOutput extends OutputStream {
    /** A failed write. */
    static final class Closed extends RuntimeException {
        Closed(IOException cause) {
            super(cause.getMessage(), cause);
        }

        /** As with {@code | head}, which is no fault. */
        boolean byReader() {
            return String.valueOf(getMessage()).contains("Broken pipe");
        }
    }

    private final OutputStream target;
    private boolean failed;

    StandardOutput(OutputStream target) {
        this.target = target;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        try {
            if (!failed) {
                target.write(bytes, from, length);
            }
        } catch (IOException e) {
            failed = true;
            throw new Closed(e);
        }
    }
}
