package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.Layout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The columns of a typed file, in the order in which they first appear. */
final class TypedColumns {
    private static final int LONGEST_NAME = 1024;

    private final Path path;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private final Set<String> leftOut = new LinkedHashSet<>();

    private final BitSet fractions = new BitSet();

    TypedColumns(Path path) {
        this.path = path;
    }

    int position(String name) {
        Integer known = positions.get(name);
        if (known != null) {
            return known;
        }
        if (names.size() == Layout.MAX_COLUMNS) {
            throw new BadInputException(path + " has more than " + Wording.count(Layout.MAX_COLUMNS)
                    + " columns, which is the limit. Leave some out of the file.");
        }
        if (name.length() > LONGEST_NAME) {
            throw new BadInputException(path + ": the column name " + Wording.quote(name) + " is longer than "
                    + Wording.count(LONGEST_NAME) + " characters. Shorten it.");
        }
        positions.put(name, names.size());
        names.add(name);
        return names.size() - 1;
    }

    /** The column holds what no feature can be made of. It is then as if the file did not have it. */
    void leaveOut(String name) {
        position(name);
        leftOut.add(name);
    }

    /** The column holds fractions as numbers, which no spelling applies to. */
    void markFraction(int position) {
        fractions.set(position);
    }

    Set<Integer> fractions() {
        return fractions.stream().boxed().collect(Collectors.toUnmodifiableSet());
    }

    String name(int position) {
        return names.get(position);
    }

    List<String> names() {
        return names.stream().map(name -> leftOut.contains(name) ? "" : name).toList();
    }

    Optional<String> note() {
        return leftOut.isEmpty()
                ? Optional.empty()
                : Optional.of(path + ": columns that hold neither single values nor flat lists are left out: "
                        + Wording.some(leftOut) + ".");
    }
}
