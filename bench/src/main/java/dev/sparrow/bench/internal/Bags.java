package dev.sparrow.bench.internal;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Schedule;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.table.RowResolver;
import dev.sparrow.embedding.internal.table.StepRows;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** One large table, and batches of long bags that go through it by the operations of a training step. */
public final class Bags {
    /** Of whole steps from raw ids. */
    record Seconds(double training, double scoring) {}

    private static final int ROWS = 4_000_000;
    private static final int DIM = 128;
    private static final int BAGS = 16_384;
    private static final int BAG_IDS = 20;
    private static final int IDS = BAGS * BAG_IDS;
    private static final double SKEW = 1.05;
    private static final int BATCHES = 16;
    private static final int WARM_UP_STEPS = 5 * BATCHES;
    private static final int TIMED_STEPS = 6 * BATCHES;

    /** A prime, so that multiplying by it sends each rank to a row of its own, far from its neighbours'. */
    private static final long SCATTER = 2_654_435_761L;

    private final Bed bed;
    private final RowResolver tables;
    private final Matrix pooled;
    private final List<InputLists> batches = new ArrayList<>();
    private long step;

    public Bags(Bed bed, Precision precision) {
        this.bed = bed;
        var table = new TableSpec("bags", ROWS, DIM, IdMapping.IDENTITY, Optimizer.ROWWISE_ADAGRAD, 0.05f, 0.05f)
                .withPrecision(precision);
        var layout = new ShardLayout(
                List.of(TableSlice.whole(table, 0)), List.of(table), List.of(new Feature(0, Pooling.SUM)));
        tables = RowResolver.alone(bed.device(), layout, BatchFormat.ofIds(1, BAGS, IDS), bed.randomMatrix(BAGS, DIM));
        pooled = bed.matrix(BAGS, DIM);
        var random = new SplittableRandom(1);
        for (int batch = 0; batch < BATCHES; batch++) {
            batches.add(drawBatch(random));
        }
        // Until a row has been updated, each prefetch makes it anew.
        for (int batch = 0; batch < BATCHES; batch++) {
            prefetch();
            update();
        }
    }

    /** The median seconds of each kind of step. The ids go to a file, from which the peer takes them. */
    static Seconds measure(Path ids, Precision precision) throws IOException {
        try (var bed = new Bed()) {
            var bags = new Bags(bed, precision);
            bags.writeIds(ids);
            return new Seconds(bags.secondsOf(true), bags.secondsOf(false));
        }
    }

    /** Starts a step on the next batch: combines and deduplicates its ids, and finds their rows. */
    public void prefetch() {
        step++;
        bed.run(tables.prefetch(step, step, batches.get((int) (step % BATCHES)), BAGS));
    }

    public void lookup() {
        bed.run(tables.rowsOf(step).lookup(BAGS, 0, pooled, true));
    }

    public void update() {
        bed.run(tables.rowsOf(step).update(Rates.ofUpdate(step, Schedule.CONSTANT)));
    }

    /** As in a run, the next step's prefetch overlaps this one's lookup. */
    private double secondsOf(boolean learns) {
        prefetch();
        Runnable turn = () -> {
            StepRows rows = tables.rowsOf(step++);
            bed.run(
                    tables.prefetch(step, learns ? step : 0, batches.get((int) (step % BATCHES)), BAGS),
                    List.of(rows.lookup(BAGS, 0, pooled, true)),
                    learns ? rows.update(Rates.ofUpdate(step, Schedule.CONSTANT)) : List.of());
        };
        return Timing.secondsInTurn(List.of(turn), WARM_UP_STEPS, TIMED_STEPS)[0];
    }

    private InputLists drawBatch(SplittableRandom random) {
        var lists = new InputLists(bed.allocate(InputLists.maxBytes(1, BAGS, IDS)));
        InputLists.Entry list =
                lists.build(1).add(new InputLists.Form(BAGS, IDS, Long.BYTES, InputLists.Bounds.OFFSETS, false));
        for (int bag = 0; bag < BAGS; bag++) {
            Memory.setInt(list.bounds().address(), bag, bag * BAG_IDS);
        }
        double lastPower = Math.pow(ROWS + 1, 1 - SKEW);
        for (int id = 0; id < IDS; id++) {
            long rank = (long) Math.pow(random.nextDouble(lastPower, 1), 1 / (1 - SKEW));
            Memory.setLong(list.ids().address(), id, rank * SCATTER % ROWS);
        }
        return lists;
    }

    private void writeIds(Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            for (InputLists batch : batches) {
                out.write(batch.entry(0).ids().onHost().toArray(ValueLayout.JAVA_BYTE));
            }
        }
    }
}
