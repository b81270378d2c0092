package dev.sparrow.runtime.internal;

import com.typesafe.config.ConfigFactory;
import dev.sparrow.actors.internal.cluster.Seeds;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** A node that a run on this machine has started. It lives until its input closes, so it never outlasts that run. */
public final class LaunchedNode {
    private static final Duration GRACE = Duration.ofSeconds(5);

    private LaunchedNode() {}

    /** The arguments are the word {@code node}, for those who list processes, the launcher's address, and the settings. */
    public static void main(String[] arguments) {
        // These reach the whole process group, and the launcher needs its nodes for a last checkpoint.
        List.of("INT", "TERM").forEach(name -> Signal.handle(new Signal(name), SignalHandler.SIG_IGN));
        var dismissed = new CompletableFuture<Boolean>();
        Thread.ofPlatform().daemon().name("sparrow-lifeline").start(() -> awaitLauncher(dismissed));
        try {
            new NodeRun(
                            Overrides.NONE.over(ConfigFactory.parseString(arguments[2])),
                            Seeds.parse(List.of(arguments[1])),
                            _ -> {})
                    .serve(dismissed);
        } catch (BadInputException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
        System.exit(0);
    }

    private static void awaitLauncher(CompletableFuture<Boolean> dismissed) {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException _) {
            // A broken pipe means the same as its end.
        }
        dismissed.complete(false);
        CompletableFuture.delayedExecutor(GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
    }
}
