package dev.sparrow.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Runs to hold against PyTorch's. The fixtures come from {@code cli/src/test/python/make_parity_fixtures.py}. */
public final class Parity {
    public static final Path FIXTURES = Sparrow.RESOURCES.resolve("parity");
    public static final Path DCN_FIRST = FIXTURES.resolve("dcn-first.safetensors");
    public static final double TOLERANCE = 1e-4;

    private Parity() {}

    /** The log has lists, a shared table, mean pooling, empty bags and a short last batch. */
    public static Sparrow.Outcome train(String name, Path first, Path model, String... settings) {
        return Sparrow.run(
                "train",
                FIXTURES.resolve("log.csv"),
                "--config",
                FIXTURES.resolve(name + ".conf"),
                "--init",
                first,
                "--out",
                model,
                "--json",
                Sparrow.set(settings));
    }

    /** Each tensor has to be PyTorch's, and to have moved from its first values by so many tolerances, or the match would show little. */
    public static void assertMatches(
            Map<String, float[]> actual,
            Map<String, float[]> expected,
            Map<String, float[]> first,
            ToIntFunction<String> leastMove) {
        assertThat(actual.keySet()).isEqualTo(expected.keySet());
        expected.forEach((tensor, values) -> {
            assertThat(Tensors.largestDifference(actual.get(tensor), values))
                    .as(tensor)
                    .isLessThan(TOLERANCE);
            assertThat(Tensors.largestDifference(first.get(tensor), values))
                    .as("how far %s moved", tensor)
                    .isGreaterThan(leastMove.applyAsInt(tensor) * TOLERANCE);
        });
    }
}
