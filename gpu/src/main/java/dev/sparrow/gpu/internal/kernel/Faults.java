package dev.sparrow.gpu.internal.kernel;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.kernel.Quantizer;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/**
 * Where a device's kernels refuse their input, as {@code kernel.cuh} lays it out. No stream waits to see whether they do: whoever
 * has waited for the GPU anyway asks, and gets the CPU's exception. Thread-safe.
 */
public final class Faults {
    private static final int TOO_MANY_IDS = 1;
    private static final int WRONG_BAG_COUNT = 2;
    private static final int UNSOUND_LIST = 3;
    private static final int UNFIT_ROW = 5;
    private static final int ID_OUTSIDE_TABLE = 6;

    private final Buffer claim;
    private final Buffer words;
    private final Map<Integer, TableSpec> identityTables = new ConcurrentHashMap<>();

    /** Both give zeroed memory. */
    public Faults(LongFunction<Buffer> onDevice, LongFunction<Buffer> pinned) {
        claim = onDevice.apply(Integer.BYTES);
        words = pinned.apply(3 * Long.BYTES);
    }

    /** The first so far. */
    public Optional<RuntimeException> reported() {
        int kind = (int) Memory.longAt(words.address(), 0);
        VarHandle.acquireFence();
        return kind == 0
                ? Optional.empty()
                : Optional.of(of(kind, Memory.longAt(words.address(), 1), Memory.longAt(words.address(), 2)));
    }

    Launch addTo(Launch launch) {
        return launch.address(claim).address(words);
    }

    /** A kernel names a table by its place in the model. */
    void expectOf(TableSlice slice) {
        identityTables.put(slice.index(), slice.table());
    }

    private RuntimeException of(int kind, long first, long second) {
        return switch (kind) {
            case TOO_MANY_IDS -> JaggedBatch.tooManyIds("A batch", first, second);
            case WRONG_BAG_COUNT -> Op.Combine.wrongBagCount(first, second);
            case UNSOUND_LIST -> Op.Combine.unsoundList((int) first, (int) second);
            case UNFIT_ROW -> new Quantizer.UnfitRowException((int) first);
            case ID_OUTSIDE_TABLE -> Rows.outside(requireNonNull(identityTables.get((int) second)), first);
            default -> new IndexOutOfBoundsException("A list of a batch lies outside its buffer");
        };
    }
}
