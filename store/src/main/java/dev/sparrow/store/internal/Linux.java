package dev.sparrow.store.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.Set;

/** The system calls that let one thread have many reads under way. On any other system, each gives {@link #FAILED}. */
final class Linux {
    static final int FAILED = -1;

    /** The numbers that differ between processors. */
    private record Abi(
            int openAt,
            int close,
            int advise,
            int read,
            int readVector,
            int setUp,
            int submit,
            int getEvents,
            int directFlag) {}

    private static final Abi X86 = new Abi(257, 3, 221, 17, 327, 206, 209, 208, 0x4000);
    private static final Abi ARM = new Abi(56, 57, 223, 67, 286, 0, 2, 4, 0x10000);
    private static final Abi ABI = System.getProperty("os.arch", "").equals("aarch64") ? ARM : X86;

    private static final boolean KNOWN = System.getProperty("os.name", "").equals("Linux")
            && Set.of("amd64", "aarch64").contains(System.getProperty("os.arch", ""));

    private static final int AT_FDCWD = -100;
    private static final int O_CLOEXEC = 0x80000;
    private static final int FADV_RANDOM = 1;
    private static final int RWF_NOWAIT = 8;

    private Linux() {}

    static int openForRandomReads(Path file, boolean direct) {
        try (var arena = Arena.ofConfined()) {
            long name = arena.allocateFrom(file.toAbsolutePath().toString()).address();
            int descriptor =
                    (int) call(ABI.openAt(), AT_FDCWD, name, O_CLOEXEC | (direct ? ABI.directFlag() : 0), 0, 0, 0);
            call(ABI.advise(), descriptor, 0, 0, FADV_RANDOM, 0, 0);
            return descriptor;
        }
    }

    static void close(int descriptor) {
        call(ABI.close(), descriptor, 0, 0, 0, 0, 0);
    }

    /** Returns the bytes that it has read. */
    static long read(int descriptor, long address, int length, long position) {
        return call(ABI.read(), descriptor, address, length, position, 0, 0);
    }

    /** Reads only what the system has cached, and has it start on the rest. {@code vector} points to an address and a length. */
    static long readCached(int descriptor, long vector, long position) {
        return call(ABI.readVector(), descriptor, vector, 1, position, 0, RWF_NOWAIT);
    }

    /** A context for so many asynchronous reads. */
    static long newContext(int reads) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment context = arena.allocate(JAVA_LONG);
            return call(ABI.setUp(), reads, context.address(), 0, 0, 0, 0) == 0 ? context.get(JAVA_LONG, 0) : FAILED;
        }
    }

    /** Returns how many of the requests, which are pointers to an {@code iocb} each, have been started. */
    static int submit(long context, long requests, int count) {
        return (int) call(ABI.submit(), context, count, requests, 0, 0, 0);
    }

    /** Waits for so many reads, unless a signal comes. Returns how many {@code io_event}s it has filled in. */
    static int awaitEvents(long context, long events, int count) {
        return (int) call(ABI.getEvents(), context, count, count, events, 0, 0);
    }

    private static long call(long number, long a, long b, long c, long d, long e, long f) {
        try {
            return KNOWN ? (long) Library.SYSCALL.invokeExact(number, a, b, c, d, e, f) : FAILED;
        } catch (Throwable cause) {
            throw new IllegalStateException("A call to the C library failed", cause);
        }
    }

    private static final class Library {
        @SuppressWarnings("restricted")
        static final MethodHandle SYSCALL = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                        FunctionDescriptor.of(
                                JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                        Linker.Option.firstVariadicArg(1));
    }
}
