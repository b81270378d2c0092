package dev.sparrow.data.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.model.internal.encoding.Cells;
import dev.sparrow.model.internal.encoding.JsonCells;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a JSON object is a row, for the first pass and for the later ones. */
final class JsonRows {
    static final JsonFactory FACTORY = JsonCells.factory()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.ROW_BYTES)
                    .maxNestingDepth(Limits.NESTING)
                    .build())
            .build();

    @FunctionalInterface
    interface Visitor {
        /** The parser stands at a single value or at the start of a list, and is left at its end. */
        void cell(String column) throws IOException;
    }

    private JsonRows() {}

    /** The parser stands at the object's start. The fields of an inner object are columns such as {@code geo.city}, and {@code onObject} hears {@code geo}. */
    static void walk(JsonParser parser, String prefix, Consumer<String> onObject, Visitor visitor) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = prefix.isEmpty()
                    ? parser.currentName().strip()
                    : prefix + parser.currentName().strip();
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                onObject.accept(name);
                walk(parser, name + ".", onObject, visitor);
            } else {
                visitor.cell(name);
            }
        }
    }

    static BadInputException refusal(Path path, long line, JsonProcessingException fault) {
        return new BadInputException(
                path + ", line " + line + ": this is not JSON that Sparrow can read: " + JsonCells.reason(fault)
                        + ". Write one whole object on each line, in UTF-8.",
                fault);
    }

    /** Adds the value that the parser stands at, unless the cells are null. */
    static void add(JsonParser parser, @Nullable Cells cells) throws IOException {
        if (cells == null) {
            parser.skipChildren();
        } else if (parser.isExpectedStartArrayToken()) {
            String name = parser.currentName();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                if (parser.currentToken().isStructStart()) {
                    throw nested(name);
                }
                JsonCells.addSingle(parser, cells.items());
            }
            cells.endList();
        } else {
            JsonCells.addSingle(parser, cells);
        }
    }

    /** Reads to the end of the list that the parser stands at, and returns whether it holds lists or objects. */
    static boolean skipList(JsonParser parser) throws IOException {
        boolean isNested = false;
        // A parser checks only the strings that it is asked for.
        for (int depth = 1; depth > 0; parser.finishToken()) {
            JsonToken token = parser.nextToken();
            isNested |= token.isStructStart();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
        return isNested;
    }

    static BadRowException nested(String column) {
        return new BadRowException(
                "the list " + Wording.quote(column) + " holds lists or objects, which no feature is made of.");
    }
}
