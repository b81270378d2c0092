package dev.sparrow.serve.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.retrieval.Ranked;
import dev.sparrow.model.internal.retrieval.SearchingModel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** The body of a request to recommend. For one thread. */
final class RecommendRequest {
    private static final List<String> FIELDS =
            List.of("user", "items", "similar_to", "top", "keep_seen", "only", "exclude");
    private static final String EXAMPLE = "{\"user\": \"u42\", \"top\": 10}";

    private final int idLimit;
    private final List<SearchingModel.Subject> subjects = new ArrayList<>();
    private int top = 10;
    private boolean keepsSeen;
    private Optional<List<String>> only = Optional.empty();
    private List<String> excluded = List.of();

    /** Throws {@link Refusal}. A list may have so many ids. */
    RecommendRequest(Body body, int idLimit) {
        this.idLimit = idLimit;
        JsonBody.read(body, FIELDS, EXAMPLE, this::read);
        if (subjects.size() != 1) {
            throw Refusal.badRequest("Give just one of \"user\", \"items\" and \"similar_to\", as in " + EXAMPLE + ".");
        }
    }

    Ranked searchIn(SearchingModel model) {
        IntPredicate allowed = among(excluded, model.items()).negate();
        return model.top(
                subjects.getFirst(),
                keepsSeen,
                only.map(ids -> among(ids, model.items()).and(allowed)).orElse(allowed),
                top);
    }

    private static IntPredicate among(List<String> ids, Vocabulary items) {
        int[] sorted = ids.stream().mapToInt(items::find).sorted().toArray();
        return item -> Arrays.binarySearch(sorted, item) >= 0;
    }

    private void read(String field, JsonParser parser) throws IOException {
        switch (field) {
            case "user" -> subjects.add(new SearchingModel.Subject.User(id(field, parser)));
            case "items" -> subjects.add(new SearchingModel.Subject.History(ids(field, parser)));
            case "similar_to" -> subjects.add(new SearchingModel.Subject.SimilarTo(id(field, parser)));
            case "only" -> only = Optional.of(ids(field, parser));
            case "exclude" -> excluded = ids(field, parser);
            case "top" -> {
                require(
                        parser.isExpectedNumberIntToken() && parser.getNumberType() == JsonParser.NumberType.INT,
                        field,
                        "a whole number from 1 to " + Wording.count(Ranked.MOST_ITEMS));
                top = Ranked.requireTop(parser.getIntValue(), Wording.quote(field));
            }
            default -> {
                require(parser.currentToken().isBoolean(), field, "true or false");
                keepsSeen = parser.getBooleanValue();
            }
        }
    }

    private List<String> ids(String field, JsonParser parser) throws IOException {
        require(parser.isExpectedStartArrayToken(), field, "a list of ids");
        List<String> ids = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (ids.size() == idLimit) {
                throw Refusal.tooLarge(Wording.quote(field) + " has more than " + Wording.count(idLimit)
                        + " ids, which is the limit. Shorten it, or start the server with a larger --max-rows.");
            }
            ids.add(id(field, parser));
        }
        return ids;
    }

    private static String id(String field, JsonParser parser) throws IOException {
        require(
                parser.hasToken(JsonToken.VALUE_STRING) || parser.currentToken().isNumeric(),
                field,
                "ids as text or numbers");
        return parser.getText();
    }

    private static void require(boolean holds, String field, String wanted) {
        if (!holds) {
            throw Refusal.badRequest(Wording.quote(field) + " takes " + wanted + ".");
        }
    }
}
