package dev.sparrow.data.internal.stream;

import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The places of a stream by name, in the order in which they came. It hands on what has changed, since a folder may have very many. */
public final class Places {
    /** An empty place is one that has been forgotten. */
    public record Change(String name, Optional<Place> place) {}

    private final Map<String, Place> byName = new LinkedHashMap<>();
    private final Set<String> changed = new LinkedHashSet<>();

    public Places(List<Place> places) {
        places.forEach(place -> byName.put(place.name(), place));
    }

    public List<Place> all() {
        return List.copyOf(byName.values());
    }

    public void apply(Change change) {
        change.place().ifPresentOrElse(place -> byName.put(change.name(), place), () -> byName.remove(change.name()));
    }

    public Optional<Place> get(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    void put(Place place) {
        if (!place.equals(byName.put(place.name(), place))) {
            changed.add(place.name());
        }
    }

    void forget(String name) {
        byName.remove(name);
        changed.add(name);
    }

    /** Takes in a find, and returns what is left to read of it. */
    Place begin(Place found) {
        long next = get(found.name())
                .filter(known -> known.identity().equals(found.identity()))
                .map(Place::next)
                .orElse(0L);
        Place left = found.between(Math.clamp(next, found.next(), found.end()), found.end());
        put(left);
        return left;
    }

    /** Those since the last call. */
    List<Change> takeChanges() {
        List<Change> changes =
                changed.stream().map(name -> new Change(name, get(name))).toList();
        changed.clear();
        return changes;
    }
}
