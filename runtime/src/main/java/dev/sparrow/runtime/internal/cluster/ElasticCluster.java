package dev.sparrow.runtime.internal.cluster;

import dev.sparrow.actors.internal.cluster.FaultException;
import dev.sparrow.actors.internal.cluster.GenerationWatch;
import dev.sparrow.actors.internal.protocol.Fault;
import dev.sparrow.actors.internal.protocol.NodeId;
import dev.sparrow.actors.internal.protocol.Report;
import dev.sparrow.actors.internal.security.ClusterSecret;
import dev.sparrow.actors.internal.security.Credentials;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.ClusterSettings;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.saved.GenerationFolder;
import dev.sparrow.model.internal.saved.Generations;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.protocol.GroupReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The nodes of a run that outlives the loss of any of them, and takes in new ones at a checkpoint. Either only ends the
 * generation, and the caller starts another. For one thread.
 */
public final class ElasticCluster implements AutoCloseable {
    private static final int MOST_LOSSES_WITHOUT_PROGRESS = 10;

    private final Nodes nodes;
    private final ClusterSettings settings;

    private final Consumer<String> note;
    private final Meters.Run meters;
    private final ClusterControl control;
    private final Optional<LocalNodes> launched;

    private Runnable stopIfWanted = () -> {};

    private List<NodeId> seated = List.of();

    /** Those that trained before the run took new nodes in, until a step has ended on them all. */
    private Optional<List<NodeId>> grownFrom = Optional.empty();

    private final List<NodeId> excluded = new ArrayList<>();
    private int recoveries;
    private int lossesInARow;
    private long lastSavedStep = -1;

    /** {@code nodeMain} is the main class of the nodes that it starts, if no seeds are given. */
    public ElasticCluster(
            Nodes nodes,
            Class<?> nodeMain,
            Settings given,
            ModelFolder folder,
            Consumer<String> note,
            Meters.Run meters) {
        this.nodes = nodes;

        this.note = note;
        this.meters = meters;
        settings = given.cluster();

        // Nodes that this process starts get a secret from it, so such a run needs no home folder.
        boolean launches = nodes.seeds().names().isEmpty();
        var ownSecret = ClusterSecret.random();
        Credentials credentials = launches && settings.tls().isEmpty()
                ? Credentials.of(ownSecret)
                : Credentials.of(settings, System.getenv());
        control = new ClusterControl(nodes, settings, credentials, folder, () -> {
            stopIfWanted.run();
            return false;
        });
        launched = launches
                ? Optional.of(new LocalNodes(nodeMain, nodes.count(), control.address(), given, ownSecret, note))
                : Optional.empty();
        launched.ifPresent(LocalNodes::start);
    }

    /** An empty folder for what the nodes of all generations need to read the input. */
    public Path newInputFolder() {
        return control.generations().newInput();
    }

    /** Runs one generation, until the leader halts it or it has to start again. {@code assign} leaves the nodes' work in its folder. */
    public void run(RestartableLeader leader, Consumer<GenerationFolder> assign) {
        stopIfWanted = leader::stopIfWanted;
        Generations.Claim generation = control.generations().claim();
        assign.accept(generation.folder());
        try {
            control.run(generation, leader, List.copyOf(excluded), new Watch(generation.number(), leader));
        } catch (Growth _) {
            grownFrom = Optional.of(seated);
            note.accept("New nodes have come, so the run goes on with them from the checkpoint of step "
                    + Wording.count(leader.savedStep()) + ".");
        } catch (FaultException e) {
            recover(e, leader.savedStep());
        }
    }

    /** How many the last generation had. */
    public int nodes() {
        return seated.size();
    }

    public int recoveries() {
        return recoveries;
    }

    @Override
    public void close() {
        try (control) {
            launched.ifPresentOrElse(LocalNodes::stop, control::withdraw);
        }
    }

