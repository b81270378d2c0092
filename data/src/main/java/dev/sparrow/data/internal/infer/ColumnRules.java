package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.FeatureSettings;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Transform;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.NumberEncoder;
import dev.sparrow.model.internal.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides what one column is, from its name, its sample and what the user set. */
final class ColumnRules {
    static final String LIST_SEPARATOR = "|";

    private static final Set<String> ID_WORDS = Set.of(
            "id",
            "ids",
            "uid",
            "uuid",
            "guid",
            "key",
            "code",
            "sku",
            "zip",
            "zipcode",
            "postcode",
            "hash",
            "idx",
            "user",
            "item",
            "movie",
            "product",
            "customer",
            "member",
            "account",
            "session",
            "ad",
            "advertiser",
            "campaign",
            "creative",
            "publisher",
            "site",
            "app",
            "device",
            "shop",
            "store",
            "seller",
            "brand",
            "category",
            "type",
            "author",
            "artist",
            "song",
            "video",
            "article",
            "book",
            "query",
            "tag",
            "city",
            "region",
            "country");
    private static final Set<String> COUNT_WORDS = Set.of("n", "num", "count", "total", "per", "avg", "mean");
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    /** Criteo and Avazu call their anonymous categories C1, C2 and so on. */
    private static final Pattern ANONYMOUS_CATEGORY = Pattern.compile("(?i)(c|cat)_?\\d+");

    /** What pandas calls an index that was saved and read again. */
    private static final Pattern SAVED_INDEX = Pattern.compile("Unnamed: \\d+|__index_level_\\d+__");

    private static final int FEW_VALUES = 128;
    private static final int MANY_NUMBERS = 20;

    private ColumnRules() {}

    static Column.Category category(String name, ColumnSample sample, FeatureSettings.Category given) {
        String separator = given.separator().orElse(sample.holdsLists() ? LIST_SEPARATOR : "");
        Pooling pooling = given.pooling().orElse(separator.isEmpty() ? Pooling.SUM : Pooling.MEAN);
        return new Column.Category(name, given.table().orElse(name), separator, pooling, sample.longestList());
    }

    static Column.Numeric number(String name, ColumnSample sample, Transform transform) {
        Column.Embedding embedding = transform == Transform.AUTO ? embedding(sample) : new Column.Embedding.None();
        double[] sorted = sample.numbers();
        if (transform == Transform.NONE || transform == Transform.LOG1P || sorted.length == 0) {
            return new Column.Numeric(name, transform, 0, 1, embedding);
        }
        double[] values = new double[sorted.length];
        for (int i = 0; i < sorted.length; i++) {
            values[i] =
                    i > 0 && sorted[i] == sorted[i - 1] ? values[i - 1] : NumberEncoder.compress(transform, sorted[i]);
        }
        // Dividing by the largest size first keeps the squares of huge values finite.
        double unit = Math.max(Double.MIN_NORMAL, Math.max(-values[0], values[values.length - 1]));
        double mean = Arrays.stream(values).map(value -> value / unit).average().orElseThrow();
        double variance = Arrays.stream(values)
                .map(value -> (value / unit - mean) * (value / unit - mean))
                .average()
                .orElseThrow();
        double deviation = Math.sqrt(variance) * unit;
        return new Column.Numeric(name, transform, mean * unit, deviation > 0 ? deviation : 1, embedding);
    }

    static List<Column> time(String name, boolean withHour) {
        var weekday = new Column.Time(name, Column.Time.Part.WEEKDAY);
        return withHour ? List.of(new Column.Time(name, Column.Time.Part.HOUR), weekday) : List.of(weekday);
    }

    /** Why a column that the user did not set is of no use, if it is not. */
    static Optional<String> reasonToLeaveOut(ColumnSample sample) {
        if (sample.isConstant()) {
            return Optional.of("it is the same in every row");
        }
        if (sample.countsRows() || SAVED_INDEX.matcher(sample.name()).matches()) {
            return Optional.of("it numbers the rows");
        }
        return sample.holdsVectors() ? Optional.of("its lists hold fractions, which are no ids") : Optional.empty();
    }

    static boolean isTime(ColumnSample sample) {
        return sample.times() > 0 && (sample.words() + sample.numbers().length) * MANY_NUMBERS <= sample.times();
    }

    /** Dressed numbers, or a few words among many numbers, are faults to report rather than a reason to read text. */
    static boolean isNumber(String name, ColumnSample sample) {
        int others = sample.words() + sample.times();
        boolean numeric = others == 0
                ? sample.numbers().length > 0
                : (sample.onlyDressedNumbers() && sample.times() == 0)
                        || (others * MANY_NUMBERS <= sample.numbers().length && sample.distinctIds() > MANY_NUMBERS);
        return numeric && !holdsIds(name, sample);
    }

    /** For an inferred category, what a user may have meant otherwise. */
    static Optional<String> doubt(ColumnSample sample) {
        String name = sample.name();
        if (sample.holdsLists() || sample.holdsHexIds()) {
            return Optional.empty();
        }
        String kind = Wording.key("data", "features", name, "kind");
        if (sample.numbers().length > sample.words() && !holdsIds(name, sample)) {
            return Optional.of("The column " + Wording.quote(name)
                    + " is read as a category, because it has words among its numbers. If those are faults, set " + kind
                    + " = number.");
        }
        if (sample.times() > sample.words()) {
            return Optional.of("The column " + Wording.quote(name)
                    + " is read as a category, because it has other values among its dates. If those are faults, set "
                    + kind + " = time.");
        }
        return Optional.empty();
    }

    private static boolean holdsIds(String name, ColumnSample sample) {
        return sample.holdsLists()
                || sample.holdsHexIds()
                || (sample.allWhole() && (sample.hasCodes() || namesAnId(name)));
    }

    private static boolean namesAnId(String name) {
        List<String> words = WORD_BREAK
                .splitAsStream(name)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .toList();
        if (words.isEmpty() || words.stream().anyMatch(COUNT_WORDS::contains)) {
            return false;
        }
        String last = words.getLast();
        return ID_WORDS.contains(last)
                || words.getFirst().equals("id")
                || (last.endsWith("id") && ID_WORDS.contains(last.substring(0, last.length() - 2)))
                || ANONYMOUS_CATEGORY.matcher(name).matches();
    }

    /** Whole numbers that repeat may be ids under a name that does not say so, and so get a row each. */
    private static Column.Embedding embedding(ColumnSample sample) {
        double[] sorted = sample.numbers();
        List<Double> distinct = new ArrayList<>();
        for (int i = 0; i < sorted.length; i++) {
            if (i == 0 || sorted[i] != sorted[i - 1]) {
                distinct.add(sorted[i]);
            }
        }
        if (distinct.size() <= 2) {
            return new Column.Embedding.None();
        }
        if (distinct.size() <= FEW_VALUES) {
            return new Column.Embedding.Buckets(distinct.subList(1, distinct.size()));
        }
        if (sample.allWhole() && distinct.size() * 4 <= sorted.length) {
            return new Column.Embedding.ByValue();
        }
        return new Column.Embedding.Buckets(Buckets.bounds(sorted));
    }
}
