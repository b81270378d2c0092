package dev.sparrow.model.internal.additive;

import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.hash.Hashes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Sorts rows into cells, each of which has a weight: one cell for each combination of the terms' values.
 *
 * @param list if present, a row is in one such cell for each id of that list, and counts there by the id's weight
 */
public record Cross(List<Term> terms, Optional<Ids> list) {
    /** The ids of a bag, whose weights are divided by their count if {@code mean} is set. */
    public record Ids(@Within int bag, boolean mean) {}

    public static Cross of(Term term) {
        return new Cross(List.of(term), Optional.empty());
    }

    public static Cross ofList(int bag, boolean mean) {
        return new Cross(List.of(), Optional.of(new Ids(bag, mean)));
    }

    public Cross with(Term term) {
        return new Cross(Stream.concat(terms.stream(), Stream.of(term)).toList(), list);
    }

    /** How many columns it crosses. */
    public int order() {
        return terms.size() + (list.isPresent() ? 1 : 0);
    }

    /** A cell's key starts as 0, and takes in the value of each term, and last the list's id. */
    public static long keyWith(long key, long value) {
        return Hashes.at(key, value);
    }
}
