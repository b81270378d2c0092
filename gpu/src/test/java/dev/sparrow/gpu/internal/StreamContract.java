package dev.sparrow.gpu.internal;

import static dev.sparrow.device.internal.Device.Priority.PREFETCH;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Memory, streams and events. */
interface StreamContract extends Contract {
    @Test
    default void memoryIsZeroedAndBothKindsShareTheBudget() {
        try (var rig = new Rig(open(1000))) {
            assertThat(rig.floats(rig.device.allocate(600))).containsOnly(0);
            assertThat(rig.device.allocateHost(200).onHost().toArray(JAVA_BYTE)).containsOnly(0);
            assertThat(rig.device.allocatedBytes()).isEqualTo(800);
            assertThatThrownBy(() -> rig.device.allocate(201))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("device.memory");
            assertThatThrownBy(() -> rig.device.allocateHost(201)).isInstanceOf(BadInputException.class);
        }
    }

    @Test
    default void copiesAndClearsTouchOnlyTheirRangeInEitherKindOfMemory() {
        try (var rig = rig()) {
            Buffer own = rig.upload(1, 2, 3, 4, 5);
            Buffer host = rig.device.allocateHost(own.bytes());
            rig.run(
                    new Op.Clear(own.floats(1, 1)),
                    new Op.Copy(own, host),
                    new Op.Clear(host.floats(3, 1)),
                    new Op.Copy(host.floats(2, 2), own),
                    new Op.Copy(own.floats(0, 0), host),
                    new Op.Clear(own.floats(0, 0)));
            assertThat(host.onHost().toArray(JAVA_FLOAT)).containsExactly(1, 0, 3, 0, 5);
            assertThat(rig.floats(own)).containsExactly(3, 0, 3, 4, 5);
        }
    }

    @Test
    default void aStreamStandsStillAtAnEventOfAnother() {
        assertThatAStreamWaits();
    }

    default void assertThatAStreamWaits() {
        try (var rig = rig()) {
            Stream prefetch = rig.device.newStream(PREFETCH);
            Buffer one = rig.upload(1);
            Buffer count = rig.upload(0);
            Buffer seen = rig.upload(0);
            var gate = new HostEvent();
            prefetch.await(gate);
            for (int turn = 0; turn < 200; turn++) {
                prefetch.submit(new Op.Sum(List.of(count, one), count));
            }
            Event before = rig.stream.record();
            rig.stream.await(prefetch.record());
            rig.stream.submit(new Op.Copy(count, seen));
            Event after = rig.stream.record();
            assertThat(Rig.outcome(before)).isEmpty();
            assertThat(after.isDone()).isFalse();
            gate.complete(null);
            assertThat(rig.floats(seen)).containsExactly(200);
            assertThat(after.isDone()).isTrue();
        }
    }

    @Test
    default void hostCodeAndKernelsSeeEachOthersWritesWhileStreamsHandWorkBackAndForth() {
        int parts = 5;
        int turns = 150;
        try (var rig = rig()) {
            List<Stream> streams = List.of(rig.stream, rig.device.newStream(PREFETCH));
            Buffer ones = rig.upload(1, 1, 1, 1, 1);
            Buffer counts = rig.device.allocateHost(ones.bytes());
            for (int turn = 0; turn < turns; turn++) {
                Stream stream = streams.get(1 - turn % 2);
                stream.await(streams.get(turn % 2).record());
                stream.submit(new Op.Host(
                        "count",
                        parts,
                        part -> Memory.setFloat(
                                counts.address(), part, Memory.floatAt(counts.address(), part) + 1000)));
                stream.submit(new Op.Sum(List.of(counts, ones), counts));
            }
            assertThat(rig.floats(counts)).containsOnly(1001 * turns);
            assertThat(rig.stream.stalledNanos()).isPositive();
        }
    }

    @Test
    default void anyNumberOfEventsEndInOrder() {
        try (var rig = rig()) {
            var gate = new HostEvent();
            rig.stream.await(gate);
            List<Integer> ended = new CopyOnWriteArrayList<>();
            IntStream.range(0, 300).forEach(index -> rig.stream.record().whenDone(_ -> ended.add(index)));
            gate.complete(null);
            rig.run();
            assertThat(ended).hasSize(300).isSorted();
        }
    }

