package dev.sparrow.runtime.internal.tune;

import com.typesafe.config.Config;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.runtime.internal.assignment.Assignment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses the next trial, from those before it and the time that is left. So a resumed search goes on as it would have. */
final class SearchSpace {
    /** Trials of the network are cheaper, and it has more settings. */
    private static final int TRIALS_FOR_EACH_OF_MEMBERS = 3;

    private final Overrides given;
    private final Config fixed;
    private final NetworkSpace networks;
    private final boolean hasEnsemble;

    SearchSpace(Overrides given, Assignment first) {
        this.given = given;
        fixed = given.given();
        networks = new NetworkSpace(first, fixed::hasPath);
        hasEnsemble = first.hasEnsemble();
    }

    /** Those that the user has left open. */
    List<String> keys() {
        return Stream.concat(
                        networks.keys().stream(),
                        MemberSpace.KEYS.stream().filter(key -> hasEnsemble && !fixed.hasPath(key)))
                .toList();
    }

    /** The user's, with those of a trial. */
    Settings settingsWith(Map<String, String> searched) {
        Overrides all = given;
        for (Map.Entry<String, String> entry : searched.entrySet()) {
            all = all.with(entry.getKey(), entry.getValue());
        }
        return all.settings();
    }

    /** Empty if nothing is left that is likely to end in so many seconds. */
    Optional<Candidate> next(List<Trial> trials, Standing standing, double room) {
        Map<String, String> best = standing.best().settings();
        Optional<Candidate> network = networks.next(trials, standing.leader().settings(), best)
                .filter(_ -> standing.best().networkSeconds() / 2 < room);
        if (!hasEnsemble) {
            return network;
        }
        var members = new MemberSpace(fixed::hasPath, standing.usualTrees());
        Function<List<MemberSpace.Move>, Optional<Candidate>> firstThatFits = moves -> moves.stream()
                .filter(move -> move.cost() * standing.best().memberSeconds() < room)
                .map(move -> Candidate.of(move.kind(), best, move.change()))
                .filter(candidate -> !candidate.settings().equals(best))
                .findFirst();
        Optional<Candidate> other = firstThatFits.apply(members.other(trials));
        return firstThatFits
                .apply(members.larger(trials, settingsWith(best)))
                .or(() -> trials.size() % TRIALS_FOR_EACH_OF_MEMBERS == 0
                        ? other.or(() -> network)
                        : network.or(() -> other));
    }
}
