package dev.sparrow.planner.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Picks an option for each unit, so that all fit and the slowest device is as quick as can be found. It starts from a
 * few greedy plans, improves each one unit at a time, and then shakes the best. Its effort is counted, not timed, so the
 * same input gives the same plan on any machine.
 */
final class Partitioner {
    private static final double GOOD_ENOUGH = 1.03;
    private static final int MOST_PASSES = 8;
    private static final int MOST_SHAKES = 400;

    /** In options tried. */
    private static final long EFFORT = 600_000;

    private final Enumerator enumerator;
    private final List<Unit> units;
    private final List<List<Candidate>> options;
    private final Ledger ledger;
    private final Candidate[] chosen;
    private final long[] leastNanos;
    private final int devices;

    /** No plan can have a quicker slowest device than this. */
    private final long floor;

    private long effort;

    /** The ledger is empty, and ends with the plan in it. */
    Partitioner(Enumerator enumerator, List<Unit> units, List<List<Candidate>> options, Ledger ledger) {
        this.enumerator = enumerator;
        this.units = units;
        this.options = options;
        this.ledger = ledger;
        devices = enumerator.estimator().job().devices().size();
        chosen = new Candidate[units.size()];
        leastNanos = options.stream()
                .mapToLong(own -> own.stream()
                        .mapToLong(option -> option.totalNanos(devices))
                        .min()
                        .orElseThrow())
                .toArray();
        floor = Math.ceilDiv(Arrays.stream(leastNanos).sum(), devices);
    }

    List<Candidate> partition() {
        fill(unit -> (double) leastNanos[unit], _ -> true);
        improve();
        if (wantsMemory()) {
            // Memory goes first to the tables that are busy for their size.
            tryInstead(() -> fill(unit -> (double) leastNanos[unit] / bytesOf(unit), _ -> true));
        }
        if (wantsMemory()) {
            // The first table on a device's SSD brings a store and pads along, so moving one alone may free nothing.
            tryInstead(() -> fill(this::bytesOf, Partitioner::isOnSsd));
        }
        var random = new SplittableRandom(1);
        for (int shake = 0; shake < MOST_SHAKES && effort < EFFORT && !isGoodEnough(); shake++) {
            tryInstead(() -> shake(random));
        }
        return List.of(chosen);
    }

    /** Whether another way to deal out the memory is worth a try. */
    private boolean wantsMemory() {
        return ledger.score().overflow() > 0
                || (effort < EFFORT && Arrays.stream(chosen).anyMatch(Partitioner::isOnSsd));
    }

    private static boolean isOnSsd(Candidate option) {
        return option.charges().getFirst().onSsd() > 0;
    }

    /** Whether the plan fits, and no other could be more than a little quicker. */
    boolean isGoodEnough() {
        return units.isEmpty()
                || (ledger.score().overflow() == 0
                        && (double) ledger.score().slowest() <= GOOD_ENOUGH * (double) floor);
    }

    private void tryInstead(Runnable change) {
        Candidate[] before = chosen.clone();
        Ledger.Score score = ledger.score();
        change.run();
        improve();
        if (!ledger.score().beats(score)) {
            IntStream.range(0, before.length).forEach(unit -> choose(unit, before[unit]));
        }
    }

    /** Places the units anew, the most urgent first. While no device is over the floor, the least work in all wins. */
    private void fill(IntToDoubleFunction urgency, Predicate<Candidate> preferred) {
        Arrays.stream(chosen).filter(Objects::nonNull).forEach(ledger::remove);
        List<Integer> order = IntStream.range(0, units.size())
                .boxed()
                .sorted(Comparator.comparingDouble(unit -> -urgency.applyAsDouble(unit)))
                .toList();
        for (int unit : order) {
            List<Candidate> candidates = candidates(unit);
            List<Candidate> liked = candidates.stream().filter(preferred).toList();
            chosen[unit] = best(liked.isEmpty() ? candidates : liked, option -> {
                Ledger.Score score = ledger.with(option);
                return new Ledger.Score(
                        score.overflow(),
                        Math.max(score.slowest(), floor) + option.totalNanos(devices) / devices,
                        score.squares());
            });
            ledger.add(chosen[unit]);
        }
    }

    private void improve() {
        boolean improved = true;
        for (int pass = 0;
                improved && pass < MOST_PASSES && (pass == 0 || (effort < EFFORT && !isGoodEnough()));
                pass++) {
            improved = false;
            for (int unit = 0; unit < chosen.length; unit++) {
                ledger.remove(chosen[unit]);
                Candidate best = best(candidates(unit), ledger::with);
                if (ledger.with(best).beats(ledger.with(chosen[unit]))) {
                    chosen[unit] = best;
                    improved = true;
                }
                ledger.add(chosen[unit]);
            }
        }
    }

    private void shake(SplittableRandom random) {
        for (int moves = random.nextInt(2, 6); moves > 0; moves--) {
            int unit = random.nextInt(chosen.length);
            choose(unit, options.get(unit).get(random.nextInt(options.get(unit).size())));
        }
    }

    private List<Candidate> candidates(int unit) {
        List<Candidate> all = new ArrayList<>(options.get(unit));
        boolean tight = all.stream()
                .filter(option -> option.sharding().splitsRows())
                .limit(1)
                .anyMatch(option -> ledger.with(option).overflow() > 0);
        if (tight) {
            all.addAll(enumerator.shifted(units.get(unit), ledger::free));
        }
        return all;
    }

    private Candidate best(List<Candidate> candidates, Function<Candidate, Ledger.Score> scoreOf) {
        effort += candidates.size();
        Candidate best = candidates.getFirst();
        Ledger.Score bestScore = scoreOf.apply(best);
        for (Candidate option : candidates) {
            Ledger.Score score = scoreOf.apply(option);
            if (score.beats(bestScore)) {
                best = option;
                bestScore = score;
            }
        }
        return best;
    }

    private void choose(int unit, Candidate option) {
        ledger.remove(chosen[unit]);
        chosen[unit] = option;
        ledger.add(option);
    }

    private double bytesOf(int unit) {
        return units.get(unit).requests().stream()
                .mapToDouble(Request::tableBytes)
                .sum();
    }
}
