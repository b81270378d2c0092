package dev.sparrow.actors.simulation;

import static dev.sparrow.actors.simulation.Scenario.Timing.AFTER_END;
import static dev.sparrow.actors.simulation.Scenario.Timing.BEFORE_END;
import static dev.sparrow.actors.simulation.Scenario.Timing.BEFORE_FORWARD;
import static dev.sparrow.actors.simulation.Scenario.step;
import static java.util.stream.LongStream.concat;
import static java.util.stream.LongStream.range;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.ActorTestKit;
import com.typesafe.config.ConfigFactory;
import dev.sparrow.embedding.internal.count.Count;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The pipeline under any order that its events allow, against plain training in memory. {@code scripts/simulate} runs more seeds. */
class SimulationTest {
    private static final ActorTestKit KIT = ActorTestKit.create(
            "simulation",
            Mailboxes.SETTINGS.withFallback(
                    ConfigFactory.parseString("akka.actor.testkit.typed.default-timeout = 60s, akka.loglevel = OFF")));
    private static final int ORDERS = 25;

    @AfterAll
    static void stop() {
        KIT.shutdownTestKit();
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void everySeedMatchesPlainTraining() {
        long first = Long.getLong("sparrow-test.first-seed", 0);
        long count = Long.getLong("sparrow-test.seeds", 500);
        for (long seed = first; seed < first + count; seed++) {
            try {
                check(Scenario.random(seed), seed);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + " failed. To replay it: scripts/simulate 1 " + seed, e);
            }
        }
    }

    @Test
    void theSeedsReachEveryTierAndFailTheStore() {
        List<Simulation.Outcome> outcomes = range(0, 60)
                .mapToObj(seed -> Simulation.run(KIT, Scenario.random(seed), seed, Sabotage.NONE))
                .toList();
        for (Count count : EnumSet.complementOf(EnumSet.of(Count.BYTES_READ, Count.BYTES_WRITTEN))) {
            assertThat(outcomes)
                    .as("%s", count)
                    .anyMatch(outcome -> outcome.counts().get(count) > 0);
        }
        assertThat(outcomes).anyMatch(outcome -> outcome.failure().isPresent());
    }

    /** Three of them are the caller's, and the others are sent once for each device. */
    @ParameterizedTest
    @CsvSource({"true, 14", "false, 12"})
    void aStepTakesAFixedNumberOfMessages(boolean learns, int messages) {
        for (Scenario.Timing timing : Scenario.Timing.values()) {
            for (int seed = 0; seed < 5; seed++) {
                Scenario.Step step = step(learns, timing, false, range(0, 12));
                assertThat(messagesOf(Collections.nCopies(7, step), seed) - messagesOf(List.of(step), seed))
                        .isEqualTo(6L * messages);
            }
        }
    }

    @Test
    void aSeedReplaysMoveForMove() {
        LongFunction<Long> trace = seed -> Simulation.run(KIT, Scenario.random(seed / 2), seed, Sabotage.NONE)
                .trace();
        List<Long> traces = range(0, 20).mapToObj(trace).toList();
        assertThat(range(0, 20).mapToObj(trace)).isEqualTo(traces).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "RULE.*")
    void breakingARuleGivesWrongRows(Sabotage sabotage) {
        OptionalLong caught = range(0, 200)
                .filter(seed -> {
                    Scenario scenario = crowded(seed, 1);
                    Simulation.Outcome broken = Simulation.run(KIT, scenario, seed, sabotage);
                    return broken.failure().isEmpty()
                            && !broken.pooled()
                                    .equals(Simulation.runPlain(KIT, scenario).pooled());
                })
                .findFirst();
        assertThat(caught).isPresent();
        check(crowded(caught.getAsLong(), 1), caught.getAsLong());
    }

