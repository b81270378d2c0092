package dev.sparrow.data.internal.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.data.internal.source.TypedColumns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The columns of a JSON file, and the shapes of their values. Where broken lines are skipped, a few odd rows do not decide a column. */
final class JsonColumns {
    /** In a column of numbers, lists or objects in at most one row of so many are slips. */
    private static final int ROWS_PER_SLIP = 100;

    /** So many rare keys are data, such as the ids of a map, and no columns. */
    private static final int MOST_RARE_KEYS = 256;

    private static final int ROWS_PER_RARE_KEY = 200;

    private static final class Shapes {
        long values;
        long numbers;
        long lists;
        long nested;
        boolean hasNumber;

        /** The inner object that it was first seen in, or empty. */
        final String object;

        Shapes(String column, String key) {
            object = column.substring(
                    0, Math.max(0, column.length() - key.strip().length() - 1));
        }

        /** That object, and those around it. */
        Stream<String> objects() {
            return Stream.iterate(
                    object, name -> !name.isEmpty(), name -> name.substring(0, Math.max(0, name.lastIndexOf('.'))));
        }
    }

    private final TypedColumns columns;
    private final boolean forgives;
    private final Map<String, Shapes> shapes = new HashMap<>();
    private final BitSet seen = new BitSet();

    JsonColumns(Path file, boolean forgives) {
        columns = new TypedColumns(file);
        this.forgives = forgives;
    }

    /** The parser stands at an object's start. {@code place} names that in a message. */
    void addRow(JsonParser parser, Supplier<String> place) throws IOException {
        seen.clear();
        JsonRows.walk(parser, "", _ -> {}, name -> {
            if (forgives && shapes.size() == Limits.COLUMNS && !shapes.containsKey(name)) {
                parser.skipChildren();
            } else {
                add(parser, name, place);
            }
        });
    }

    /** Those whose values are single but for some rows, which are bad. */
    List<String> singles() {
        return named(own -> forgives
                && own.lists > 0
                && own.lists + own.numbers == own.values
                && own.lists * ROWS_PER_SLIP <= own.values);
    }

    /** Those that have a number in some row, typed or as a string. */
    List<String> withNumbers() {
        return named(own -> own.hasNumber);
    }

    /** Whether some rows are bad for the shape of a value. */
    boolean hasOddRows() {
        return !singles().isEmpty()
                || !named(own -> own.nested > 0 && !isNested(own)).isEmpty();
    }

    Header header(long rows, ReadOptions options, Consumer<String> note) {
        named(this::isNested).forEach(columns::leaveOut);
        columns.note().ifPresent(note);
        Header all = columns.header(options.keysMayLack());
        Set<String> dropped = new HashSet<>(named(this::isInSlip));
        dropped.removeIf(options::names);
        dropped.addAll(nullOrObjects());
        List<String> rare = named(own -> forgives && own.values * ROWS_PER_RARE_KEY <= rows);
        if (rare.size() > MOST_RARE_KEYS) {
            note.accept(Wording.count(rare.size()) + " keys that hardly any row has are left out, such as "
                    + Wording.quote(Collections.min(rare)) + ". To learn from a map, write it as a list.");
            dropped.addAll(rare);
        }
        int[] kept = IntStream.range(0, all.columns().size())
                .filter(at -> !dropped.contains(columns.name(at)))
                .toArray();
        return new Header(
                IntStream.of(kept).mapToObj(all.columns()::get).toList(),
                IntStream.of(kept).mapToObj(all.types()::get).toList(),
                "",
                all.isSparse());
    }

    /** Whether it is a field of objects that a few rows have in the place of a number. */
    private boolean isInSlip(Shapes own) {
        return own.objects()
                .map(shapes::get)
                .anyMatch(outer -> outer != null && outer.hasNumber && own.values * ROWS_PER_SLIP <= outer.values);
    }

    /** The keys that hold only objects and nulls. As columns, they would pass for those of a model and be missing in every row. */
    private List<String> nullOrObjects() {
        Set<String> objects = shapes.values().stream().flatMap(Shapes::objects).collect(Collectors.toSet());
        return named(own -> own.values == 0).stream().filter(objects::contains).toList();
    }

    private boolean isNested(Shapes own) {
        return forgives ? 2 * own.nested > own.values : own.nested > 0;
    }

    /** In the order of the columns. */
    private List<String> named(Predicate<Shapes> wanted) {
        return IntStream.range(0, shapes.size())
                .mapToObj(columns::name)
                .filter(name -> wanted.test(requireNonNull(shapes.get(name))))
                .toList();
    }

    /** A string only has to start like one, since its spelling is not known yet. NaN is a missing value. */
    private static boolean isNumber(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.VALUE_STRING) {
            return parser.currentToken().isNumeric() && !parser.isNaN();
        }
        char[] text = parser.getTextCharacters();
        int end = parser.getTextOffset() + parser.getTextLength();
        int at = parser.getTextOffset();
        while (at < end
                && ("+-., ".indexOf(text[at]) >= 0 || Character.getType(text[at]) == Character.CURRENCY_SYMBOL)) {
            at++;
        }
        return at < end && Character.isDigit(text[at]);
    }

    private void add(JsonParser parser, String name, Supplier<String> place) throws IOException {
        int column = columns.position(name);
        if (seen.get(column)) {
            throw TypedColumns.twice(place.get(), name);
        }
        seen.set(column);
        String key = parser.currentName();
        Shapes own = shapes.computeIfAbsent(name, _ -> new Shapes(name, key));
        own.values += parser.currentToken() == JsonToken.VALUE_NULL ? 0 : 1;
        own.numbers += parser.currentToken().isNumeric() ? 1 : 0;
        own.hasNumber = own.hasNumber || isNumber(parser);
        switch (parser.currentToken()) {
            case VALUE_NUMBER_FLOAT -> columns.setType(column, Header.Type.FRACTIONS);
            case VALUE_STRING -> {
                parser.finishToken();
                if (columns.type(column) != Header.Type.FRACTIONS) {
                    columns.setType(column, Header.Type.TEXT);
                }
            }
            case START_ARRAY -> {
                own.lists++;
                own.nested += JsonRows.skipList(parser) ? 1 : 0;
            }
            default -> {}
        }
    }
}
