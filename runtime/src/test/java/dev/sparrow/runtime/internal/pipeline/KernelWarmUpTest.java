package dev.sparrow.runtime.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A run never looks at how its warm-up ended, so a broken one would only make it slower. */
class KernelWarmUpTest {
    @Test
    void theToyModelTrainsWithoutAFailure() throws InterruptedException {
        var failure = new CompletableFuture<Throwable>();
        KernelWarmUp.run(3).whenDone(failure::complete);
        assertThat(failure).isCompletedWithValue(null);
    }
}
