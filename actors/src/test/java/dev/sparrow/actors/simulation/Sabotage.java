package dev.sparrow.actors.simulation;

import dev.sparrow.device.internal.Event;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Stream;
import dev.sparrow.embedding.internal.table.RowResolver;
import java.util.ArrayList;
import java.util.List;

/** Ways to break one rule of the step order, or a snapshot, from outside, by changing a stage on its way to its stream. */
enum Sabotage {
    NONE,
    RULE_1_FORWARD_DOES_NOT_WAIT_FOR_ITS_PREFETCH,
    RULE_2_BACKWARD_DOES_NOT_WAIT_FOR_THE_NEXT_PREFETCH,
    RULE_3_PREFETCH_DOES_NOT_WAIT_FOR_THE_BACKWARD,
    RULE_4_LOCKS_GO_AS_SOON_AS_THEY_ARE_TAKEN,
    RULE_5_POINTERS_ARE_NOT_REDIRECTED,
    RULE_6_THE_PAD_IS_NOT_WRITTEN_BACK,
    RULE_6_THE_NEXT_PREFETCH_GOES_BEFORE_THE_WRITE_BACK,
    SNAPSHOT_STEPS_PUT_NO_ROWS_ASIDE,
    SNAPSHOT_IS_NOT_GIVEN_THE_LINES_OF_PREFETCHED_STEPS;

    /** The first steps are left whole, so that a broken one finds old addresses in its buffers rather than none. */
    private static final int SPARED_STEPS = 2;

    Stream on(Stream real, RowResolver resolver) {
        return new Stream() {
            private final List<Event> waits = new ArrayList<>();
            private final List<Op> ops = new ArrayList<>();
            private final List<Op> heldBack = new ArrayList<>();
            private int stages;

            @Override
            public void submit(Op op) {
                ops.add(op);
            }

            @Override
            public void await(Event event) {
                waits.add(event);
            }

            @Override
            public Event record() {
                change();
                waits.forEach(real::await);
                ops.forEach(real::submit);
                waits.clear();
                ops.clear();
                return real.record();
            }

            @Override
            public long stalledNanos() {
                return real.stalledNanos();
            }

            private void change() {
                boolean prefetch = ops.stream().anyMatch(Op.Combine.class::isInstance);
                boolean writeBack = ops.stream().anyMatch(op -> isNamed(op, "write back"));
                switch (Sabotage.this) {
                    case NONE -> {}
                    case SNAPSHOT_STEPS_PUT_NO_ROWS_ASIDE -> {
                        while (prefetch && !(ops.getLast() instanceof Op.InitRows)) {
                            ops.removeLast();
                        }
                    }
                    case SNAPSHOT_IS_NOT_GIVEN_THE_LINES_OF_PREFETCHED_STEPS ->
                        ops.removeIf(op -> op instanceof Op.ListDirty || isNamed(op, "flush lines"));
                    case RULE_1_FORWARD_DOES_NOT_WAIT_FOR_ITS_PREFETCH ->
                        dropWaitsIf(ops.stream().anyMatch(Op.Lookup.class::isInstance));
                    case RULE_2_BACKWARD_DOES_NOT_WAIT_FOR_THE_NEXT_PREFETCH ->
                        dropWaitsIf(ops.stream().anyMatch(Op.Update.class::isInstance));
                    case RULE_3_PREFETCH_DOES_NOT_WAIT_FOR_THE_BACKWARD -> dropWaitsIf(writeBack);
                    case RULE_4_LOCKS_GO_AS_SOON_AS_THEY_ARE_TAKEN -> {
                        ops.removeIf(Op.Unlock.class::isInstance);
                        if (prefetch) {
                            ops.add(resolver.tiers().orElseThrow().unlock(stages++));
                        }
                    }
                    case RULE_5_POINTERS_ARE_NOT_REDIRECTED -> ops.removeIf(Op.Redirect.class::isInstance);
                    case RULE_6_THE_PAD_IS_NOT_WRITTEN_BACK -> ops.removeIf(_ -> writeBack);
                    case RULE_6_THE_NEXT_PREFETCH_GOES_BEFORE_THE_WRITE_BACK -> {
                        if (writeBack) {
                            heldBack.addAll(ops);
                            ops.clear();
                        } else {
                            ops.addAll(prefetch ? ops.size() : 0, heldBack);
                            heldBack.clear();
                        }
                    }
                }
            }

            private void dropWaitsIf(boolean chosen) {
                if (chosen && ++stages > SPARED_STEPS) {
                    waits.clear();
                }
            }
        };
    }

    private static boolean isNamed(Op op, String name) {
        return (op instanceof Op.Host host && host.name().equals(name))
                || (op instanceof Op.Wait wait && wait.name().equals(name));
    }
}