    /** The steps' own results stay right, so only a snapshot that is collected behind them can show it. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "SNAPSHOT.*")
    void aSnapshotThatStepsDoNotSpareHasWrongRows(Sabotage sabotage) {
        assertThat(range(0, 500)
                        .filter(seed -> {
                            Scenario scenario = Scenario.random(seed);
                            Simulation.Outcome broken = Simulation.run(KIT, scenario, seed, sabotage);
                            Simulation.Outcome plain = Simulation.runPlain(KIT, scenario);
                            return broken.failure().isEmpty()
                                    && broken.pooled().equals(plain.pooled())
                                    && !broken.saves().equals(plain.saves());
                        })
                        .findFirst())
                .isPresent();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 9})
    void aLaterPrefetchEvictsNoRowThatAnEarlierOneFetched(int depth) {
        range(0, ORDERS).forEach(seed -> check(crowded(seed, depth), seed));
    }

    @Test
    void aPrefetchAfterTheBackwardReadsWhatWasWrittenBack() {
        Map<Count, Long> counts =
                checkOrders(1, step(true, AFTER_END, false, range(0, 12)), step(true, AFTER_END, false, range(8, 12)));
        assertThat(counts).containsEntry(Count.SCRATCH_PAD_HITS, 0L).containsEntry(Count.L2_HITS, 4L);
    }

    @Test
    void hitsAreLockedBeforeVictimsArePicked() {
        Map<Count, Long> counts = checkOrders(
                1,
                step(true, AFTER_END, false, range(0, 8)),
                step(true, AFTER_END, false, concat(range(50, 51), range(0, 8))));
        assertThat(counts).containsEntry(Count.L1_HITS, 8L).containsEntry(Count.CONFLICT_MISSES, 1L);
    }

    @Test
    void aForwardReadsItsOwnPadWhileTheNextStepTakesTheRowsOver() {
        Map<Count, Long> counts = checkOrders(
                1,
                step(true, BEFORE_FORWARD, false, range(0, 12)),
                step(true, BEFORE_FORWARD, false, range(0, 12)),
                step(true, BEFORE_FORWARD, false, range(8, 12)));
        assertThat(counts).containsEntry(Count.SCRATCH_PAD_HITS, 8L);
    }

    @Test
    void aStepWithNoBackwardWritesBackTheUpdatesThatWereRedirectedIntoIt() {
        Map<Count, Long> counts = checkOrders(
                1,
                step(true, BEFORE_END, false, range(0, 12)),
                step(false, BEFORE_END, false, range(0, 12)),
                step(false, BEFORE_END, false, range(0, 8)),
                step(true, BEFORE_END, false, range(8, 12)));
        assertThat(counts).containsEntry(Count.SCRATCH_PAD_HITS, 4L).containsEntry(Count.L2_HITS, 4L);
    }

    @Test
    void aSaveWhileTheNextStepIsPrefetchedHasTheUpdatesInThatStepsPad() {
        Map<Count, Long> counts =
                checkOrders(1, step(true, BEFORE_END, true, range(0, 12)), step(true, BEFORE_END, false, range(0, 12)));
        assertThat(counts).containsEntry(Count.SCRATCH_PAD_HITS, 4L);
    }

    /** Two sets of rows take turns, so each is read ahead while its newer value is still on its way down. */
    @Test
    void aReadAheadNeverReplacesANewerValue() {
        List<Scenario.Step> steps = IntStream.range(0, 12)
                .mapToObj(i -> step(true, BEFORE_END, false, range(i % 2 * 25L, i % 2 * 25L + 25)))
                .toList();
        assertThat(range(0, ORDERS)
                        .map(seed -> check(Scenario.ofOneSet(4, steps), seed)
                                .counts()
                                .get(Count.ROWS_READ_AHEAD))
                        .sum())
                .isPositive();
    }

    /** Steps of one size, so that even a broken pipeline finds only addresses of rows in its buffers. */
    private static Scenario crowded(long seed, int depth) {
        var random = new Random(seed);
        return Scenario.ofOneSet(
                depth,
                IntStream.range(0, 12)
                        .mapToObj(_ -> step(
                                true,
                                random.nextInt(4) == 0 ? AFTER_END : BEFORE_END,
                                false,
                                random.longs(0, 20).distinct().limit(10)))
                        .toList());
    }

    private static long messagesOf(List<Scenario.Step> steps, long seed) {
        long before = CountingMailbox.MESSAGES.get();
        Simulation.run(KIT, Scenario.ofOneSet(1, steps), seed, Sabotage.NONE);
        return CountingMailbox.MESSAGES.get() - before;
    }

    private static Map<Count, Long> checkOrders(int depth, Scenario.Step... steps) {
        return range(0, ORDERS)
                .mapToObj(seed -> check(Scenario.ofOneSet(depth, List.of(steps)), seed))
                .toList()
                .getLast()
                .counts();
    }

    /** A store that fails ends the run with that cause, and all that came out before is right. */
    private static Simulation.Outcome check(Scenario scenario, long seed) {
        Simulation.Outcome plain = Simulation.runPlain(KIT, scenario);
        Simulation.Outcome actual = Simulation.run(KIT, scenario, seed, Sabotage.NONE);
        assertThat(plain.failure()).isEmpty();
        if (actual.failure().isPresent()) {
            assertThat(actual.failure().get()).isInstanceOf(MapStore.Broken.class);
            assertThat(actual.pooled())
                    .isEqualTo(plain.pooled().subList(0, actual.pooled().size()));
            assertThat(actual.saves())
                    .isEqualTo(plain.saves().subList(0, actual.saves().size()));
        } else {
            assertThat(actual.pooled()).hasSameSizeAs(scenario.steps()).isEqualTo(plain.pooled());
            assertThat(actual.saves()).isEqualTo(plain.saves());
            assertThat(actual.held()).isZero();
        }
        return actual;
    }
}
