package dev.sparrow.serve.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.JsonCells;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a body that is one JSON object, as leniently as a JSON Lines file is read. */
final class JsonBody {
    /** The body's object and its list of instances stand around a row. */
    private static final int AROUND_A_ROW = 2;

    static final JsonFactory FACTORY = JsonCells.factory()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(ServerLimits.NESTING + AROUND_A_ROW)
                    .maxNameLength(1024)
                    .maxStringLength(1 << 20)
                    .build())
            .build();

    @FunctionalInterface
    interface Fields {
        /** The parser stands at the start of the field's value, and is left at its end. */
        void read(String name, JsonParser parser) throws IOException;
    }

    private JsonBody() {}

    /** Refuses any field but the known ones, since a misspelt one would change the answer in silence. */
    static void read(Body body, List<String> known, String example, Fields fields) {
        try (JsonParser parser = FACTORY.createParser(body.bytes(), body.from(), body.to() - body.from())) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.badRequest("The body has to be a JSON object, such as " + example + ".");
            }
            Set<String> seen = new HashSet<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (!known.contains(name)) {
                    throw Refusal.badRequest(
                            "The body has the field " + Wording.quote(name) + ", but takes only " + Wording.some(known)
                                    + "." + Wording.didYouMean(name, known) + " Write it like " + example + ".");
                }
                if (!seen.add(name)) {
                    throw Refusal.badRequest("The body has the field " + Wording.quote(name) + " twice.");
                }
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    fields.read(name, parser);
                }
            }
            if (parser.nextToken() != null) {
                throw Refusal.badRequest(
                        "The body goes on after its object. Send one object, such as " + example + ".");
            }
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            throw Refusal.badRequest("The body is not JSON that Sparrow can read"
                    + (place == null ? "" : ", at line " + place.getLineNr() + ", character " + place.getColumnNr())
                    + ": " + JsonCells.reason(e) + ".");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
