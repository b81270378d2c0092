package dev.sparrow.model.internal.published;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.model.Scorer;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ScoringModel;
import dev.sparrow.model.internal.follow.CurrentModel;
import dev.sparrow.model.internal.follow.Follower;
import dev.sparrow.model.internal.follow.ModelSource;
import dev.sparrow.model.internal.follow.Offer;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowedFolderTest {
    private static final ModelSpec MODEL = SimulatedRun.modelOf(SimulatedRun.table("a", IdMapping.HASH, 50));
    private static final Map<String, Object> ROW = Map.of("a", List.of(1, 2, 3));

    @TempDir
    Path folder;

    @Test
    void aScorerWaitsForTheFirstVersionAndThenMovesOn() throws IOException {
        Path live = Files.createDirectory(folder.resolve("live"));
        assertThatThrownBy(() -> Scorer.follow(live))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("no version");
        CompletableFuture<Scorer> waiting =
                CompletableFuture.supplyAsync(() -> Scorer.follow(live, Duration.ofMinutes(1)));
        try (var run = new SimulatedRun(folder.resolve("run"), MODEL, 1);
                var publisher = new Publisher(live, 8, _ -> {})) {
            publisher.publish(run.checkpoint(40), List.of());
            try (Scorer following = waiting.join();
                    var first = Scorer.open(live)) {
                assertThat(following.score(ROW)).isEqualTo(first.score(ROW));
                publisher.publish(run.checkpoint(40), List.of());
                try (var second = Scorer.open(live)) {
                    assertThat(second.digest())
                            .isEqualTo(publisher.current().orElseThrow().weightsDigest());
                    while (!following.digest().equals(second.digest())) {
                        assertThat(following.score(ROW)).isIn(first.score(ROW), second.score(ROW));
                    }
                    assertThat(following.score(ROW))
                            .isEqualTo(second.score(ROW))
                            .isNotEqualTo(first.score(ROW));
                }
            }
        }
        assertThatThrownBy(() -> waiting.join().score(ROW)).hasMessage("The scorer is closed.");
        assertThat(mappingsIn(live)).isZero();
    }

    @Test
    void oldVersionsAreUnmappedAndOneWithANewColumnIsRefusedOnce() throws Exception {
        Path live = folder.resolve("live");
        BlockingQueue<String> events = new LinkedBlockingQueue<>();
        var listener = new Follower.Listener() {
            @Override
            public void took(ExportFile export, Offer offer) {
                events.add(export.digest());
            }

            @Override
            public void refused(String reason) {
                events.add(reason);
            }
        };
        var current = new CurrentModel<ScoringModel>("scorer");
        ModelSpec wider = SimulatedRun.modelOf(MODEL.tables().getFirst(), SimulatedRun.table("b", IdMapping.HASH, 50));
        try (var run = new SimulatedRun(folder.resolve("run"), MODEL, 1);
                var other = new SimulatedRun(folder.resolve("other"), wider, 1);
                var follower = new Follower<>(
                        live,
                        ModelSource.at(Files.createDirectory(live), true),
                        current,
                        export -> new ScoringModel(export, live),
                        Duration.ofMillis(1),
                        listener)) {
            follower.start();
            try (var publisher = new Publisher(live, 8, _ -> {})) {
                for (int version = 0; version < 20; version++) {
                    publisher.publish(run.checkpoint(5), List.of());
                    assertThat(events.take())
                            .isEqualTo(publisher.current().orElseThrow().weightsDigest());
                }
                publisher.publish(other.checkpoint(5), List.of());
            }
            ExportFile served = current.peek().orElseThrow().export();
            assertThat(events.take()).contains("reads columns that the first version did not: \"b\"");
            assertThat(current.peek().orElseThrow().export()).isSameAs(served);
            assertThat(mappingsIn(live)).isEqualTo(served.layers().size());
        }
        assertThat(events).isEmpty();
    }

    private static long mappingsIn(Path folder) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(folder.toString()))
                .count();
    }
}
