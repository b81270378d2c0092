package dev.sparrow.gpu.internal;

import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamCreateWithPriority;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Gpu;
import dev.sparrow.gpu.internal.driver.Pointers;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The stand-in refuses what the driver's documentation says that the driver refuses. */
class StandInTest extends StandIn {
    @Test
    void aCallNeedsACurrentContextAndHandlesOfThatContext() {
        var stream = new CUstream();
        try (var first = new Context(Gpu.find(0));
                var second = new Context(Gpu.find(1))) {
            assertThat(cuMemAlloc(new CUdeviceptr(), 8)).isEqualTo(CUresult.CUDA_ERROR_INVALID_CONTEXT);
            first.run(() -> cuStreamCreateWithPriority(stream, CUstream_flags.CU_STREAM_NON_BLOCKING, 0));
            assertThat(second.call(() -> cuStreamSynchronize(stream))).isEqualTo(CUresult.CUDA_ERROR_INVALID_HANDLE);
            assertThat(first.call(() -> cuStreamDestroy(stream))).isZero();
        }
    }

    @Test
    void aCopyHasToLieInOneLiveAllocation() {
        var block = new CUdeviceptr();
        try (var context = new Context(Gpu.find(0))) {
            context.run(() -> {
                assertThat(cuMemAlloc(block, 0)).isEqualTo(CUresult.CUDA_ERROR_INVALID_VALUE);
                assertThat(cuMemAlloc(block, 16)).isZero();
                assertThat(cuMemcpyAsync(block.withByteOffset(8), block, 9, new CUstream()))
                        .isEqualTo(CUresult.CUDA_ERROR_INVALID_VALUE);
                assertThat(cuMemFree(block)).isZero();
                assertThat(cuMemsetD8Async(block, (byte) 0, 1, new CUstream()))
                        .isEqualTo(CUresult.CUDA_ERROR_INVALID_VALUE);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 256, true", "0, 1, 256, false", "1, 65536, 256, false", "1, 1, 0, false", "1, 1, 257, false"})
    void aLaunchHasToHaveAValidSize(int width, int lines, int threads, boolean valid) throws IOException {
        String ptx = Files.readString(PtxTest.SHIPPED);
        var module = new CUmodule();
        var function = new CUfunction();
        try (var context = new Context(Gpu.find(0))) {
            context.run(() -> {
                assertThat(cuModuleLoadData(module, ptx)).isZero();
                assertThat(cuModuleGetFunction(function, module, "sumTerms")).isZero();
                Pointer nothingToSum = Pointer.to(Pointer.to(new byte[4096]));
                assertThat(cuLaunchKernel(
                                function, width, lines, 1, threads, 1, 1, 0, new CUstream(), nothingToSum, null))
                        .isEqualTo(valid ? CUresult.CUDA_SUCCESS : CUresult.CUDA_ERROR_INVALID_VALUE);
                assertThat(cuStreamSynchronize(new CUstream())).isZero();
                assertThat(cuModuleUnload(module)).isZero();
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"synchronise", "allocate", "copy pageable memory"})
    void aCaptureIsSpoiltByACallThatItCannotHold(String call) {
        var stream = new CUstream();
        var block = new CUdeviceptr();
        try (var context = new Context(Gpu.find(0));
                var arena = Arena.ofConfined()) {
            context.run(() -> {
                assertThat(cuStreamCreateWithPriority(stream, CUstream_flags.CU_STREAM_NON_BLOCKING, 0))
                        .isZero();
                assertThat(cuMemAlloc(block, 8)).isZero();
                assertThat(JCudaDriver.cuStreamBeginCapture(
                                stream, CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL))
                        .isZero();
                int result = switch (call) {
                    case "synchronise" -> cuStreamSynchronize(stream);
                    case "allocate" -> cuMemAlloc(new CUdeviceptr(), 8);
                    default ->
                        cuMemcpyAsync(block, Pointers.onDevice(arena.allocate(8).address()), 8, stream);
                };

                assertThat(result).isEqualTo(CUresult.CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
                assertThat(JCudaDriver.cuStreamEndCapture(stream, new CUgraph()))
                        .isEqualTo(CUresult.CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
                assertThat(cuMemFree(block)).isZero();
                assertThat(cuStreamDestroy(stream)).isZero();
            });
        }
    }
}
