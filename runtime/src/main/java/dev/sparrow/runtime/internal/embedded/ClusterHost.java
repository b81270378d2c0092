package dev.sparrow.runtime.internal.embedded;

import dev.sparrow.actors.internal.cluster.ClusterNode;
import dev.sparrow.actors.internal.cluster.GenerationWatch;
import dev.sparrow.actors.internal.cluster.MemberSetup;
import dev.sparrow.actors.internal.cluster.NodeTask;
import dev.sparrow.actors.internal.protocol.Verdict;
import dev.sparrow.actors.internal.security.Credentials;
import dev.sparrow.actors.internal.transport.EncryptedSockets;
import dev.sparrow.actors.internal.transport.LinkLostException;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ClusterSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.runtime.internal.cluster.ClusterControl;
import dev.sparrow.runtime.internal.cluster.NodeMember;
import dev.sparrow.runtime.internal.cluster.Nodes;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.protocol.EmbeddedReport;
import dev.sparrow.runtime.internal.protocol.RoundTypes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** A runtime that is a node of a cluster, for one generation. The first seed's process is the client as well. */
final class ClusterHost implements HostGroup {
    private final Settings settings;
    private final CompletableFuture<Boolean> shutdown = new CompletableFuture<>();
    private final CompletableFuture<NodeTask> seated = new CompletableFuture<>();
    private final CompletableFuture<String> lost = new CompletableFuture<>();
    private final List<Thread> threads = new ArrayList<>();
    private final GroupMember member;

    ClusterHost(Nodes hosts, Path folder, ModelSpec tables, Settings settings) {
        this.settings = settings;
        // A runtime that has failed must not take a seat in the cluster that follows it.
        var _ = lost.thenRun(() -> shutdown.complete(false));
        ClusterSettings cluster = settings.cluster();
        var credentials = Credentials.of(cluster, System.getenv());
        start(
                "sparrow-host",
                () -> new ClusterNode(
                                new MemberSetup(cluster, hosts.seeds(), credentials, RoundTypes.ALL),
                                this::hold,
                                _ -> {})
                        .serve(shutdown));
        if (hosts.seeds().startWith(cluster)) {
            start("sparrow-leader", () -> lead(hosts, credentials, folder, tables));
        }
        try {
            NodeTask task = Threads.await(seated.orTimeout(
                            cluster.joinTimeout().multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(failure -> {
                        throw failure instanceof TimeoutException
                                ? new BadInputException(
                                        "Not all " + hosts.count()
                                                + " hosts have opened their runtime. One of them has to be the first seed. To wait longer, set cluster.join-timeout.")
                                : Threads.unchecked(failure);
                    }));
            member = new NodeMember(task, settings, EncryptedSockets::new, this::awaitVerdict);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @Override
    public GroupMember member() {
        return member;
    }

    @Override
    public <T> T withTimeout(Supplier<T> call) {
        Duration limit = settings.cluster().callTimeout();
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS);
        var _ = late.thenAccept(over -> {
            if (over) {
                lost.complete("A call has waited " + limit.toSeconds()
                        + " s (cluster.call-timeout) for the other hosts, which may have made a different one");
            }
        });
        try {
            return call.get();
        } finally {
            late.complete(false);
        }
    }

    @Override
    public CompletableFuture<String> lost() {
        return lost;
    }

    @Override
    public void leave(Runnable endSteps) {
        long patience = settings.cluster().failureTimeout().toMillis();
        var _ = lost.completeOnTimeout("This host has closed its runtime", patience, TimeUnit.MILLISECONDS);
        try {
            endSteps.run();
            CompletableFuture.anyOf(member.report(new EmbeddedReport.Idle()), lost)
                    .join();
        } catch (RuntimeException _) {
            // The others have gone first.
        }
    }

    @Override
    public void close() {
        shutdown.complete(false);
        threads.forEach(Threads::joinFully);
    }

    private Verdict awaitVerdict(CompletableFuture<Verdict> verdict) {
        Threads.await(CompletableFuture.anyOf(verdict.exceptionallyCompose(_ -> new CompletableFuture<>()), lost));
        if (verdict.state() != Future.State.SUCCESS) {
            throw new LinkLostException(lost.resultNow());
        }
        return verdict.resultNow();
    }

    /** Answers the rounds of all hosts, until this one closes or any is lost. */
    private void lead(Nodes hosts, Credentials credentials, Path path, ModelSpec tables) {
        ClusterSettings cluster = settings.cluster();
        try (var folder = ModelFolder.claim(path);
                var coordinator = new CheckpointCoordinator(Optional.of(folder), tables, settings);
                var control = new ClusterControl(hosts, cluster.atAnyPort(), credentials, folder, shutdown::isDone)) {
            long deadline = System.nanoTime() + cluster.joinTimeout().toNanos();
            var watch = new GenerationWatch() {
                @Override
                public boolean waiting(int free) {
                    if (System.nanoTime() > deadline) {
                        throw new BadInputException("Only " + free + " of " + hosts.count()
                                + " hosts have opened their runtime. To wait longer, set cluster.join-timeout.");
                    }
                    return false;
                }

                @Override
                public boolean isOver() {
                    return shutdown.isDone();
                }
            };
            control.run(control.generations().claim(), coordinator, List.of(), watch);
        }
    }

    /** The caller's thread does the task's work, so this one only keeps it open. */
    private void hold(NodeTask given) {
        if (seated.complete(given)) {
            given.stopped().join();
            lost.complete("A host of the cluster was lost");
        }
    }

    private void start(String name, Runnable part) {
        threads.add(Thread.ofPlatform()
                .daemon()
                .name(name)
                .uncaughtExceptionHandler((_, failure) -> {
                    seated.completeExceptionally(failure);
                    lost.complete(String.valueOf(failure.getMessage()).replaceFirst("\\.$", ""));
                })
                .start(part));
    }
}
