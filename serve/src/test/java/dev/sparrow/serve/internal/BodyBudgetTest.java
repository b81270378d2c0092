package dev.sparrow.serve.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BodyBudgetTest {
    private final List<String> cutOff = new ArrayList<>();

    @Test
    void aBodyThatDoesNotFitIsRefusedUntilAnotherIsDone() {
        var budget = new BodyBudget(100, Duration.ofDays(1));
        BodyBudget.Share first = holding(budget, "first", 70);
        BodyBudget.Share second = holding(budget, "second", 30);

        assertThat(second.growTo(31)).isFalse();
        first.replyWith(10);
        assertThat(second.growTo(90)).isTrue();
        first.close();
        second.close();
        assertThat(budget.used()).isZero();
        assertThat(cutOff).isEmpty();
    }

    @Test
    void theSlowestClientsMakeRoomButNoRequestThatWaitsForTheServer() {
        var budget = new BodyBudget(100, Duration.ZERO);
        holding(budget, "queued", 40).arrived();
        BodyBudget.Share sending = holding(budget, "sending", 20);
        BodyBudget.Share reading = holding(budget, "reading", 1);
        reading.arrived();
        reading.replyWith(20);
        holding(budget, "latest", 20);

        assertThat(budget.open(() -> {}).growTo(61)).isFalse();
        assertThat(cutOff).isEmpty();
        holding(budget, "new", 30);
        assertThat(cutOff).containsExactly("sending", "reading");
        assertThat(sending.growTo(1)).isFalse();
        sending.close();
        assertThat(budget.used()).isEqualTo(90);
    }

    private BodyBudget.Share holding(BodyBudget budget, String name, int bytes) {
        BodyBudget.Share share = budget.open(() -> cutOff.add(name));
        assertThat(share.growTo(bytes)).isTrue();
        return share;
    }
}
