package dev.sparrow.runtime.internal.train;

import dev.sparrow.config.internal.Settings;
import dev.sparrow.model.internal.saved.Generations;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.runtime.internal.assignment.Assignment;
import dev.sparrow.runtime.internal.assignment.AssignmentFile;
import dev.sparrow.runtime.internal.assignment.RunInput;
import dev.sparrow.runtime.internal.cluster.ElasticCluster;
import dev.sparrow.runtime.internal.control.GroupMember;
import dev.sparrow.runtime.internal.control.LocalMember;
import dev.sparrow.runtime.internal.meter.Meters;
import dev.sparrow.runtime.internal.shard.StoreFolders;
import java.util.Optional;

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
        if (cluster.isPresent()) {
            var _ = StoreFolders.forTraining(settings.store(), folder.path());
        }
        return new Supervisor(first, rows, folder, run.listener(), run.stopWanted(), progress, cluster.isPresent());
    }

    /** Gives the workers one assignment after another, until the run has an outcome. */
    Supervisor.Outcome lead(Supervisor supervisor, RunInput input, Runnable afterEach) {
        while (supervisor.outcome().isEmpty()) {
            Assignment next = supervisor.next();
            cluster.ifPresentOrElse(
                    nodes -> nodes.run(supervisor, generation -> AssignmentFile.write(next, generation)),
                    () -> TrainingWorker.work(
                            next,
                            input,
                            localMember(supervisor, settings, folder),
                            run.instruments(),
                            meters,
                            Optional.empty()));
            afterEach.run();
        }
        return supervisor.outcome().orElseThrow();
    }

    static GroupMember localMember(Supervisor supervisor, Settings settings, ModelFolder folder) {
        // A killed run on a cluster may have left its generation.
        new Generations(folder).close();
        return new LocalMember(
                supervisor, Optional.of(folder), StoreFolders.forTraining(settings.store(), folder.path()));
    }
}
