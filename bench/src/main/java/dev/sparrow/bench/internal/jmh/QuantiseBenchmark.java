package dev.sparrow.bench.internal.jmh;

import dev.sparrow.bench.internal.Quantising;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Packs and unpacks 200,000 rows of dim 128. */
@SuppressWarnings("NullAway.Init")
public class QuantiseBenchmark extends OnBed {
    private static final int ROWS = 200_000;

    @Param({"8", "4", "2"})
    public int bits;

    private Quantising rows;

    @Setup
    public void describe() {
        rows = Quantising.allocate(bed, ROWS, 128, bits);
        pack();
    }

    @Benchmark
    public void pack() {
        bed.run(rows.pack());
    }

    @Benchmark
    public void unpack() {
        bed.run(rows.unpack());
    }
}