    private void recover(FaultException fault, long savedStep) {
        String message = String.valueOf(fault.getMessage());
        List<NodeId> newcomers = grownFrom
                .map(old -> seated.stream().filter(node -> !old.contains(node)).toList())
                .orElse(List.of());
        // The run was doing well without them. They may lack the shared storage, memory or an open port.
        if (!newcomers.isEmpty() && fault.kind() != Fault.Kind.LOST) {
            excluded.addAll(newcomers);
            note.accept(message + " The run goes on without " + addressesOf(newcomers) + ".");
            return;
        }
        grownFrom = Optional.empty();
        if (fault.kind() == Fault.Kind.CRASH) {
            throw new IllegalStateException(message);
        }
        // A replacement that does not suit has left, and must not cost a run that is well under way.
        if (fault.kind() == Fault.Kind.BAD_INPUT || (fault.kind() == Fault.Kind.REFUSED && recoveries == 0)) {
            throw new BadInputException(message);
        }
        lossesInARow = savedStep == lastSavedStep ? lossesInARow + 1 : 1;
        lastSavedStep = savedStep;
        if (lossesInARow > MOST_LOSSES_WITHOUT_PROGRESS) {
            throw givenUp(message + " That is " + lossesInARow
                    + " times with no new checkpoint. If the nodes are only slow, raise cluster.failure-timeout.");
        }
        recoveries++;
        meters.recovered();
        note.accept(message + " The run goes back to step " + Wording.count(savedStep) + ".");
    }

    private static String addressesOf(List<NodeId> members) {
        return members.stream().limit(8).map(NodeId::address).collect(Collectors.joining(", "))
                + (members.size() > 8 ? " and more" : "");
    }

    private static CancellationException givenUp(String reason) {
        return new CancellationException(reason + " To go on, run the same command with --resume.");
    }

    /** Ends a generation at a checkpoint. The steps that ran while that was written are made again. */
    private static final class Growth extends RuntimeException {}

    /** Waits for the nodes of one generation, and ends it at a checkpoint if more have come. */
    private final class Watch implements GenerationWatch {
        private final int generation;
        private final RestartableLeader leader;
        private final long firstStep;
        private final long since = System.nanoTime();
        private boolean hasSpares;

        Watch(int generation, RestartableLeader leader) {
            this.generation = generation;
            this.leader = leader;
            firstStep = leader.step();
        }

        @Override
        public boolean waiting(int free) {
            leader.stopIfWanted();
            Duration waited = Duration.ofNanos(System.nanoTime() - since);
            if (seated.isEmpty()) {
                if (waited.compareTo(settings.joinTimeout()) > 0) {
                    throw new BadInputException("The run needs " + nodes.count() + " nodes, but has found " + free
                            + " within " + settings.joinTimeout().toSeconds()
                            + " s. Start more, or raise cluster.join-timeout.");
                }
                return false;
            }
            if (waited.compareTo(settings.replacementTimeout()
                            .plus(settings.joinTimeout().multipliedBy(2)))
                    > 0) {
                throw givenUp("No node is left.");
            }
            // A process that the launcher has started again is sure to come.
            boolean onItsWay = launched.filter(LocalNodes::isReplacing).isPresent()
                    && waited.compareTo(settings.joinTimeout()) < 0;
            return grownFrom.isPresent() || (!onItsWay && waited.compareTo(settings.replacementTimeout()) >= 0);
        }

        @Override
        public void begun(List<NodeId> members, String coordinator) {
            boolean areNew = !members.equals(seated);
            seated = members;
            int count = members.size();
            launched.ifPresent(LocalNodes::seated);
            meters.seated(generation, count);
            if (areNew) {
                note.accept("Generation " + generation + " runs on " + count
                        + (count < nodes.count() ? " of " + nodes.count() : "")
                        + (nodes.count() == 1 ? " node: " : " nodes: ")
                        + addressesOf(members)
                        + ". The coordinator is at " + coordinator + ".");
            }
        }

        @Override
        public void sparesFound(int free) {
            hasSpares = free > 0;
        }

        @Override
        public void idle() {
            launched.ifPresent(LocalNodes::replaceTheDead);
        }

        @Override
        public void decided(List<Report> reports) {
            if (leader.step() > firstStep) {
                grownFrom = Optional.empty();
            }
            if (hasSpares && reports.getFirst() instanceof GroupReport.Saved saved && !saved.finished()) {
                throw new Growth();
            }
        }

        @Override
        public boolean isOver() {
            return leader.hasHalted();
        }
    }
}