    @Test
    default void twoDevicesHandAValueBackAndForthByCopiesAndSignals() {
        try (var first = rig();
                var second = rig()) {
            List<Rig> rigs = List.of(first, second);
            List<Buffer> ones = List.of(first.upload(1), second.upload(1));
            List<Buffer> counts = List.of(first.upload(0), second.upload(0));
            for (int turn = 0; turn < 100; turn++) {
                int from = turn % 2;
                var point = new CompletableFuture<Event>();
                rigs.get(1 - from).stream.submit(new Op.Await(point));
                List.of(
                                new Op.Sum(List.of(counts.get(from), ones.get(from)), counts.get(from)),
                                new Op.Copy(counts.get(from), counts.get(1 - from)),
                                new Op.Signal(point))
                        .forEach(rigs.get(from).stream::submit);
            }

            assertThat(first.floats(counts.getFirst())).containsExactly(100);
        }
    }

    @Test
    default void aLazyEventEndsWithTheNextOneOrWithAFailure() {
        var cause = new IllegalStateException("pretend");
        try (var rig = rig()) {
            Event lazy = rig.stream.recordLazily();
            rig.stream.await(lazy);
            rig.run();

            assertThat(lazy.isDone()).isTrue();

            rig.stream.submit(new Op.Host("fail", () -> {
                throw cause;
            }));

            assertThat(Rig.outcome(rig.stream.recordLazily())).containsSame(cause);
        }
    }

    @Test
    default void aFailureSkipsLaterWorkAndReachesTheStreamsThatWait() {
        var cause = new OutOfMemoryError("pretend");
        try (var rig = rig()) {
            Stream prefetch = rig.device.newStream(PREFETCH);
            Buffer one = rig.upload(1);
            Buffer target = rig.device.allocateHost(Float.BYTES);
            Event earlier = prefetch.record();
            prefetch.submit(new Op.Host("fail", 8, _ -> {
                throw cause;
            }));
            prefetch.submit(new Op.Copy(one, target));
            rig.stream.await(prefetch.record());
            rig.stream.submit(new Op.Copy(one, target));
            assertThat(Rig.outcome(rig.stream.record())).containsSame(cause);
            assertThat(Rig.outcome(prefetch.record())).containsSame(cause);
            assertThat(Rig.outcome(earlier)).isEmpty();
            assertThat(target.onHost().toArray(JAVA_FLOAT)).containsOnly(0);
        }
    }

    @Test
    default void aWaitStartsAfterTheWorkBeforeItAndHoldsOnlyItsOwnStream() {
        var outside = new HostEvent();
        var seenAtStart = new CompletableFuture<Float>();
        var cause = new IllegalStateException("the store");
        try (var rig = rig()) {
            Stream prefetch = rig.device.newStream(PREFETCH);
            Buffer host = rig.device.allocateHost(Float.BYTES);
            prefetch.submit(new Op.Copy(rig.upload(7), host));
            prefetch.submit(new Op.Wait("read", () -> {
                seenAtStart.complete(Memory.floatAt(host.address(), 0));
                return outside;
            }));
            Event end = prefetch.record();
            assertThat(seenAtStart.join()).isEqualTo(7);
            assertThat(rig.floats(rig.upload(8))).containsExactly(8);
            assertThat(end.isDone()).isFalse();
            outside.complete(cause);
            assertThat(Rig.outcome(end)).containsSame(cause);
        }
    }

    @Test
    default void closingDropsWorkThatWaitsAndLeavesNoThread() {
        var started = new CompletableFuture<Void>();
        var ranOn = new AtomicBoolean();
        try (var rig = rig()) {
            Stream prefetch = rig.device.newStream(PREFETCH);
            prefetch.submit(new Op.Wait("for ever", () -> {
                started.complete(null);
                return new HostEvent();
            }));
            rig.stream.await(prefetch.record());
            rig.stream.submit(new Op.Host("dropped", () -> ranOn.set(true)));
            started.join();
        }
        assertThat(ranOn).isFalse();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("sparrow"));
    }
}
