package dev.sparrow.data.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.model.internal.encoding.Cells;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a JSON object is a row, for the first pass and for the later ones. */
final class JsonRows {
    static final JsonFactory FACTORY = JsonFactory.builder()
            // Python writes NaN for a missing number.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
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

    /** The parser stands at the object's start. The fields of an inner object are columns such as {@code geo.city}. */
    static void walk(JsonParser parser, String prefix, Visitor visitor) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = prefix.isEmpty()
                    ? parser.currentName().strip()
                    : prefix + parser.currentName().strip();
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                walk(parser, name + ".", visitor);
            } else {
                visitor.cell(name);
            }
        }
    }

    static BadInputException refusal(Path path, long line, JsonProcessingException fault) {
        return new BadInputException(
                path + ", line " + line + ": this is not JSON that Sparrow can read: "
                        + Wording.printable(reason(fault)) + ". Write one whole object on each line, in UTF-8.",
                fault);
    }

    /** The library's words, without those that name its own classes and options. */
    static String reason(JsonProcessingException fault) {
        String text = String.valueOf(fault.getOriginalMessage());
        if (fault instanceof JsonEOFException) {
            return "the file ends in the middle of a value";
        }
        if (text.startsWith("Document nesting depth")) {
            return "its objects and lists are nested over " + Limits.NESTING + " deep";
        }
        return text.replaceFirst(", from `[^`]*`", "")
                .replaceFirst(
                        "(?s)(: enable `| \\(for | \\(start marker| \\(not recognized as| \\(consider enabling).*", "");
    }

    /** Adds the value that the parser stands at, unless the cells are null. */
    static void add(JsonParser parser, @Nullable Cells cells) throws IOException {
        if (cells == null) {
            parser.skipChildren();
            return;
        }
        switch (parser.currentToken()) {
            case VALUE_NULL -> cells.addMissing();
            case VALUE_STRING -> cells.addText(Cells.TEXT, parser.getText());
            case START_ARRAY -> {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    if (parser.currentToken().isStructStart()) {
                        throw new BadRowException("the list "
                                + Wording.quote(String.valueOf(parser.getParsingContext()
                                        .getParent()
                                        .getParent()
                                        .getCurrentName()))
                                + " holds lists or objects, which no feature is made of.");
                    }
                    add(parser, cells.items());
                }
                cells.endList();
            }
            default -> cells.addText(Cells.PLAIN_TEXT, parser.getText());
        }
    }
}
