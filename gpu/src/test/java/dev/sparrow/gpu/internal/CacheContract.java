package dev.sparrow.gpu.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The L1 caches. Every kind of device has to pick the very same lines, and list the same traffic in the same order. */
interface CacheContract extends Contract {
    /** With few rows a step, the exact caches double once at a time. With many, they double several times, and sets overflow. */
    @ParameterizedTest
    @CsvSource({"1, 12, 40", "2, 150, 14", "3, 700, 8"})
    default void theLinesAndTheTrafficAreEqual(long seed, int mostRows, int steps) {
        Function<Rig, List<String>> running = rig -> new CacheTrial(rig, new Random(seed), mostRows).run(steps);

        List<String> expected = onReference(running);

        assertThat(onDevice(running)).isEqualTo(expected);
        for (String kind : List.of("wanted", "evicted", "carried", "residents", "dirty", "owed", "missing")) {
            assertThat(expected).as(kind).anyMatch(line -> line.startsWith(kind));
        }
    }
}
