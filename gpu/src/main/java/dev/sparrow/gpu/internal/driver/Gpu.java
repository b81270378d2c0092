package dev.sparrow.gpu.internal.driver;

import static dev.sparrow.gpu.internal.driver.Driver.check;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceTotalMem;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.nio.charset.StandardCharsets;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;

/** What the driver tells of a GPU without opening it. */
public record Gpu(int ordinal, CUdevice handle) {
    /** The PTX is made for this compute capability. */
    private static final int OLDEST_MAJOR = 7;

    public static Gpu find(int ordinal) {
        int count = Driver.start();
        if (ordinal >= count) {
            throw new BadInputException("There is no GPU with ordinal " + ordinal + ": the driver shows " + count
                    + ", counted from 0. Change the device's ordinal, or CUDA_VISIBLE_DEVICES.");
        }
        var handle = new CUdevice();
        check(cuDeviceGet(handle, ordinal), "find a GPU");
        return new Gpu(ordinal, handle);
    }

    public String describe() {
        byte[] name = new byte[256];
        check(cuDeviceGetName(name, name.length, handle), "name a GPU");
        String text = new String(name, StandardCharsets.US_ASCII);
        return text.substring(0, text.indexOf(0)) + ", " + Wording.bytes((double) totalMemory())
                + ", compute capability " + major() + "."
                + attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    }

    public long totalMemory() {
        long[] bytes = new long[1];
        check(cuDeviceTotalMem(bytes, handle), "tell a GPU's memory");
        return bytes[0];
    }

    public int major() {
        return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
    }

    public int multiprocessors() {
        return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    }

    /** Refuses a GPU that Sparrow cannot use with this budget. */
    public void requireFit(long budget) {
        String named = "GPU " + ordinal + " (" + describe() + ")";
        if (major() < OLDEST_MAJOR) {
            throw new BadInputException(named + " is too old. Sparrow needs compute capability 7.0 or later.");
        }
        // The host writes the addresses of scratch pad slots for kernels to follow.
        if (attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM) == 0) {
            throw new BadInputException(
                    named + " cannot reach pinned memory at the host's own addresses, which Sparrow needs.");
        }
        if (budget > totalMemory()) {
            throw new BadInputException(named + " has too little memory for a device of "
                    + Wording.bytes((double) budget) + ". Lower the device's memory, or set it to auto.");
        }
    }

    private int attribute(int which) {
        int[] value = new int[1];
        check(cuDeviceGetAttribute(value, which, handle), "describe a GPU");
        return value[0];
    }
}
