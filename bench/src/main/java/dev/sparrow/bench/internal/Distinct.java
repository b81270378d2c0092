package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.Overrides;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.runtime.TrainingListener;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.internal.assignment.RunFiles;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.train.TrainingRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** Trains on tables that grow far beyond memory. It times each tenth of the run, and counts the rows that the store reads and writes. */
final class Distinct implements TrainingListener {
    /** {@code result} is what {@code train --json} prints. */
    record Result(List<Double> secondsByTenth, long storeWrites, String result) {}

    private final List<Double> seconds = new ArrayList<>();
    private final LongAdder writes = new LongAdder();
    private long writesInTraining;
    private long tenthStart;

    /** The model goes beside the settings. */
    static Result measure(Path log, Path settings) {
        var run = new Distinct();
        TrainingResult result = new TrainingRun(
                        Overrides.NONE.withFile(settings),
                        RunFiles.of(log),
                        Optional.empty(),
                        false,
                        Optional.empty(),
                        run,
                        () -> false,
                        new Instruments(device -> device, store -> Proxies.ofStripes(store, run::counted)))
                .run(settings.resolveSibling("model"));
        return new Result(run.seconds, run.writesInTraining, result.toJson());
    }

    @Override
    public void progress(long examplesDone, long examplesInAll, double loss) {
        long now = System.nanoTime();
        tenthStart = tenthStart == 0 ? now : tenthStart;
        if (10 * examplesDone >= (seconds.size() + 1) * examplesInAll) {
            seconds.add((double) (now - tenthStart) / 1e9);
            tenthStart = now;
            writesInTraining = writes.sum();
        }
    }

    private RowStore.Stripe counted(RowStore.Stripe stripe) {
        return new RowStore.Stripe() {
            private int written;

            @Override
            public void read(int table, long row, long address, long found) {
                stripe.read(table, row, address, found);
            }

            @Override
            public void write(int table, long row, long address, int period) {
                written++;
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
                writes.add(written);
                written = 0;
                return stripe.endBatch();
            }
        };
    }
}
