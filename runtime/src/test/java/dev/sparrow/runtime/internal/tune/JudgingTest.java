package dev.sparrow.runtime.internal.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.sparrow.model.internal.metrics.WeightedMean;
import dev.sparrow.runtime.TrainingListener;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JudgingTest {
    private static final LearningCurve LEADER = new LearningCurve(
            List.of(0.7, 0.6, 0.55, 0.5, 0.5, 0.5, 0.5, 0.5), List.of(0.50, 0.48, 0.48, 0.48, 0.48), 1.25);

    @Test
    void moreTreesWinUnlessTheRowsSpeakAgainstThem() {
        assertThat(Acceptance.accepts(Candidate.Kind.MORE_TREES, 2, gainOf(-0.5), true))
                .isTrue();
        assertThat(Acceptance.accepts(Candidate.Kind.MORE_TREES, 2, gainOf(-2), false))
                .isFalse();
    }

    @Test
    void anyOtherChangeNeedsAGainThatSoManyTrialsWouldNotGiveByLuck() {
        assertThat(Acceptance.accepts(Candidate.Kind.NETWORK, 4, gainOf(1.5), false))
                .isFalse();
        assertThat(Acceptance.accepts(Candidate.Kind.NETWORK, 4, gainOf(2.5), false))
                .isTrue();
        assertThat(Acceptance.accepts(Candidate.Kind.NETWORK, 100, gainOf(2.5), false))
                .isFalse();
        assertThat(Acceptance.accepts(Candidate.Kind.OTHER_MEMBERS, 4, gainOf(5), true))
                .isFalse();
    }

    @Test
    void aSmallGainOnEveryRowIsClearHoweverMuchTheRowsDiffer() {
        var before = new RowLosses(List.of(0.1, 2.0, 0.5, 8.0), List.of(1.0, 1.0, 1.0, 2.0));
        var after = new RowLosses(List.of(0.09, 1.99, 0.49, 7.98), before.weights());

        assertThat(after.mean()).isCloseTo(2.11, within(1e-9));
        assertThat(after.gainOver(before).mean()).isCloseTo(0.01, within(1e-9));
        assertThat(after.gainOver(before).standardError()).isLessThan(1e-6);
    }

    @Test
    void aNetworkIsStoppedIfItIsBehindAndCatchingUpTooSlowly() {
        assertThat(afterLooks(0.60, 0.595).isHopelessBeside(LEADER)).isFalse();
        assertThat(afterLooks(0.60, 0.595, 0.59).isHopelessBeside(LEADER)).isTrue();
        assertThat(afterLooks(0.70, 0.64, 0.59).isHopelessBeside(LEADER)).isFalse();
        assertThat(afterLooks(0.47, 0.47, 0.47).isHopelessBeside(LEADER)).isFalse();
    }

    @Test
    void onALogOfAboutOneEpochANetworkThatTrailsIsStoppedHalfWay() {
        LearningCurve trailing =
                LearningCurve.START.afterPart(0.8).afterPart(0.7).afterPart(0.6);
        var slowLeader = new LearningCurve(LEADER.firstEpoch(), LEADER.looks(), 6);

        assertThat(trailing.isHopelessBeside(LEADER)).isFalse();
        assertThat(trailing.afterPart(0.55).isHopelessBeside(LEADER)).isTrue();
        assertThat(trailing.afterPart(0.505).isHopelessBeside(LEADER)).isFalse();
        assertThat(trailing.afterPart(0.55).isHopelessBeside(slowLeader)).isFalse();
    }

    @Test
    void aTrialEndsInTimeToSaveTheBestModel() {
        var timer = new TrialTimer(
                new Budget.Time(Duration.ofMinutes(100)), System.nanoTime(), 5000, new TrainingListener() {});

        assertThat(timer.room(3, 1000)).isBetween(600.0, 900.0);
        timer.allowForRetraining();
        assertThat(timer.room(3, 1000)).isNegative();
        timer.begin(4, 1000);
        assertThatThrownBy(timer::check).isInstanceOf(TrialTimer.OutOfTime.class);
    }

    /** Its standard error is 1. */
    private static WeightedMean gainOf(double mean) {
        var gain = new WeightedMean();
        gain.add(mean - 1, 1);
        gain.add(mean + 1, 1);
        return gain;
    }

    private static LearningCurve afterLooks(Double... losses) {
        return new LearningCurve(List.of(), List.of(losses), 1);
    }
}
