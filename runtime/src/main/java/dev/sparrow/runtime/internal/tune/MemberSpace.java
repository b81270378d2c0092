package dev.sparrow.runtime.internal.tune;

import dev.sparrow.config.internal.EnsembleSettings;
import dev.sparrow.config.internal.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The changes to try in an ensemble's trees and crosses. Each is tried once, on top of the best trial. */
final class MemberSpace {
    private static final String DEPTHS = "model.tree-depths";
    private static final String TREES = "model.trees";
    private static final String RATE = "model.tree-rate";
    private static final String CROSSES = "model.crosses";

    static final List<String> KEYS = List.of(DEPTHS, TREES, RATE, CROSSES);

    /** A forest that is allowed fewer has been given longer steps to make up for it. */
    private static final int AMPLE_TREES = 1000;

    /** @param cost its time, as a multiple of the time that the best trial's members took */
    record Move(Candidate.Kind kind, Map<String, String> change, double cost) {}

    private final Predicate<String> isFixed;
    private final int usualTrees;

    /** {@code usualTrees} is what the first trial allowed each forest. */
    MemberSpace(Predicate<String> isFixed, int usualTrees) {
        this.isFixed = isFixed;
        this.usualTrees = usualTrees;
    }

    /** Averaging over depths and taking shorter steps help a little on almost any log. */
    List<Move> larger(List<Trial> trials, Settings best) {
        List<Move> moves = new ArrayList<>();
        if (trials.stream().noneMatch(trial -> trial.change().containsKey(DEPTHS))) {
            add(moves, Candidate.Kind.MORE_TREES, DEPTHS, "[4, 6, 8]", trees(4.0 / 3, 3), 3.5);
            add(moves, Candidate.Kind.MORE_TREES, DEPTHS, "[5, 7]", trees(1, 2), 2);
        }
        int depths = best.ensemble().depths().size();
        if (usualTrees < AMPLE_TREES) {
            add(moves, Candidate.Kind.MORE_TREES, TREES, trees(3, depths), "", 2.5);
        } else {
            add(moves, Candidate.Kind.MORE_TREES, RATE, "0.03", trees(2.5, depths), 1.7);
        }
        return untried(moves, trials);
    }

    /** Each of these helps on some logs, and harms on others. */
    List<Move> other(List<Trial> trials) {
        List<Move> moves = new ArrayList<>();
        add(moves, Candidate.Kind.OTHER_MEMBERS, DEPTHS, "[8]", trees(4, 1), 1.5);
        add(moves, Candidate.Kind.OTHER_MEMBERS, CROSSES, "256", "", 1.5);
        add(moves, Candidate.Kind.OTHER_MEMBERS, DEPTHS, "[3, 4, 5]", trees(2, 3), 1.5);
        add(moves, Candidate.Kind.OTHER_MEMBERS, RATE, "0.1", "", 1);
        add(moves, Candidate.Kind.OTHER_MEMBERS, CROSSES, "8", "", 1);
        return untried(moves, trials);
    }

    /** {@code trees} is empty to leave their count as it is. */
    private void add(List<Move> moves, Candidate.Kind kind, String key, String value, String trees, double cost) {
        if (isFixed.test(key) || (usualTrees == 0 && !key.equals(CROSSES))) {
            return;
        }
        moves.add(new Move(
                kind,
                trees.isEmpty() || isFixed.test(TREES) ? Map.of(key, value) : Map.of(key, value, TREES, trees),
                cost));
    }

    private String trees(double factor, int depths) {
        return String.valueOf(Math.min(Math.round(factor * usualTrees), EnsembleSettings.MOST_TREES / (2 * depths)));
    }

    private static List<Move> untried(List<Move> moves, List<Trial> trials) {
        return moves.stream()
                .filter(move -> trials.stream().noneMatch(trial -> isSame(move.change(), trial.change())))
                .toList();
    }

    /** The count of trees follows from the best trial, so it does not make a move new. */
    private static boolean isSame(Map<String, String> move, Map<String, String> change) {
        return move.keySet().equals(change.keySet())
                && move.entrySet().stream()
                        .allMatch(entry ->
                                entry.getKey().equals(TREES) || entry.getValue().equals(change.get(entry.getKey())));
    }
}
