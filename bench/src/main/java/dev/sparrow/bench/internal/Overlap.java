package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;

/** Trains over a store that takes a given time longer for each batch, and times the stages of a step. */
final class Overlap {
    record Result(OptionalDouble examplesPerSecond, double prefetchSeconds, double computeSeconds) {}

    /** With no delay, the run only has to show how long the stages take. */
    private static final int CALIBRATION_STEPS = 400;

    /** The time between two points of each step, once the JIT has settled. */
    private static final class Span {
        private long start;
        private long total;
        private int count;

        Op begin() {
            return new Op.Host("begin", () -> start = System.nanoTime());
        }

        Op end() {
            return new Op.Host("end", () -> total += ++count > CALIBRATION_STEPS / 2 ? System.nanoTime() - start : 0);
        }

        double meanSeconds() {
            return (double) total / 1e9 / (count - CALIBRATION_STEPS / 2.0);
        }
    }

    private final Span prefetch = new Span();
    private final Span compute = new Span();
    private final double delaySeconds;
    private int steps;

    private Overlap(double delaySeconds) {
        this.delaySeconds = delaySeconds;
    }

    /** The model goes beside the settings. */
    static Result measure(Path log, Path settings, int depth, double delaySeconds) {
        var overlap = new Overlap(delaySeconds);
        var run = new TrainingRun(
                Overrides.NONE.withFile(settings).with("prefetch.depth", String.valueOf(depth)),
                RunFiles.of(log),
                Optional.empty(),
                false,
                Optional.empty(),
                new TrainingListener() {},
                () -> delaySeconds == 0 && ++overlap.steps == CALIBRATION_STEPS,
                new Instruments(overlap::timed, store -> Proxies.ofStripes(store, overlap::delayed)));
        OptionalDouble rate;
        try {
            rate = OptionalDouble.of(run.run(settings.resolveSibling("model")).examplesPerSecond());
        } catch (CancellationException calibrated) {
            rate = OptionalDouble.empty();
        }
        return new Result(rate, overlap.prefetch.meanSeconds(), overlap.compute.meanSeconds());
    }

    private Device timed(Device device) {
        return Proxies.intercept(Device.class, device, "newStream", made -> timed((Stream) made));
    }

    /** P runs from the combine to the last new row, and F and D from the lookup to the dense update. */
    private Stream timed(Stream stream) {
        return new Stream() {
            @Override
            public void submit(Op op) {
                if (op instanceof Op.Combine || op instanceof Op.Lookup) {
                    stream.submit((op instanceof Op.Combine ? prefetch : compute).begin());
                }
                stream.submit(op);
                if (op instanceof Op.InitRows || op instanceof Op.DenseUpdate) {
                    stream.submit((op instanceof Op.InitRows ? prefetch : compute).end());
                }
            }

            @Override
            public void await(Event event) {
                stream.await(event);
            }

            @Override
            public Event record() {
                return stream.record();
            }

            @Override
            public long stalledNanos() {
                return stream.stalledNanos();
            }
        };
    }

    private RowStore.Stripe delayed(RowStore.Stripe stripe) {
        return new RowStore.Stripe() {
            @Override
            public void read(int table, long row, long address, long found) {
                stripe.read(table, row, address, found);
            }

            @Override
            public void write(int table, long row, long address, int period) {
                stripe.write(table, row, address, period);
            }

            @Override
            public void beginSnapshot() {
                stripe.beginSnapshot();
            }

            @Override
            public void sealSnapshot() {
                stripe.sealSnapshot();
            }

            @Override
            public int endBatch() {
                int found = stripe.endBatch();
                long end = System.nanoTime() + (long) (delaySeconds * 1e9);
                while (System.nanoTime() < end) {
                    LockSupport.parkNanos(end - System.nanoTime());
                }
                return found;
            }
        };
    }
}
