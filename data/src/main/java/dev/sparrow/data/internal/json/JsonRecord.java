package dev.sparrow.data.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.data.internal.source.TypedColumns;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.JsonCells;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One JSON object that stands alone, such as a line or a message. A fault in it concerns no other. */
public final class JsonRecord {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final byte[] text;
    private final int from;
    private final int to;

    JsonRecord(byte[] text, int from, int to) {
        this.text = text;
        this.from = from;
        this.to = to;
    }

    public static JsonRecord of(byte[] text) {
        int marked = BYTE_ORDER_MARK.length;
        return new JsonRecord(
                text,
                text.length >= marked && Arrays.equals(text, 0, marked, BYTE_ORDER_MARK, 0, marked) ? marked : 0,
                text.length);
    }

    /** Why a file could not have it as a row. */
    public Optional<String> fault() {
        return fault(Set.of(), List.of());
    }

    /** The same for a file with these columns, of which the {@code singles} hold no lists. */
    Optional<String> fault(Set<String> columns, List<String> singles) {
        Set<String> names = new HashSet<>();
        try (JsonParser parser = parser()) {
            walk(parser, _ -> {}, name -> {
                if (!names.add(name)) {
                    throw twice(name);
                }
                if (name.length() > TypedColumns.LONGEST_NAME) {
                    throw new BadRowException("the name " + Wording.quote(name) + " is too long.");
                }
                boolean isList = parser.isExpectedStartArrayToken();
                if (isList && JsonRows.skipList(parser) && columns.contains(name)) {
                    throw JsonRows.nested(name);
                }
                if (isList && singles.contains(name)) {
                    throw new BadRowException(Wording.quote(name) + " is a list, where the other rows have a number.");
                }
                parser.finishToken();
            });
            return Optional.empty();
        } catch (BadRowException e) {
            return Optional.ofNullable(e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds each value to the cells that the function gives for its column, if any. Throws {@link BadRowException}. */
    public void read(Function<String, @Nullable Cells> columns) {
        read(columns, _ -> {});
    }

    /** The same, where {@code onObject} hears the name of each inner object. */
    void read(Function<String, @Nullable Cells> columns, Consumer<String> onObject) {
        try (JsonParser parser = parser()) {
            walk(parser, onObject, name -> JsonRows.add(parser, columns.apply(name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Call it only if it has no fault. Its line ends then lie between values, and can go. */
    public void writeAsLine(OutputStream output) throws IOException {
        for (int at = from; at < to; at++) {
            output.write(text[at] == '\n' || text[at] == '\r' ? ' ' : text[at]);
        }
        output.write('\n');
    }

    public static BadRowException twice(String column) {
        return new BadRowException("two columns are named " + Wording.quote(column) + ".");
    }

    boolean isBlank() {
        return IntStream.range(from, to).allMatch(at -> Character.isWhitespace(text[at]));
    }

    JsonParser parser() throws IOException {
        return JsonRows.FACTORY.createParser(text, from, to - from);
    }

    private void walk(JsonParser parser, Consumer<String> onObject, JsonRows.Visitor visitor) throws IOException {
        if (to - from > Limits.ROW_BYTES) {
            throw new BadRowException("it is longer than " + Wording.bytes(Limits.ROW_BYTES) + ", which is the limit.");
        }
        try {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw new BadRowException("it is not a JSON object.");
            }
            JsonRows.walk(parser, "", onObject, visitor);
            if (parser.nextToken() != null) {
                throw new BadRowException("it goes on after its object.");
            }
        } catch (JsonProcessingException e) {
            throw new BadRowException("this is not JSON that Sparrow can read: " + JsonCells.reason(e) + ".");
        }
    }
}
