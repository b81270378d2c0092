package dev.sparrow.data.internal.source;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Reads JSON objects, one after another or in one array. A number keeps its digits, so no id passes through floating point. */
final class JsonRows {
    private static final int DEEPEST = 64;
    private static final JsonFactory JSON = JsonFactory.builder()
            // Python writes NaN for a missing number.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Layout.MAX_LINE_BYTES)
                    .maxNestingDepth(DEEPEST)
                    .build())
            .build();

    private final JsonParser parser;
    private final TypedRows rows;

    private JsonRows(JsonParser parser, TypedRows rows) {
        this.parser = parser;
        this.rows = rows;
    }

    static void copy(Path path, InputStream text, TypedRows rows) throws IOException {
        try (JsonParser parser = JSON.createParser(text)) {
            try {
                new JsonRows(parser, rows).copyAll();
            } catch (JsonProcessingException e) {
                throw new BadInputException(
                        path + ", line " + parser.currentLocation().getLineNr()
                                + ": this is not JSON that Sparrow can read: " + Wording.printable(reason(e))
                                + ". Write one whole object on each line, in UTF-8.",
                        e);
            }
        }
    }

    /** The library's words, without those that name its own classes and options. */
    private static String reason(JsonProcessingException fault) {
        String text = String.valueOf(fault.getOriginalMessage());
        if (fault instanceof JsonEOFException) {
            return "the file ends in the middle of a value";
        }
        if (text.startsWith("Document nesting depth")) {
            return "its objects and lists are nested over " + DEEPEST + " deep";
        }
        return text.replaceFirst(", from `[^`]*`", "")
                .replaceFirst(
                        "(?s)(: enable `| \\(for | \\(start marker| \\(not recognized as| \\(consider enabling).*", "");
    }

    private void copyAll() throws IOException {
        boolean inArray = parser.nextToken() == JsonToken.START_ARRAY;
        for (JsonToken token = inArray ? parser.nextToken() : parser.currentToken();
                token != null;
                token = parser.nextToken()) {
            if (inArray && token == JsonToken.END_ARRAY) {
                continue;
            }
            rows.moveToLine(parser.currentTokenLocation().getLineNr());
            if (token != JsonToken.START_OBJECT) {
                throw new BadInputException(rows.place() + ": " + Wording.quote(parser.getText())
                        + " does not start a JSON object. Write each row like {\"user\": 7, \"price\": 1.5}.");
            }
            copyObject("");
            rows.endRow();
        }
    }

    /** The fields of an inner object become columns such as {@code geo.city}. */
    private void copyObject(String prefix) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = prefix.isEmpty()
                    ? parser.currentName().strip()
                    : prefix + parser.currentName().strip();
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT) {
                copyObject(name + ".");
            } else if (token == JsonToken.START_ARRAY) {
                copyList(name);
            } else {
                int column = rows.columns().position(name);
                if (token == JsonToken.VALUE_NUMBER_FLOAT) {
                    rows.columns().markFraction(column);
                }
                rows.set(column, value());
            }
        }
    }

    private void copyList(String name) throws IOException {
        var list = new StringBuilder();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (parser.currentToken().isStructStart()) {
                rows.columns().leaveOut(name);
                parser.skipChildren();
            } else {
                rows.addItem(list, value());
            }
        }
        rows.setList(rows.columns().position(name), list);
    }

    private String value() throws IOException {
        return parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText();
    }
}
