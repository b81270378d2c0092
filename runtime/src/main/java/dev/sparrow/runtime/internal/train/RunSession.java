package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.model.internal.saved.Generations;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.AssignmentFile;
import dev.sparrow.runtime.internal.assignment.RunInput;
import dev.sparrow.runtime.internal.cluster.ElasticCluster;
import dev.sparrow.runtime.internal.cluster.RestartableLeader;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.control.LocalMember;
import dev.sparrow.runtime.internal.control.RunLeader;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.shard.StoreFolders;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a run holds while it lasts, whatever it learns from.
 *
 * @param cluster empty if it trains on this process's own devices
 */
record RunSession(
        TrainingRun run,
        Settings settings,
        ModelFolder folder,
        Optional<ElasticCluster> cluster,
        Meters meters,
        Meters.Run progress,
        long startNanos) {
    /** {@code rows} counts the held-out ones too. */
    Supervisor supervisor(Assignment first, long rows) {
        prepareStore();
        return new Supervisor(first, rows, folder, run.listener(), run.stopWanted(), progress, cluster.isPresent());
    }

    /** Clears what a killed run has left of its row store, which on a cluster no member of this process would. */
    void prepareStore() {
        if (cluster.isPresent()) {
            var _ = StoreFolders.forTraining(settings.store(), folder.path());
        }
    }

    /** Has the nodes work on the assignment, or else does it in this process. */
    void assign(RestartableLeader leader, Assignment next, Consumer<GroupMember> work) {
        cluster.ifPresentOrElse(
                nodes -> nodes.run(leader, generation -> AssignmentFile.write(next, generation)),
                () -> work.accept(localMember(leader, settings, folder)));
    }

    /** Gives the workers one assignment after another, until the run has an outcome. */
    Supervisor.Outcome lead(Supervisor supervisor, RunInput input, Runnable afterEach) {
        while (supervisor.outcome().isEmpty()) {
            Assignment next = supervisor.next();
            assign(
                    supervisor,
                    next,
                    member -> TrainingWorker.work(next, input, member, run.instruments(), meters, Optional.empty()));
            afterEach.run();
        }
        return supervisor.outcome().orElseThrow();
    }

    static GroupMember localMember(RunLeader leader, Settings settings, ModelFolder folder) {
        // A killed run on a cluster may have left its generation.
        new Generations(folder).close();
        return new LocalMember(leader, Optional.of(folder), StoreFolders.forTraining(settings.store(), folder.path()));
    }
}
