package dev.sparrow.gpu.internal.driver;

import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;

/** Between Sparrow's plain addresses and JCuda's objects, which show theirs only to subclasses. */
public final class Pointers {
    private static final class Exposed extends NativePointerObject {
        Exposed(NativePointerObject other) {
            super(other);
        }

        long address() {
            return getNativePointer();
        }
    }

    private static final class Plain extends Pointer {
        Plain(long address) {
            super(address);
        }
    }

    private static final CUdeviceptr NULL = new CUdeviceptr();

    private Pointers() {}

    public static long addressOf(NativePointerObject object) {
        return new Exposed(object).address();
    }

    public static CUdeviceptr onDevice(long address) {
        return NULL.withByteOffset(address);
    }

    public static Pointer onHost(long address) {
        return new Plain(address);
    }
}
