package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.RowFormat;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.RowList;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * Lays out a kernel's one argument as C lays out its struct, and makes a command of it. One of these serves all launches of a stream.
 */
final class Launch {
    /** These two are those of {@code kernel.cuh}. */
    static final int THREADS = 256;

    private static final int ITEMS_PER_LAUNCH = 64;

    private final KernelModule module;
    private final Consumer<Command> commands;
    private final ByteBuffer bytes =
            ByteBuffer.allocate(Command.Argument.MAX_BYTES).order(ByteOrder.nativeOrder());

    Launch(KernelModule module, Consumer<Command> commands) {
        this.module = module;
        this.commands = commands;
    }

    /** Hands over as many items at a time as one launch can describe, each time with the index of the first. */
    static <T> void inParts(List<T> items, ObjIntConsumer<List<T>> launch) {
        for (int first = 0; first < items.size(); first += ITEMS_PER_LAUNCH) {
            launch.accept(items.subList(first, Math.min(items.size(), first + ITEMS_PER_LAUNCH)), first);
        }
    }

    /** About how many blocks give each of these rows a group of threads. */
    static long blocksForRows(long rows, int columns) {
        return blocksForItems(rows * Math.max(Math.clamp(columns, 4, 32), Math.min(columns / 4, THREADS)));
    }

    static long blocksFor(Matrix matrix) {
        return blocksForRows(matrix.rows(), matrix.columns());
    }

    static long blocksForItems(long items) {
        return Math.ceilDiv(items, THREADS);
    }

    /** A pointer or a 64-bit number. Every struct within an argument starts with one, but for a format and a learning rule. */
    Launch word(long value) {
        if (bytes.position() % Long.BYTES != 0) {
            bytes.putInt(0);
        }
        bytes.putLong(value);
        return this;
    }

    Launch address(Buffer buffer) {
        return word(buffer.address());
    }

    Launch integer(int value) {
        bytes.putInt(value);
        return this;
    }

    Launch flag(boolean value) {
        return integer(value ? 1 : 0);
    }

    /** One int, with the first in its lowest bit. */
    Launch bits(boolean... values) {
        int bits = 0;
        for (int bit = 0; bit < values.length; bit++) {
            bits |= values[bit] ? 1 << bit : 0;
        }
        return integer(bits);
    }

    /** The kernels list the same constants, in the same order. */
    @SuppressWarnings("EnumOrdinal")
    Launch choice(Enum<?> constant) {
        return integer(constant.ordinal());
    }

    Launch real(float value) {
        bytes.putFloat(value);
        return this;
    }

    Launch matrix(Matrix matrix) {
        if (matrix.transposed()) {
            throw new IllegalArgumentException("Only a product takes a transposed matrix");
        }
        return address(matrix.buffer())
                .integer(matrix.rows())
                .integer(matrix.columns())
                .word(matrix.stride());
    }

    /** The list as it looks from this table on. */
    Launch rows(RowList rows, int firstTable) {
        long skipped = (long) firstTable * Integer.BYTES;
        return address(rows.starts().from(skipped))
                .address(rows.counts().from(skipped))
                .address(rows.rows())
                .address(rows.addresses());
    }

    Launch format(RowFormat format) {
        return choice(format.precision())
                .integer(format.columns())
                .integer(format.stateOffset(0) / RowFormat.WORD_BYTES)
                .integer(format.recordWords());
    }

    Launch learning(Optimizer optimizer, float learningRate, float weightDecay) {
        return choice(optimizer).real(learningRate).real(weightDecay);
    }

    /** The argument so far. The next one starts afresh. */
    Command.Argument take() {
        var argument = new Command.Argument(bytes.array(), bytes.position());
        bytes.clear();
        return argument;
    }

    void run(Kernel kernel, long blocks) {
        run(kernel, blocks, 1);
    }

    void run(Kernel kernel, long blocksPerLine, int lines) {
        run(kernel, blocksPerLine, lines, take());
    }

    /** Kernels go round until their work is done, so a line of the grid may get fewer blocks than it could use. */
    void run(Kernel kernel, long blocksPerLine, int lines, Command.Argument argument) {
        if (blocksPerLine > 0) {
            int width = (int) Math.min(blocksPerLine, Math.ceilDiv(module.mostBlocks(), lines));
            commands.accept(new Command.Run(kernel, width, lines, argument));
        }
    }
}
