package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.cli.testing.Sparrow;
import dev.sparrow.cli.testing.StockNetwork;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.network.LayerNorm;
import dev.sparrow.network.Network;
import dev.sparrow.network.Tensor;
import dev.sparrow.runtime.Trainer;
import dev.sparrow.runtime.TrainingResult;
import dev.sparrow.runtime.testing.ClusterRuns;
import dev.sparrow.runtime.testing.JsonObject;
import dev.sparrow.runtime.testing.ShopEvents;
import dev.sparrow.runtime.testing.SourceRuns;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs on three nodes that stay up from one to the next. */
class ClusterTest {
    @TempDir
    static Path shared;

    private static Path log;
    private static Fleet fleet;

    @TempDir
    Path out;

    @BeforeAll
    static void start() throws Exception {
        log = Sparrow.generate(shared, ClusterRuns.ROWS);
        fleet = new Fleet(3, "metrics.port=0");
    }

    @AfterAll
    static void stop() {
        fleet.close();
    }

    @ParameterizedTest
    @CsvSource({"2, 2, 0", "3, 3, 1", "2, 5, 3"})
    void processesOnOneHostGiveTheBitsOfTheSamePlanInOne(int nodes, int devices, int depth) throws IOException {
        TrainingResult result = fleet.on(
                        ClusterRuns.trainer(log, "devices=" + devices, "prefetch.depth=" + depth), nodes)
                .train(out);

        ClusterRuns.assertSame(result, ClusterRuns.alone(log, devices));
        assertThat(ClusterRuns.json(result).getInt("nodes")).isEqualTo(nodes);
        assertThat(ClusterRuns.json(result).getInt("recoveries")).isZero();
        JsonObject counters = ClusterRuns.json(result).getObject("counters");
        assertThat(counters.getLong("ipc_bytes_sent")).isPositive();
        assertThat(counters.getLong("udp_bytes_sent")).isZero();
        assertThat(counters.getLong("bytes_written")).isPositive();
        ClusterRuns.assertOnlyAModelIn(out);
    }

    @ParameterizedTest
    @EnumSource
    void eachStockNetworkTrainsOnThreeNodesAsInOneProcess(StockNetwork network) {
        String[] settings = {"devices=3", "train.checkpoint-every=0", "train.epochs=2"};
        TrainingResult onNodes = fleet.on(network.noisy(settings), 3).train(out.resolve("nodes"));
        TrainingResult alone = network.noisy(settings).train(out.resolve("alone"));
        ClusterRuns.assertSame(onNodes, alone);
        assertThat(onNodes.labels()).isEqualTo(alone.labels());
    }

    @Test
    void twoTowersTrainOnThreeNodesAsInOneProcess() {
        ShopEvents shop = ShopEvents.in(out);
        String[] settings = {"devices=3", "train.epochs=2", "tables.default.dim=4"};
        TrainingResult onNodes = fleet.on(shop.trainer(settings), 3).train(out.resolve("nodes"));
        TrainingResult alone = shop.trainer(settings).train(out.resolve("alone"));

        assertThat(onNodes.weightsDigest()).isEqualTo(alone.weightsDigest());
        assertThat(onNodes.ranking()).isPresent().isEqualTo(alone.ranking());
    }

    @Test
    void aNetworkOfTheTrainersOwnTravelsToTheNodesAndIsCalibratedThere() {
        Supplier<Trainer> trainer = () -> StockNetwork.TWO_LABELS
                .noisy("devices=3", "model.kind=auto", "train.epochs=auto")
                .network(inputs -> {
                    Tensor hidden = LayerNorm.of(
                                    "norm", Tensor.concat(inputs.embeddings()).linear("hidden", 8))
                            .gelu();
                    return Network.of(inputs, hidden.linear("click", 1), hidden.linear("rating", 1));
                });
        TrainingResult onNodes = fleet.on(trainer.get(), 3).train(out.resolve("nodes"));
        TrainingResult alone = trainer.get().train(out.resolve("alone"));
        ClusterRuns.assertSame(onNodes, alone);
        assertThat(onNodes.labels()).isEqualTo(alone.labels());
    }

    @Test
    void nodesStopEarlyAndCalibrateAsOneProcessDoes() {
        String[] settings = {
            "train.epochs=auto",
            "data.negative-sample-rate=0.5",
            "train.batch-size=100",
            "train.checkpoint-every=0",
            "tables.default.learning-rate=0.3"
        };

        ClusterRuns.assertSame(
                fleet.on(ClusterRuns.trainer(log, settings), 3).train(out), ClusterRuns.alone(log, 3, settings));
    }

