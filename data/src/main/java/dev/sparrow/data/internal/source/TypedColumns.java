package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The columns of a typed file, in the order in which they first appear. */
public final class TypedColumns {
    public static final int LONGEST_NAME = 1024;

    private final Path path;
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();
    private final Set<String> leftOut = new LinkedHashSet<>();

    private final List<Header.Type> types = new ArrayList<>();

    public TypedColumns(Path path) {
        this.path = path;
    }

    public int position(String name) {
        Integer known = positions.get(name);
        if (known != null) {
            return known;
        }
        if (names.size() == Limits.COLUMNS) {
            throw new BadInputException(path + " has more than " + Wording.count(Limits.COLUMNS)
                    + " columns, which is the limit. Leave some out of the file.");
        }
        if (name.length() > LONGEST_NAME) {
            throw new BadInputException(path + ": the column name " + Wording.quote(name) + " is longer than "
                    + Wording.count(LONGEST_NAME) + " characters. Shorten it.");
        }
        positions.put(name, names.size());
        names.add(name);
        types.add(Header.Type.OTHER_VALUES);
        return names.size() - 1;
    }

    /** The column holds what no feature can be made of. It is then as if the file did not have it. */
    public void leaveOut(String name) {
        position(name);
        leftOut.add(name);
    }

    /** Adds a column of a schema, where no name may come twice. */
    public int add(String name, Header.Type type) {
        if (positions.containsKey(name) && !name.isEmpty()) {
            throw twice(path.toString(), name);
        }
        positions.remove(name);
        int position = position(name);
        types.set(position, type);
        return position;
    }

    public int addIfAbsent(String name, Header.Type type) {
        Integer known = positions.get(name);
        return known != null ? known : add(name, type);
    }

    public static BadInputException twice(String place, String name) {
        return new BadInputException(
                place + ": two columns are named " + Wording.quote(name) + ". Give each a name of its own.");
    }

    public Header.Type type(int position) {
        return types.get(position);
    }

    public void setType(int position, Header.Type type) {
        types.set(position, type);
    }

    public String name(int position) {
        return names.get(position);
    }

    /** Refuses a file with no column. */
    public Header header(boolean isSparse) {
        if (names.isEmpty()) {
            throw new BadInputException(path + " has no column that Sparrow can read.");
        }
        List<String> kept =
                names.stream().map(name -> leftOut.contains(name) ? "" : name).toList();
        return new Header(kept, List.copyOf(types), "", isSparse);
    }

    public Optional<String> note() {
        return leftOut.isEmpty()
                ? Optional.empty()
                : Optional.of(path + ": columns that hold neither single values nor flat lists are left out: "
                        + Wording.some(leftOut) + ".");
    }
}
