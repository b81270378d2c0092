package dev.sparrow.bench.internal.jmh;

import dev.sparrow.bench.internal.Bags;
import dev.sparrow.config.internal.Precision;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;

/** The stages of a step of {@link Bags}. Each call has a new batch, so that its rows come from memory as they do in training. */
public class TableBenchmark extends OnBed {
    private final Bags bags = new Bags(bed, Precision.FLOAT32);

    @Setup(Level.Invocation)
    public void nextBatch() {
        bags.prefetch();
    }

    @Benchmark
    public void prefetch() {
        bags.prefetch();
    }

    @Benchmark
    public void lookup() {
        bags.lookup();
    }

    @Benchmark
    public void update() {
        bags.update();
    }
}
