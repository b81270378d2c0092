package dev.sparrow.engine.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Zeroed host memory within a budget, all freed on close. It comes from {@code calloc}, which maps large blocks
 * without touching them, where an {@code Arena} would write every page of a table before the first step.
 */
public final class HostAllocator implements AutoCloseable {
    private static final long CACHE_LINE = 64;
    private static final long HUGE_PAGE = 2 << 20;
    private static final int MADV_HUGEPAGE = 14;
    private static final boolean LINUX = System.getProperty("os.name", "").equals("Linux");
    private static final MethodHandle CALLOC = libc("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = libc("free", FunctionDescriptor.ofVoid(JAVA_LONG));

    private final long budget;
    private final List<Long> blocks = new ArrayList<>();
    private long allocated;

    public HostAllocator(long budget) {
        this.budget = budget;
    }

    public synchronized Buffer allocate(long bytes) {
        if (bytes > budget - allocated) {
            throw new BadInputException(
                    "The device has " + Wording.bytes((double) budget) + ", of which "
                            + Wording.bytes((double) allocated) + " is taken, and needs "
                            + Wording.bytes((double) bytes)
                            + " more. Raise device.memory, or lower train.batch-size, train.max-ids-per-batch or a table's rows.");
        }
        boolean huge = LINUX && bytes >= HUGE_PAGE;
        long alignment = huge ? HUGE_PAGE : CACHE_LINE;
        long block = (long) requireNonNull(call(CALLOC, 1L, bytes + alignment));
        if (block == 0) {
            throw new BadInputException("The system refused " + Wording.bytes((double) bytes)
                    + " of memory. Lower a table's rows or dim, or train.batch-size.");
        }
        blocks.add(block);
        allocated += bytes;
        long address = Math.ceilDiv(block, alignment) * alignment;
        if (huge) {
            // Rows are read at random, and on small pages nearly every read would miss the TLB.
            call(Linux.MADVISE, address, bytes, MADV_HUGEPAGE);
        }
        return new Buffer(address, bytes);
    }

    @Override
    public synchronized void close() {
        blocks.forEach(block -> call(FREE, block));
        blocks.clear();
        allocated = 0;
    }

    private static final class Linux {
        static final MethodHandle MADVISE =
                libc("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
    }

    @SuppressWarnings("restricted")
    private static MethodHandle libc(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }

    private static @Nullable Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("A call to the C library failed", e);
        }
    }
}
