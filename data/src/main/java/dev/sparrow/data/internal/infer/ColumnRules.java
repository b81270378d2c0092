package dev.sparrow.data.internal.infer;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.CellText;
import dev.sparrow.model.internal.schema.Column;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides what one column is, from its name, its profile and what the user set. */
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
    private static final Set<String> AMOUNT_WORDS = Set.of(
            "age",
            "price",
            "cost",
            "amount",
            "amt",
            "income",
            "balance",
            "duration",
            "size",
            "length",
            "score",
            "rank",
            "position",
            "year",
            "days",
            "hours");

    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    /** Criteo and Avazu call their anonymous categories C1, C2 and so on. */
    private static final Pattern ANONYMOUS_CATEGORY = Pattern.compile("(?i)(c|cat)_?\\d+");

    /** What pandas calls an index that was saved and read again. */
    private static final Pattern SAVED_INDEX = Pattern.compile("(?i)Unnamed: \\d+|__index_level_\\d+__");

    /** Null words that are also real values: Namibia, North America, and the answer "None". */
    private static final List<String> AMBIGUOUS_NULLS = List.of("NA", "None");

    private static final int SHORTEST_HEX_ID = 6;
    private static final int MANY_NUMBERS = 20;

    private ColumnRules() {}

    /** Whether the column, read in this way, has both missing and filled cells. */
    static boolean isPartlyMissing(Column column, ColumnProfile profile) {
        CellCounts counts = profile.counts();
        if (column instanceof Column.Vector) {
            return counts.emptyBags > 0 && counts.items > 0;
        }
        if (column instanceof Column.Category category) {
            return !category.literals().isEmpty() || (counts.emptyBags > 0 && counts.items > 0);
        }
        long filled = counts.numbers + counts.times + counts.words;
        return filled > 0 && filled < counts.cells;
    }

    static List<Column> time(String name, boolean withHour) {
        var weekday = new Column.Time(name, Column.Time.Part.WEEKDAY);
        return withHour ? List.of(new Column.Time(name, Column.Time.Part.HOUR), weekday) : List.of(weekday);
    }

    /** Why a column that the user did not set is of no use, if it is not. */
    static Optional<String> reasonToLeaveOut(ColumnProfile profile) {
        if (profile.isConstant() && literals(profile).isEmpty()) {
            return Optional.of("it is the same in every row");
        }
        if (profile.countsRows() || SAVED_INDEX.matcher(profile.name()).matches()) {
            return Optional.of("it numbers the rows");
        }
        return Optional.empty();
    }

    static boolean isTime(ColumnProfile profile) {
        CellCounts counts = profile.counts();
        return counts.times > 0 && (counts.words + counts.numbers) * MANY_NUMBERS <= counts.times;
    }

    /** Dressed numbers, or a few words among many numbers, are faults to report rather than a reason to read text. */
    static boolean isNumber(ColumnProfile profile) {
        CellCounts counts = profile.counts();
        long others = counts.words + counts.times;
        boolean numeric = others == 0
                ? counts.numbers > 0
                : (!counts.hasPlainWords && counts.times == 0)
                        || (others * MANY_NUMBERS <= counts.numbers && profile.distinctIds() > MANY_NUMBERS);
        return numeric && !holdsIds(profile);
    }

    /** For an inferred category, what a user may have meant otherwise. */
    static Optional<String> doubt(ColumnProfile profile) {
        String name = profile.name();
        CellCounts counts = profile.counts();
        if (holdsHexIds(counts)) {
            return Optional.empty();
        }
        String kind = Wording.key("data", "features", name, "kind");
        if (counts.numbers > counts.words && !holdsIds(profile)) {
            return Optional.of("The column " + Wording.quote(name)
                    + " is read as a category, because it has words among its numbers. If those are faults, set " + kind
                    + " = number.");
        }
        if (counts.times > counts.words) {
            return Optional.of("The column " + Wording.quote(name)
                    + " is read as a category, because it has other values among its dates. If those are faults, set "
                    + kind + " = time.");
        }
        return Optional.empty();
    }

    /** A writer that leaves its nulls empty, and spells them in no other way, means these words as values. */
    static List<String> literals(ColumnProfile profile) {
        CellCounts counts = profile.counts();
        if (counts.blanks == 0 || (counts.nullWords & ~CellText.nullWordBits(AMBIGUOUS_NULLS)) != 0) {
            return List.of();
        }
        return AMBIGUOUS_NULLS.stream()
                .filter(word -> (counts.nullWords & CellText.nullWordBits(List.of(word))) != 0)
                .toList();
    }

    /** Whether the cells are hex digits of one length, with a letter among them. Some of those read as numbers by chance. */
    private static boolean holdsHexIds(CellCounts counts) {
        return counts.hexLength >= SHORTEST_HEX_ID && counts.words > 0;
    }

    private static boolean holdsIds(ColumnProfile profile) {
        CellCounts counts = profile.counts();
        return holdsHexIds(counts) || (!counts.hasFractions() && (counts.hasCodes || namesAnId(profile.name())));
    }

    /** Those of a column's name, in lower case. */
    static List<String> words(String name) {
        return WORD_BREAK
                .splitAsStream(name)
                .map(word -> word.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    static boolean namesAnId(String name) {
        List<String> words = words(name);
        if (words.isEmpty() || words.stream().anyMatch(COUNT_WORDS::contains)) {
            return false;
        }
        String last = words.getLast();
        return ID_WORDS.contains(last)
                || words.getFirst().equals("id")
                || (last.endsWith("id") && ID_WORDS.contains(last.substring(0, last.length() - 2)))
                || ANONYMOUS_CATEGORY.matcher(name).matches();
    }

    /** Whether a column of numbers, which is not named like an amount, has ids by the evidence of the label. */
    static boolean actsLikeIds(ColumnProfile profile) {
        CellCounts counts = profile.counts();
        return counts.words + counts.times == 0
                && words(profile.name()).stream()
                        .noneMatch(word -> COUNT_WORDS.contains(word) || AMOUNT_WORDS.contains(word))
                && profile.idVerdict() == IdEvidence.Verdict.IDS;
    }
}
