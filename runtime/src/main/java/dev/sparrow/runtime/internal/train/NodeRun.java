package dev.sparrow.runtime.internal.train;

import com.typesafe.config.Config;
import dev.sparrow.actors.internal.cluster.ClusterNode;
import dev.sparrow.actors.internal.cluster.FaultException;
import dev.sparrow.actors.internal.cluster.MemberSetup;
import dev.sparrow.actors.internal.cluster.NodeTask;
import dev.sparrow.actors.internal.cluster.Seeds;
import dev.sparrow.actors.internal.protocol.Fault;
import dev.sparrow.actors.internal.security.Credentials;
import dev.sparrow.actors.internal.transport.EncryptedSockets;
import dev.sparrow.actors.internal.transport.UdpSockets;
import dev.sparrow.config.internal.NodeSettings;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.GenerationFolder;
import dev.sparrow.model.internal.saved.Generations;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.AssignmentFile;
import dev.sparrow.runtime.internal.assignment.RunDatasets;
import dev.sparrow.runtime.internal.assignment.RunEvents;
import dev.sparrow.runtime.internal.assignment.RunInput;
import dev.sparrow.runtime.internal.cluster.NodeMember;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.process.JvmOptions;
import dev.sparrow.runtime.internal.protocol.RoundTypes;
import dev.sparrow.runtime.internal.shard.Instruments;
import dev.sparrow.runtime.internal.stream.StreamWorker;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A node at work: it serves one run after another, until it is shut down. */
public record NodeRun(Overrides overrides, Seeds seeds, Consumer<String> note, Supplier<UdpSockets> sockets) {
    public NodeRun(Overrides overrides, Seeds seeds, Consumer<String> note) {
        this(overrides, seeds, note, EncryptedSockets::new);
    }

    /** If {@code shutdown} ends with true, the node tells the others that it leaves. */
    public void serve(CompletableFuture<Boolean> shutdown) {
        JvmOptions.require();
        Settings own = overrides.settings();
        var setup =
                new MemberSetup(own.cluster(), seeds, Credentials.of(own.cluster(), System.getenv()), RoundTypes.ALL);
        try (var meters = new Meters(own.metrics(), note)) {
            new ClusterNode(setup, task -> work(task, meters), note).serve(shutdown);
        }
    }

    private void work(NodeTask task, Meters meters) {
        var folder = new GenerationFolder(task.folder());
        Assignment assignment = AssignmentFile.read(folder, run -> settle(run, task.seat()));
        Settings own = assignment.settings();
        note.accept("This node has rank " + task.seat().rank() + " in "
                + Wording.printable(folder.path().toString()) + ".");
        var member = new NodeMember(task, own, sockets, Threads::await);
        if (assignment.progress().stream().isPresent()) {
            StreamWorker.work(assignment, member, Instruments.NONE, meters);
            return;
        }
        try (RunInput input = assignment.model().retrieval().isPresent()
                ? new RunEvents(Generations.modelFolderOf(folder), assignment.progress())
                : RunDatasets.attach(Generations.inputBeside(folder), own)) {
            TrainingWorker.work(assignment, input, member, Instruments.NONE, meters, Optional.empty());
        }
    }

    private Settings settle(Config run, NodeSettings.Seat seat) {
        List<String> conflicts = NodeSettings.conflicts(overrides, run);
        if (!conflicts.isEmpty()) {
            throw new FaultException(
                    Fault.Kind.REFUSED,
                    "The run refuses the node, because " + String.join("; ", conflicts)
                            + ". Leave such settings to the run.");
        }
        return NodeSettings.of(overrides, run, seat);
    }
}
