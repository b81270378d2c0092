package dev.sparrow.gpu.internal;

import dev.sparrow.config.internal.DeviceSettings;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.GpuProvider;
import dev.sparrow.gpu.internal.driver.Context;
import dev.sparrow.gpu.internal.driver.Cublas;
import dev.sparrow.gpu.internal.driver.Driver;
import dev.sparrow.gpu.internal.driver.Gpu;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** GPUs through CUDA. Making one loads nothing. */
public final class CudaProvider implements GpuProvider {
    @Override
    public List<String> describe() {
        List<String> lines = new ArrayList<>();
        for (int ordinal = 0, count = Driver.start(); ordinal < count; ordinal++) {
            lines.add(ordinal + ": " + Gpu.find(ordinal).describe());
        }
        lines.add("a driver for CUDA " + Driver.versionText() + ", and " + Cublas.libraryName());
        return lines;
    }

    @Override
    public long totalMemory(int ordinal) {
        return Gpu.find(ordinal).totalMemory();
    }

    @Override
    public Device open(DeviceSettings settings, int threads) {
        Gpu gpu = Gpu.find(settings.ordinal());
        gpu.requireFit(settings.memory());
        // A missing library is named before the GPU is opened.
        var _ = Cublas.libraryName();
        return CudaDevice.open(gpu, settings, threads);
    }

    @Override
    public void connect(Set<Integer> ordinals) {
        for (int from : ordinals) {
            try (var context = new Context(Gpu.find(from))) {
                ordinals.stream().filter(to -> to != from).map(Gpu::find).forEach(context::enablePeer);
            }
        }
    }
}
