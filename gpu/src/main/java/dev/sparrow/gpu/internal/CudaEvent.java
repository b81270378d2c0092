package dev.sparrow.gpu.internal;

import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.HostEvent;
import java.util.function.Consumer;
import jcuda.driver.CUevent;
import org.jspecify.annotations.Nullable;

/** A point in a CUDA stream. It is first issued, when the driver has recorded it, and later done. A lazy one is both at once. Thread-safe. */
final class CudaEvent implements Event {
    final CudaStream stream;

    /** Carries the failure of any host work before the event. */
    final HostEvent issued = new HostEvent();

    final HostEvent done = new HostEvent();

    /** The driver's event, from when this one is issued until the GPU has passed it. */
    private @Nullable CUevent handle;

    CudaEvent(CudaStream stream) {
        this.stream = stream;
    }

    @Override
    public boolean isDone() {
        return done.isDone();
    }

    @Override
    public void whenDone(Consumer<@Nullable Throwable> callback) {
        done.whenDone(callback);
    }

    synchronized void attach(CUevent recorded) {
        handle = recorded;
    }

    /** After this, the driver's event may stand for another point. */
    synchronized void detach() {
        handle = null;
    }

    /** Only once it is issued: CUDA ignores a wait on an event that was not recorded. */
    synchronized void holdBack(GpuQueue queue) {
        if (handle != null) {
            queue.holdBackUntil(handle);
        }
    }
}
