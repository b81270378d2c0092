package dev.sparrow.it;

import dev.sparrow.runtime.EmbeddingRuntime;
import dev.sparrow.runtime.testing.Shop;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A part of {@code gpu/check}: an {@link EmbeddingRuntime} on GPU 0 has the CPU's vectors, and the same bits in memory and on SSD. */
final class EmbeddedOnGpu {
    private static final int STEPS = 12;
    private static final double TOLERANCE = 1e-4;

    private EmbeddedOnGpu() {}

    /** The argument is an empty folder. */
    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[0]);
        float[][] expected = vectors(folder.resolve("cpu"));
        float[][] inMemory = vectors(folder.resolve("memory"), "device.kind=cuda");
        float[][] onSsd = vectors(
                folder.resolve("ssd"), "device.kind=cuda", "tables.default.storage=ssd", "tables.default.cache-rows=8");
        double difference = 0;
        for (int step = 0; step < STEPS; step++) {
            for (int cell = 0; cell < expected[step].length; cell++) {
                difference = Math.max(difference, Math.abs(inMemory[step][cell] - expected[step][cell]));
            }
        }
        boolean sameBits = Arrays.deepEquals(inMemory, onSsd);
        System.out.println("The vectors are within " + difference + " of the CPU's, and on SSD they have "
                + (sameBits ? "the same" : "other") + " bits.");
        System.exit(difference < TOLERANCE && sameBits ? 0 : 1);
    }

    /** Half of the steps run on what a checkpoint has kept of the others. */
    private static float[][] vectors(Path folder, String... settings) {
        List<float[]> seen = new ArrayList<>();
        for (int from = 0; from < STEPS; from += STEPS / 2) {
            try (EmbeddingRuntime runtime =
                    Shop.builder(settings).folder(folder).open()) {
                var _ = runtime.restore();
                seen.addAll(Shop.train(runtime, from, from + STEPS / 2, Shop::batch));
                runtime.checkpoint();
            }
        }
        return seen.toArray(float[][]::new);
    }
}
