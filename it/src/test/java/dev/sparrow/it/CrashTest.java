package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.actors.testing.Leftovers;
import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.StockNetwork;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.runtime.testing.ShopEvents;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real processes, really killed. {@code -Dsparrow-test.kills=50} kills more of them. */
class CrashTest {
    private static final int KILLS = Integer.getInteger("sparrow-test.kills", 3);
    private static final int STEPS_BETWEEN_KILLS = 12;

    @TempDir
    Path folder;

    /** Each kill comes at a random one of the next changes to the folder, so most fall into a checkpoint or a merge. */
    @ParameterizedTest
    @ValueSource(strings = {"memory", "ssd"})
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void aRunThatIsKilledAgainAndAgainEndsAsOneThatNeverWas(String storage) throws Exception {
        Path model = Files.createDirectory(folder.resolve("model"));
        List<Object> train = command("train.checkpoint-every=2", "tables.default.storage=" + storage);
        var random = new Random(storage.length());
        int midSave = 0;
        for (int kill = 0; kill < KILLS; kill++) {
            try (var watcher = model.getFileSystem().newWatchService()) {
                model.register(watcher, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
                Process process = Sparrow.start(Sparrow.lightJvmOptions(), train, "--out", model, "--resume");
                try {
                    for (int changes = random.nextInt(1, 60); changes > 0 && process.isAlive(); ) {
                        WatchKey key = watcher.poll(1, TimeUnit.SECONDS);
                        if (key != null) {
                            changes -= key.pollEvents().size();
                            key.reset();
                        }
                    }
                    assertThat(process.isAlive()).as("the run is still going").isTrue();
                } finally {
                    process.destroyForcibly().waitFor();
                }
            }
            midSave +=
                    FileIo.list(model).stream().anyMatch(file -> file.toString().endsWith(".draft")) ? 1 : 0;
        }
        System.out.println(midSave + " of " + KILLS + " kills left a file half written");
        Sparrow.Outcome resumed =
                Sparrow.run(train, "--out", model, "--resume", Sparrow.set("train.checkpoint-every=0"));
        assertThat(resumed.err()).contains("Resuming after").doesNotContain("cannot be used");
        assertThat(resumed.digest())
                .isEqualTo(
                        Sparrow.run(command(), "--out", folder.resolve("whole")).digest());
        int segments = Manifest.read(new ModelFiles(model).finished()).rows().size();
        assertThat(FileIo.list(model)).hasSize(7 + segments);
    }

    @Test
    void aSignalEndsTheRunWithACheckpoint() throws Exception {
        Path model = folder.resolve("model");
        Process process = Sparrow.start(Sparrow.lightJvmOptions(), command("train.epochs=1000000"), "--out", model);
        try {
            var lines = process.errorReader().lines().iterator();
            while (!lines.next().contains("examples/s")) {
                assertThat(process.isAlive()).isTrue();
            }
            // Unlike the process's own destroy, this leaves its streams open.
            process.toHandle().destroy();
            Sparrow.Outcome stopped = Sparrow.finish(process);
            long step = Sparrow.run("inspect", model, "--json").json().getLong("step");
            assertThat(stopped.status()).isEqualTo(1);
            assertThat(stopped.err())
                    .contains("stopped after step " + step, "--resume")
                    .doesNotContain("\tat ");
            assertThat(Leftovers.sharedMemoryOf(process.pid())).isEmpty();
        } finally {
            process.destroyForcibly();
        }
    }

    @Test
    void anExportThatIsStoppedOrKilledLeavesNoDraftForLong() throws Exception {
        Path model = folder.resolve("model");
        Path exports = Files.createDirectory(folder.resolve("exports"));
        Sparrow.run(command("train.epochs=0", "tables.C2.rows=100000000"), "--out", model)
                .succeeded();
        List<Object> export = List.of("export", model, "--out", exports.resolve("weights"));
        for (boolean killed : List.of(false, true)) {
            try (var watcher = exports.getFileSystem().newWatchService()) {
                exports.register(watcher, StandardWatchEventKinds.ENTRY_MODIFY);
                Process process = Sparrow.start(Sparrow.lightJvmOptions(), export, "--format", "safetensors");
                watcher.take();
                if (killed) {
                    process.destroyForcibly();
                } else {
                    process.destroy();
                }
                process.waitFor();
            }
            assertThat(FileIo.list(exports)).hasSize(killed ? 1 : 0);
        }
        Sparrow.run(export).succeeded();
        assertThat(FileIo.list(exports)).containsExactly(exports.resolve("weights"));
    }

    @ParameterizedTest
    @EnumSource
    void tiersThreadsAndAKillChangeNoBitOfAStockNetwork(StockNetwork network) throws Exception {
        String digest =
                network.noisy("train.threads=1").train(folder.resolve("plain")).weightsDigest();
        Path model = Files.createDirectory(folder.resolve("killed"));
        List<Object> onSsd = List.of(
                network.command(model),
                Sparrow.set(StockNetwork.NOISY.toArray(String[]::new)),
                Sparrow.set(
                        "tables.default={storage = ssd, cache-rows = 4}",
                        "prefetch.depth=2",
                        "train.checkpoint-every=1"));
        assertEndsWith(digest, onSsd, model);
    }

    @Test
    void aKilledRunOnEventsEndsAsOneThatNeverWas() throws Exception {
        ShopEvents shop = ShopEvents.in(folder);
        List<Object> train = List.of(
                "train",
                shop.events(),
                List.of("--user", "user", "--item", "item", "--time", "time", "--items", shop.items(), "--json"),
                Sparrow.set("train.epochs=3", "tables.default.dim=8"));
        String digest = Sparrow.run(train, "--out", folder.resolve("plain")).digest();
        Path model = Files.createDirectory(folder.resolve("killed"));

        assertEndsWith(
                digest,
                List.of(train, "--out", model, Sparrow.set("tables.default.cache-rows=16", "train.checkpoint-every=5")),
                model);
    }

    /** Kills the run at its first checkpoint, and resumes it. */
    private static void assertEndsWith(String digest, List<Object> train, Path model) throws Exception {
        try (var watcher = model.getFileSystem().newWatchService()) {
            model.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Process process = Sparrow.start(Sparrow.lightJvmOptions(), train);
            while (new ModelFiles(model).checkpoints().isEmpty() && process.isAlive()) {
                Optional.ofNullable(watcher.poll(1, TimeUnit.SECONDS))
                        .filter(key -> !key.pollEvents().isEmpty())
                        .ifPresent(WatchKey::reset);
            }
            process.destroyForcibly().waitFor();
        }
        Sparrow.Outcome resumed = Sparrow.run(train, "--resume", Sparrow.set("train.checkpoint-every=0"));
        assertThat(resumed.err()).contains("Resuming after");
        assertThat(resumed.digest()).isEqualTo(digest);
    }

    private List<Object> command(String... settings) {
        return List.of(
                "train",
                Sparrow.generate(folder, 1200),
                "--label",
                "label",
                "--json",
                Sparrow.set(
                        "train.batch-size=100",
                        "train.epochs=" + (KILLS * STEPS_BETWEEN_KILLS / 10 + 3),
                        "tables.default={dim = 4, cache-rows = 16}",
                        "model.top=[8]",
                        "model.bottom=[]",
                        "tables.C1={ids = zch, rows = 100}",
                        "tables.C2.precision=float16",
                        "tables.C3={ids = exact, min-count = 2, expire-after = 5}",
                        "tables.C3.precision=bfloat16",
                        "store.l2-size=2k"),
                Sparrow.set(settings));
    }
}
