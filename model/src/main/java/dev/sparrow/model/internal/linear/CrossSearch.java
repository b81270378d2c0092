package dev.sparrow.model.internal.linear;

import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.additive.Cross;
import dev.sparrow.model.internal.additive.Term;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds to a regression the crosses for which its training rows hold evidence. It goes in rounds: single terms, then all pairs of
 * columns, and from there the strongest crosses so far, each with one more term.
 */
public final class CrossSearch {
    private static final int ROUNDS = 12;
    private static final int TAKEN_IN_A_ROUND = 8;
    private static final int HIGHEST_ORDER = 4;
    private static final int MOST_EXTENDED = 10;
    private static final int RETRIED = 100;
    private static final int SWEEPS_IN_A_ROUND = 4;

    /** For each term of a cross. One that is taken by chance gets a high penalty, and does little harm. */
    private static final double LEAST_GAIN = 1;

    /** These bound a round's time, and the memory of all crosses, in rows times crosses. */
    private static final long USES_TRIED = 200_000_000;

    private static final long USES_KEPT = 12_000_000;

    private record Candidate(Cross base, int term) {}

    private record Scored(Candidate candidate, CrossEvidence.Gain gain) {}

    private final Regression regression;
    private final Parallel parallel;
    private final List<CodedTerm> terms;
    private final List<Part> parts;
    private final Map<Set<Object>, Scored> scored = new LinkedHashMap<>();
    private final Set<Set<Object>> taken = new HashSet<>();
    private final Set<Cross> extended = new HashSet<>();
    private float[] variances = {};
    private int crossesLeft;
    private long usesLeft = USES_KEPT;

    private CrossSearch(Regression regression, int mostCrosses, Parallel parallel) {
        this.regression = regression;
        this.parallel = parallel;
        terms = CodedTerm.allOf(regression.examples(), parallel);
        parts = Part.of(regression.examples().schema());
        regression.strongest().forEach(cross -> taken.add(membersOf(cross)));
        crossesLeft = mostCrosses;
    }

    public static void run(Regression regression, int mostCrosses, Parallel parallel) {
        if (mostCrosses > 0) {
            new CrossSearch(regression, mostCrosses, parallel).run();
        }
    }

    private void run() {
        round(extensionsOf(new Cross(List.of(), Optional.empty())));
        boolean found = round(Stream.concat(pairs(), extensions()));
        for (int round = 2; found && round < ROUNDS; round++) {
            found = round(Stream.concat(best(scored.values()).limit(RETRIED).map(Scored::candidate), extensions()));
        }
    }

    /** Returns whether it took any. */
    private boolean round(Stream<Candidate> candidates) {
        if (crossesLeft == 0 || usesLeft <= 0) {
            return false;
        }
        variances = regression.variances();
        Set<Set<Object>> seen = new HashSet<>(taken);
        Map<Cross, List<Candidate>> byBase = candidates
                .filter(candidate -> seen.add(membersOf(crossOf(candidate))))
                .collect(Collectors.groupingBy(Candidate::base, LinkedHashMap::new, Collectors.toList()));
        List<Scored> found = parallel.map(List.copyOf(byBase.values()), this::score).stream()
                .flatMap(List::stream)
                .toList();
        found.forEach(one -> scored.put(membersOf(crossOf(one.candidate())), one));
        int count = 0;
        for (Scored first : best(found).limit(4L * TAKEN_IN_A_ROUND).toList()) {
            // Those that were just taken may have explained it.
            Scored now = count == 0 ? first : score(List.of(first.candidate())).getFirst();
            if (isWorthwhile(now) && crossesLeft > 0 && usesLeft > 0) {
                take(now);
                if (++count == TAKEN_IN_A_ROUND) {
                    break;
                }
            }
        }
        regression.sweep(count > 0 ? SWEEPS_IN_A_ROUND : 0);
        return count > 0;
    }

    /** They have one base. */
    private List<Scored> score(List<Candidate> candidates) {
        var evidence = new CrossEvidence(
                CrossCells.of(candidates.getFirst().base(), regression.examples()), regression.residuals(), variances);
        return candidates.stream()
                .map(candidate -> new Scored(candidate, evidence.with(terms.get(candidate.term()))))
                .toList();
    }

    private void take(Scored found) {
        Cross cross = crossOf(found.candidate());
        CellGroup group = regression.add(
                CrossCells.of(cross, regression.examples()),
                new Penalty(Prior.ofCross(false), 2 * found.gain().penalty()));
        group.step(regression.residuals());
        group.addVariances(regression.residuals(), variances);
        taken.add(membersOf(cross));
        scored.remove(membersOf(cross));
        crossesLeft--;
        usesLeft -= group.cells().rows().length;
    }

    private Stream<Scored> best(Collection<Scored> among) {
        return among.stream()
                .filter(this::isWorthwhile)
                .sorted(Comparator.comparingDouble(one -> -one.gain().logEvidence()))
                .toList()
                .stream();
    }

    private boolean isWorthwhile(Scored one) {
        return one.gain().logEvidence() > LEAST_GAIN * (one.candidate().base().order() + 1);
    }

    /** Two columns may matter only together, so this does not ask what they do alone. With very many, it takes a sample. */
    private Stream<Candidate> pairs() {
        int[] usual = IntStream.range(0, terms.size())
                .filter(term -> terms.get(term).isUsual())
                .toArray();
        // Sorting the rows by a base costs as much as trying some dozen terms.
        long bases = Math.max(
                1, USES_TRIED / ((usual.length + 12L) * regression.examples().size()));
        return IntStream.of(usual)
                .boxed()
                .sorted(Comparator.comparingLong(term -> Hashes.at(term, 0)))
                .limit(2 * bases)
                .flatMap(term -> extensionsOf(Cross.of(terms.get(term).term())))
                .filter(candidate -> terms.get(candidate.term()).isUsual());
    }

    private Stream<Candidate> extensions() {
        long room = Math.clamp(
                USES_TRIED / ((terms.size() + 1L) * regression.examples().size()), 1, MOST_EXTENDED);
        List<Cross> strongest = regression
                .strongest()
                .filter(cross -> cross.order() < HIGHEST_ORDER && !extended.contains(cross))
                .limit(room)
                .toList();
        extended.addAll(strongest);
        return strongest.stream().flatMap(this::extensionsOf);
    }

    private Stream<Candidate> extensionsOf(Cross base) {
        return IntStream.range(0, terms.size())
                .filter(term -> !reads(base, parts.get(terms.get(term).part())))
                .mapToObj(term -> new Candidate(base, term));
    }

    private static boolean reads(Cross cross, Part part) {
        return cross.list().filter(list -> list.bag() == part.bag()).isPresent()
                || cross.terms().stream()
                        .anyMatch(term -> term instanceof Term.Bins bins
                                ? bins.number() == part.number()
                                : term instanceof Term.Whole whole && whole.bag() == part.bag());
    }

    private Cross crossOf(Candidate candidate) {
        return candidate.base().with(terms.get(candidate.term()).term());
    }

    /** The order of the terms changes no cell. */
    private static Set<Object> membersOf(Cross cross) {
        return Stream.<Object>concat(cross.terms().stream(), cross.list().stream())
                .collect(Collectors.toSet());
    }
}
