package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.testing.ClusterRuns;
import dev.sparrow.runtime.testing.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes of two devices each. They have different addresses on loopback, and so count as two hosts. */
class TwoHostsTest {
    private static final String[] WITHIN_HOSTS = {
        "devices=4",
        "tables.C1.sharding=table-row-wise",
        "tables.C2={ sharding = table-row-wise, ids = exact }",
        "tables.C3.sharding=table-column-wise",
        "tables.default.sharding=table-wise"
    };

    @TempDir
    Path folder;

    @Test
    void tablesThatAreSplitWithinAHostTrainAndResumeAsIfPinnedToItsDevices() throws Exception {
        Path log = Sparrow.generate(folder, ClusterRuns.ROWS);
        Path out = folder.resolve("model");
        TrainingResult onHosts;
        try (var fleet = new Fleet(1)) {
            fleet.start("--seed-nodes", fleet.seeds(), "--host", "127.0.0.2").await(Fleet.JOINED);
            var stop = new AtomicBoolean();
            Trainer stopped = ClusterRuns.trainer(log, WITHIN_HOSTS)
                    .listener(new ClusterRuns.Meddler(() -> stop.set(true)))
                    .stopWhen(stop::get);
            assertThatThrownBy(() -> fleet.on(stopped, 2).train(out)).isInstanceOf(CancellationException.class);
            onHosts =
                    fleet.on(ClusterRuns.trainer(log, WITHIN_HOSTS), 2).resume().train(out);
        }

        JsonObject json = ClusterRuns.json(onHosts);
        assertThat(json.getLong("counters.udp_bytes_sent")).isPositive();
        Trainer pinned = ClusterRuns.trainer(log, WITHIN_HOSTS);
        for (JsonObject table : json.getObjects("plan.tables")) {
            List<Integer> devices = table.getObjects("shards").stream()
                    .map(shard -> shard.getInt("device"))
                    .toList();
            if (table.getString("name").startsWith("C")) {
                assertThat(devices).isIn(List.of(0, 1), List.of(2, 3));
            }
            pinned.set("tables." + table.getString("name") + ".devices", devices.toString());
        }
        ClusterRuns.assertSame(onHosts, pinned.train(folder.resolve("alone")));
    }
}