    @Test
    void aRunThatIsStoppedOnNodesGoesOnInOneProcess() {
        var stop = new AtomicBoolean();
        Trainer trainer = ClusterRuns.trainer(log, "train.checkpoint-every=0")
                .listener(new ClusterRuns.Meddler(() -> stop.set(true)))
                .stopWhen(stop::get);

        assertThatThrownBy(() -> fleet.on(trainer, 2).train(out))
                .isInstanceOf(CancellationException.class)
                .hasMessageContaining("with a checkpoint");
        ClusterRuns.assertSame(ClusterRuns.trainer(log, "devices=2").resume().train(out), ClusterRuns.alone(log, 2));
    }

    @Test
    void nodesReadEveryKindOfSourceInOneRunAndResumeIt() throws IOException {
        Path log = SourceRuns.parts(out, "mixed", "zstd.parquet", "stream.arrow", "log.csv", "delta.parquet");
        Path more = Files.createDirectory(log.resolve("day=d9"));
        Files.writeString(more.resolve("a.vw"), "1 |city Bonn |tags a b\n0 |city Ulm\n".repeat(150));
        String header =
                Files.readAllLines(SourceRuns.FORMATS.resolve("log.csv")).getFirst();
        String nulls = header.substring("y".length()).replaceAll(",(\\w+)", ", \"$1\": null");
        try (var packed = new GZIPOutputStream(Files.newOutputStream(more.resolve("b.json.gz")))) {
            packed.write(("{\"y\": 1" + nulls + "}\n").repeat(300).getBytes(StandardCharsets.UTF_8));
        }

        assertThat(SourceRuns.stopAndResume(out, () -> fleet.on(SourceRuns.trainer(log), 2)))
                .isEqualTo(SourceRuns.trainer(log)
                        .set("devices", "2")
                        .train(out.resolve("whole"))
                        .weightsDigest());
    }

