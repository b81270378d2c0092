package dev.sparrow.gpu.internal.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.MatMulPrecision;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.function.LongFunction;
import jcuda.driver.CUstream;

/**
 * The matrix products of one stream, for one thread at a time with the context current. The calls go straight to the
 * library, because JCublas is linked to cuBLAS 12 and fails where only CUDA 13 is installed.
 */
public final class Cublas implements AutoCloseable {
    /** The older one first: it works with more drivers. */
    private static final List<String> NAMES = List.of("libcublas.so.12", "libcublas.so.13");

    private static final int SUCCESS = 0;
    private static final int ALLOC_FAILED = 3;
    private static final int AS_STORED = 0;
    private static final int TRANSPOSED = 1;
    private static final int REAL_32F = 0;
    private static final int COMPUTE_32F = 68;
    private static final int COMPUTE_32F_FAST_16BF = 75;
    private static final int COMPUTE_32F_FAST_TF32 = 77;
    private static final int DEFAULT_ALGORITHM = -1;
    private static final MemorySegment ONE = Arena.global().allocateFrom(JAVA_FLOAT, 1);
    private static final MemorySegment ZERO = Arena.global().allocateFrom(JAVA_FLOAT, 0);

    private final SymbolLookup library = Libraries.find(libraryName()).orElseThrow();
    private final MethodHandle gemm = function(
            "cublasGemmEx",
            JAVA_LONG,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            ADDRESS,
            JAVA_LONG,
            JAVA_INT,
            JAVA_INT,
            JAVA_LONG,
            JAVA_INT,
            JAVA_INT,
            ADDRESS,
            JAVA_LONG,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT,
            JAVA_INT);
    private final MethodHandle setStream = function("cublasSetStream_v2", JAVA_LONG, JAVA_LONG);
    private final MethodHandle setWorkspace = function("cublasSetWorkspace_v2", JAVA_LONG, JAVA_LONG, JAVA_LONG);
    private final int computeType;
    private final Buffer workspace;
    private final long handle;
    private long boundStream;

    /** cuBLAS needs a workspace for each stream to repeat its bits, and one that it was given to allocate nothing in a graph. */
    public Cublas(Context context, MatMulPrecision precision, LongFunction<Buffer> onDevice) {
        if (precision != MatMulPrecision.FLOAT32 && context.gpu().major() < 8) {
            throw new BadInputException(
                    "GPU " + context.gpu().ordinal() + " has no tensor cores for " + Wording.spelling(precision)
                            + ", which needs compute capability 8.0 or later. Set device.matmul-precision = float32.");
        }
        computeType = switch (precision) {
            case FLOAT32 -> COMPUTE_32F;
            case TF32 -> COMPUTE_32F_FAST_TF32;
            case BFLOAT16 -> COMPUTE_32F_FAST_16BF;
        };
        // These are the sizes that its manual recommends.
        workspace = onDevice.apply(context.gpu().major() >= 9 ? 32 << 20 : 4 << 20);
        try (var arena = Arena.ofConfined()) {
            MemorySegment created = arena.allocate(JAVA_LONG);
            int status = call(function("cublasCreate_v2", ADDRESS), created);
            if (status == ALLOC_FAILED) {
                throw context.outOfMemory("cuBLAS");
            }
            if (status != SUCCESS) {
                throw new BadInputException("cuBLAS (" + libraryName() + ") does not start, with status " + status
                        + ". Check that the GPU has free memory, and that the driver, which supports CUDA "
                        + Driver.versionText() + ", is as new as this cuBLAS.");
            }
            handle = created.get(JAVA_LONG, 0);
        }
    }

    public static String libraryName() {
        return NAMES.stream()
                .filter(name -> Libraries.find(name).isPresent())
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no cuBLAS: neither " + String.join(" nor ", NAMES)
                        + " can be loaded. Install it, and add its folder to LD_LIBRARY_PATH."));
    }

    /** cuBLAS stores by columns, so it sees each matrix turned, and is asked for the turned product: b first, then a. */
    public void multiply(CUstream stream, Matrix a, Matrix b, Matrix result) {
        if (boundStream != Pointers.addressOf(stream)) {
            boundStream = Pointers.addressOf(stream);
            // Setting the stream drops the workspace.
            requireSuccess(call(setStream, handle, boundStream));
            requireSuccess(call(setWorkspace, handle, workspace.address(), workspace.bytes()));
        }
        requireSuccess(call(
                gemm,
                handle,
                b.transposed() ? TRANSPOSED : AS_STORED,
                a.transposed() ? TRANSPOSED : AS_STORED,
                result.columns(),
                result.rows(),
                a.columns(),
                ONE,
                b.buffer().address(),
                REAL_32F,
                Math.max(1, b.stride()),
                a.buffer().address(),
                REAL_32F,
                Math.max(1, a.stride()),
                ZERO,
                result.buffer().address(),
                REAL_32F,
                Math.max(1, result.stride()),
                computeType,
                DEFAULT_ALGORITHM));
    }

    @Override
    public void close() {
        call(function("cublasDestroy_v2", JAVA_LONG), handle);
    }

    @SuppressWarnings("restricted")
    private MethodHandle function(String name, MemoryLayout... parameters) {
        return Linker.nativeLinker()
                .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters))
                .asSpreader(Object[].class, parameters.length);
    }

    private static int call(MethodHandle function, Object... arguments) {
        try {
            return (int) function.invokeExact(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("A call to cuBLAS failed", e);
        }
    }

    private static void requireSuccess(int status) {
        if (status != SUCCESS) {
            throw new IllegalStateException("cuBLAS failed with status " + status + ".");
        }
    }
}
