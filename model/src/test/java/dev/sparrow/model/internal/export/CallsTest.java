package dev.sparrow.model.internal.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class CallsTest {
    @Test
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void whileCloseWaitsForACallOthersAreRefusedWithoutBlocking() throws InterruptedException {
        var calls = new Calls("scorer");
        var begun = new CompletableFuture<Boolean>();
        var mayEnd = new CompletableFuture<Boolean>();
        var frees = new AtomicInteger();
        Thread caller = Thread.ofVirtual().start(() -> calls.run(() -> begun.complete(true) && mayEnd.join()));
        begun.join();
        Thread closer = Thread.ofVirtual().start(() -> calls.close(frees::incrementAndGet));

        Throwable refusal;
        do {
            refusal = catchThrowable(() -> calls.run(() -> true));
        } while (refusal == null);

        assertThat(refusal).hasMessage("The scorer is closed.");
        assertThat(frees).hasValue(0);
        mayEnd.complete(true);
        caller.join();
        closer.join();
        calls.close(frees::incrementAndGet);
        assertThat(frees).hasValue(1);
    }
}