    @Test
    void aBadRowThatOneNodeMeetsEndsTheRunWithItsLine(@TempDir Path other) throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(log));
        lines.set(1200, lines.get(1200).replaceFirst(",[^,]*", ",many"));
        Path bad = Files.write(other.resolve("bad.csv"), lines);

        // With no search for copies, a node is the first to read the test file.
        Sparrow.run(
                        "train",
                        log,
                        "--test",
                        bad,
                        "--label",
                        "label",
                        "--out",
                        out,
                        "--seed-nodes",
                        fleet.seeds(),
                        Sparrow.set("data.duplicates=keep"))
                .refusedWith("On the node at", "line 1201", "\"many\"");
    }

    @Test
    void aSecondRunIsTurnedAwayAndTheFirstHasItsMetrics(@TempDir Path other) {
        List<String> pages = new ArrayList<>();
        var meddler = new AtomicReference<ClusterRuns.Meddler>();
        meddler.set(new ClusterRuns.Meddler(() -> {
            Sparrow.run(ClusterRuns.command(log, other, "--seed-nodes", fleet.seeds()))
                    .refusedWith("at work for another run");
            pages.add(fetch(meddler.get().notes.getFirst()));
            pages.add(fetch(fleet.node(0).said("The metrics are at")));
        }));

        ClusterRuns.assertSame(
                fleet.on(ClusterRuns.trainer(log).listener(meddler.get()), 3).train(out), ClusterRuns.alone(log, 3));
        assertThat(pages.getFirst())
                .containsPattern("sparrow_examples_total\\{.*} [1-9]")
                .containsPattern("sparrow_nodes\\{.*} 3");
        assertThat(pages.getLast())
                .containsPattern("sparrow_sent_bytes_total\\{.*ipc.*} [1-9]")
                .contains("sparrow_l1_hits_total");
    }

    @Test
    void aNodeOfAnotherClusterIsRefusedWithTheReason() throws Exception {
        fleet.start("--seed-nodes", fleet.seeds(), Sparrow.set("cluster.name=other", "cluster.mtu=8192"))
                .finish()
                .refusedWith(
                        "refuses this one", "cluster.name is \"other\" here, but \"sparrow\" there", "cluster.mtu");
    }

    @Test
    void aProcessWithNoSecretOrAnotherIsRefusedWithTheReasonAndNoNodeWorksForIt(@TempDir Path home) throws Exception {
        Path secret = home.resolve("secret");
        try (var client = Watched.sparrow(
                        List.of("env", "SPARROW_SECRET_FILE=" + secret),
                        ClusterRuns.command(log, out, "--seed-nodes", fleet.seeds()));
                var node = Watched.sparrow(
                        List.of("env", "SPARROW_SECRET=" + "5".repeat(64)), "node", "--seed-nodes", fleet.seeds())) {
            client.finish().refusedWith("holds another secret", secret, "scp");
            node.finish().refusedWith("holds another secret", "the environment variable SPARROW_SECRET");
        }
        assertThat(FileIo.list(out)).extracting(FileIo::nameOf).isSubsetOf("sparrow.lock");
    }

    @Test
    void bytesThatAreNotTlsEndTheirConnectionAndDisturbNoRun() {
        var random = new Random(1);
        var meddler = new ClusterRuns.Meddler(() -> {
            for (int call = 0; call < 30; call++) {
                byte[] noise = new byte[1 << 16];
                random.nextBytes(noise);
                if (call % 2 == 0) {
                    // How a connection of Akka's own starts.
                    ByteBuffer.wrap(noise).put("AKKA".getBytes(StandardCharsets.US_ASCII));
                }
                sendUntilHungUpOn(fleet.address(call % 3), noise);
            }
        });

        TrainingResult result =
                fleet.on(ClusterRuns.trainer(log).listener(meddler), 3).train(out);

        ClusterRuns.assertSame(result, ClusterRuns.alone(log, 3));
        assertThat(ClusterRuns.json(result).getInt("recoveries")).isZero();
    }

    @Test
    void aNodeWithOtherSettingsIsRefusedAndLeaves() throws Exception {
        Watched odd = fleet.start(
                "--seed-nodes",
                fleet.seeds(),
                Sparrow.set("tables.default.dim=4", "train.threads=1", "train.batch-size=20"));
        odd.await(Fleet.JOINED);
        String reason = "because tables.default.dim is 4 on the node, but 8 in the run.";

        Sparrow.run(ClusterRuns.command(log, out, "--seed-nodes", fleet.seeds(), "--min-nodes", 4))
                .refusedWith(reason);
        odd.finish().refusedWith(reason);
    }

    @Test
    void tooFewNodesAreCounted() {
        Sparrow.run(ClusterRuns.command(
                        log,
                        out,
                        "--seed-nodes",
                        fleet.seeds(),
                        "--min-nodes",
                        5,
                        Sparrow.set("cluster.join-timeout=4s")))
                .refusedWith("needs 5 nodes, but has found 3");
    }

    @Test
    void aSeedThatDoesNotAnswerAndAPortInUseAreNamed() throws IOException {
        try (var mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String seed = "127.0.0.1:" + mute.getLocalPort();

            Sparrow.run(ClusterRuns.command(log, out, "--seed-nodes", seed, Sparrow.set("cluster.join-timeout=1s")))
                    .refusedWith("No node answers at " + seed);
            Sparrow.run(ClusterRuns.command(log, out, "--nodes", 2, "--port", mute.getLocalPort()))
                    .refusedWith("Cannot listen on " + seed, "in use");
            Sparrow.run(ClusterRuns.command(log, out, Sparrow.set("metrics.port=" + mute.getLocalPort())))
                    .refusedWith("Cannot serve the metrics on " + seed);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--seed-nodes nowhere | is not HOST:PORT",
                "--seed-nodes 127.0.0.1:70000 | is not HOST:PORT",
                "--nodes 0 | 1 to 1,024 nodes",
                "--min-nodes 2 | Give either --nodes",
                "--nodes 2 --seed-nodes 127.0.0.1:1 | Give either --nodes",
                "--nodes 2 --host 0.0.0.0 | no other node can reach",
                "--nodes 2 --set cluster.data-ports=9-3 | a range of ports",
                "--nodes 2 --set cluster.tls.key-store=keys.p12 | trust-store",
            })
    void optionsThatCannotWorkAreRefused(String options, String message) {
        Sparrow.run(ClusterRuns.command(log, out, List.of(options.split(" ", -1))))
                .refusedWith(message);
    }

    private static void sendUntilHungUpOn(String address, byte[] bytes) throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(address.split(":", -1)[1]));
        try (socket) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(bytes);
            socket.getInputStream().readAllBytes();
        } catch (SocketException _) {
            // A reset is one way to hang up.
        }
    }

    private static String fetch(String note) throws IOException {
        try (InputStream page = URI.create(note.substring(note.indexOf("http"), note.length() - 1))
                .toURL()
                .openStream()) {
            return new String(page.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
