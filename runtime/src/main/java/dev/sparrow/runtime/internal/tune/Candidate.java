package dev.sparrow.runtime.internal.tune;

import java.util.Map;
import java.util.TreeMap;

/**
 * Settings to try. Values are written as for {@code --set}.
 *
 * @param change what is new in it
 * @param settings all that the search has set, with the change
 */
record Candidate(Kind kind, Map<String, String> change, Map<String, String> settings) {
    static final Candidate DEFAULT = new Candidate(Kind.DEFAULT, Map.of(), Map.of());

    enum Kind {
        DEFAULT,
        /** Another network, with the best trial's regression and trees. */
        NETWORK,
        /** More trees of the same sort, with the best trial's network. They are expected to help. */
        MORE_TREES,
        /** Other trees or crosses, with the best trial's network. */
        OTHER_MEMBERS
    }

    static Candidate of(Kind kind, Map<String, String> base, Map<String, String> change) {
        Map<String, String> settings = new TreeMap<>(base);
        settings.putAll(change);
        return new Candidate(kind, new TreeMap<>(change), settings);
    }

    boolean trainsNetwork() {
        return kind == Kind.DEFAULT || kind == Kind.NETWORK;
    }
}
