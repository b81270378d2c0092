package dev.sparrow.data.internal.infer;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the values of a label say, in lower case: yes, no, or neither. */
final class LabelWords {
    static final List<String> USUAL_YES = List.of("1", "+1", "true", "t", "yes", "y");
    static final List<String> USUAL_NO = List.of("0", "-1", "false", "f", "no", "n");

    private static final Set<String> YES = words(
            "true yes positive pos on ja oui si sí sim tak wahr vrai verdadero да 是 はい"
                    + " click clicks clicked clicker clickthrough klick geklickt clic tap tapped"
                    + " convert converted converter conversion purchase purchased purchaser buy buyer bought sale order ordered"
                    + " install installed signup subscribe subscribed like liked accept accepted engaged opened responded relevant success");
    private static final Set<String> NO = words(
            "false no not non none never nothing nope without negative neg off null nil nan didn didnt doesn doesnt"
                    + " nein nicht kein keine keiner ohne falsch faux pas aucun sans falso não nao nee niet nej nie нет не 否 いいえ"
                    + " skip skipped ignore ignored miss missed fail fails failed failure reject rejected rejection bounce bounced"
                    + " decline declined deny denied refuse refused dismiss dismissed cancel canceled cancelled"
                    + " abandon abandoned abort aborted lose lost unsuccessful");

    /** Beside a word of {@link #YES}, these leave its meaning as it is. Any other may undo it, as in "purchase_pending". */
    private static final Set<String> FILLERS = words("is was has had did does will a an the user ad item link through");

    /** Before a word of {@link #YES}, or before the other value, these say no. */
    private static final List<String> NEGATING_PREFIXES = List.of(
            "no", "not", "non", "un", "in", "im", "ir", "dis", "didnot", "didnt", "never", "nicht", "kein", "не", "未",
            "不", "非");

    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}\\p{N}]+");

    private LabelWords() {}

    static boolean isUsual(String value) {
        return USUAL_YES.contains(value) || USUAL_NO.contains(value);
    }

    /** The positive one of a label's two values, if they tell. */
    static Optional<String> positiveOf(String first, String second) {
        if (negates(first, second) || negates(second, first)) {
            return Optional.of(negates(first, second) ? second : first).filter(value -> !saysNo(value, ""));
        }
        int lead = meaning(first, second) - meaning(second, first);
        return lead == 0 ? Optional.empty() : Optional.of(lead > 0 ? first : second);
    }

    /** An "f" may as well stand for female, so it says no only beside "t". */
    static boolean saysNo(String value, String other) {
        if (value.equals("f")) {
            return other.equals("t");
        }
        String joined = joined(value);
        return USUAL_NO.contains(value)
                || joined.equals("na")
                || WORD_BREAK.splitAsStream(value).anyMatch(word -> NO.contains(word) || negatesAYes(word))
                || negatesAYes(joined)
                || joinsYesAndNo(joined);
    }

    private static int meaning(String value, String other) {
        if (saysNo(value, other)) {
            return -1;
        }
        List<String> telling = WORD_BREAK
                .splitAsStream(value)
                .filter(word -> !word.isEmpty() && !FILLERS.contains(word))
                .toList();
        return USUAL_YES.contains(value) || (!telling.isEmpty() && YES.containsAll(telling)) ? 1 : 0;
    }

    /** Lower case has taken the break out of "PurchaseFailed". */
    private static boolean joinsYesAndNo(String word) {
        return YES.stream()
                .filter(yes -> yes.length() > 2)
                .anyMatch(yes -> (word.startsWith(yes) && NO.contains(word.substring(yes.length())))
                        || (word.endsWith(yes) && NO.contains(word.substring(0, word.length() - yes.length()))));
    }

    private static boolean negatesAYes(String word) {
        // "noon" and "union" deny nothing.
        return NEGATING_PREFIXES.stream()
                .anyMatch(prefix -> word.length() > prefix.length() + 2
                        && word.startsWith(prefix)
                        && YES.contains(word.substring(prefix.length())));
    }

    private static boolean negates(String value, String other) {
        String stem = joined(other);
        return !stem.isEmpty()
                && NEGATING_PREFIXES.stream().anyMatch(prefix -> joined(value).equals(prefix + stem));
    }

    private static String joined(String value) {
        return WORD_BREAK.matcher(value).replaceAll("");
    }

    private static Set<String> words(String spaced) {
        return Set.of(spaced.split(" "));
    }
}
