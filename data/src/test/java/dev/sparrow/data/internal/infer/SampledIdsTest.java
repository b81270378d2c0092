package dev.sparrow.data.internal.infer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sparrow.config.internal.IdFrequencies;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampledIdsTest {
    private static final int DRAWS = 400_000;
    private static final int SAMPLE = 16_000;

    @ParameterizedTest
    @CsvSource({"30, 0", "20000, 0", "1000000, 0", "1000000, 0.7", "1000000, 1.05", "1000000, 1.5"})
    void aSampleTellsTheDistinctIdsOfFewerAndOfFarMoreDraws(int ids, double skew) {
        var random = new SplittableRandom(1);
        double top = Math.pow(ids + 1, 1 - skew);
        long[] draws = LongStream.generate(() -> (long) Math.pow(1 + random.nextDouble() * (top - 1), 1 / (1 - skew)))
                .limit(DRAWS)
                .toArray();

        assertFollows(draws);
    }

    @Test
    void idsThatFollowNoPowerLawAreFollowedToo() {
        var random = new SplittableRandom(1);
        long[] draws = LongStream.generate(() -> random.nextInt(5) == 0 ? random.nextLong() : random.nextInt(300))
                .limit(DRAWS)
                .toArray();

        IdFrequencies frequencies = assertFollows(draws);
        assertThat(frequencies.repeatChance()).isCloseTo(0.8 * 0.8 / 300, withinPercentage(5));
        assertThat(frequencies.drawsFor(frequencies.distinctIn(5000))).isCloseTo(5000, withinPercentage(0.1));
    }

    @Test
    void aColumnOfOneIdOrOfNoneHasOneRow() {
        assertThat(SampledIds.frequencies(new long[50], 50, 1).distinctIn(512)).isEqualTo(1);
        assertThat(SampledIds.frequencies(new long[0], 0, 0).distinctIn(512)).isEqualTo(1);
    }

    private static IdFrequencies assertFollows(long[] draws) {
        IdFrequencies frequencies = SampledIds.frequencies(
                Arrays.copyOfRange(draws, DRAWS - SAMPLE, DRAWS), DRAWS, distinctIn(draws, DRAWS));
        for (int count : new int[] {500, 5000, 50_000, 150_000, DRAWS}) {
            assertThat(frequencies.distinctIn(count))
                    .as("%d draws", count)
                    .isCloseTo(distinctIn(draws, count), withinPercentage(15));
        }
        return frequencies;
    }

    private static int distinctIn(long[] draws, int count) {
        return (int) Arrays.stream(draws, 0, count).distinct().count();
    }
}
