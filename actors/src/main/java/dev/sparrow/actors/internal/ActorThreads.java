package dev.sparrow.actors.internal;

import akka.actor.typed.ActorSystem;
import akka.actor.typed.Behavior;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.sparrow.engine.internal.cpu.Threads;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts an actor system of Sparrow's own, and stops it so that none of its threads is left. */
final class ActorThreads {
    private static final Config SETTINGS = ConfigFactory.parseResources(ActorThreads.class, "akka.conf")
            .withFallback(ConfigFactory.defaultReferenceUnresolved(ActorThreads.class.getClassLoader()))
            .resolve();
    private static final AtomicInteger SYSTEMS = new AtomicInteger();

    private final String name = "sparrow-actors-" + SYSTEMS.incrementAndGet();

    private @Nullable ActorSystem<Void> system;

    /** {@code onEnd} hears of the system's end, whatever the reason. */
    void start(Behavior<Void> guardian, Consumer<Throwable> onEnd) {
        system = ActorSystem.create(guardian, name, SETTINGS);
        var _ = system.getWhenTerminated()
                .whenComplete((_, cause) -> onEnd.accept(new IllegalStateException("The actors have stopped.", cause)));
    }

    /** Akka reports its end while its pools still wind down. It names their threads after the system. */
    void stop() {
        if (system == null) {
            return;
        }
        system.terminate();
        system.getWhenTerminated().toCompletableFuture().handle((_, _) -> true).join();
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(name + "-"))
                .forEach(Threads::joinFully);
    }
}
