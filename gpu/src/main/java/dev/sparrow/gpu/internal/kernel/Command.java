package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One call of the driver or of cuBLAS that adds work to a stream. Equal commands do the same, so one graph can stand for them. */
sealed interface Command {
    record Run(Kernel kernel, int width, int lines, Argument argument) implements Command {}

    record Copy(Buffer from, Buffer to) implements Command {}

    record Clear(Buffer buffer) implements Command {}

    record Product(Matrix a, Matrix b, Matrix result) implements Command {}

    /** The bytes of a kernel's argument, as far as they were set. */
    final class Argument {
        static final int MAX_BYTES = 4096;

        private final byte[] bytes;
        private final int hash;

        Argument(byte[] source, int length) {
            bytes = Arrays.copyOf(source, length);
            hash = Arrays.hashCode(bytes);
        }

        void copyTo(ByteBuffer target) {
            target.put(0, bytes);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Argument argument && Arrays.equals(bytes, argument.bytes);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
