package dev.sparrow.model.internal.encoding;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sparrow.config.internal.Wording;
import java.io.IOException;

/** How JSON values become cells, alike in a file, in a stream and in a request. */
public final class JsonCells {
    /** The most objects and lists inside each other in a row. */
    public static final int NESTING = 64;

    private JsonCells() {}

    /** For UTF-8, with the NaN that Python writes for a missing number. */
    public static JsonFactoryBuilder factory() {
        return new JsonFactoryBuilder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .disable(JsonFactory.Feature.CHARSET_DETECTION);
    }

    /** Adds the single value that the parser stands at. A number keeps its digits, so no id passes through floating point. */
    public static void addSingle(JsonParser parser, Cells cells) throws IOException {
        switch (parser.currentToken()) {
            case VALUE_NULL -> cells.addMissing();
            case VALUE_STRING -> cells.addText(Cells.TEXT, parser.getText());
            default -> cells.addText(Cells.PLAIN_TEXT, parser.getText());
        }
    }

    /** The library's words, safe to print, and without those that name its own classes and options. */
    public static String reason(JsonProcessingException fault) {
        String text = String.valueOf(fault.getOriginalMessage());
        if (fault instanceof JsonEOFException) {
            return "it ends in the middle of a value";
        }
        if (text.startsWith("Document nesting depth")) {
            return "its objects and lists are nested over " + NESTING + " deep";
        }
        return Wording.printable(text.replaceFirst(", from `[^`]*`", "")
                .replaceFirst(
                        "(?s)(: enable `| \\(for | \\(start marker| \\(not recognized as| \\(consider enabling).*",
                        ""));
    }
}
