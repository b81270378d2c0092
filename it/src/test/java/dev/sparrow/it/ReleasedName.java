package dev.sparrow.it;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a line of the released surface is about.
 *
 * @param written how the changelog has to name it
 * @param words what the manual has to show for it to be held
 */
record ReleasedName(String written, List<String> words) {
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`]+`");
    private static final Pattern MEMBER = Pattern.compile("([\\w.$]+)\\(");
    private static final Pattern TYPE = Pattern.compile("dev\\.sparrow\\.[\\w.$]+");

    static ReleasedName ofJava(String line) {
        Matcher member = MEMBER.matcher(line);
        String full = member.find()
                ? member.group(1)
                : TYPE.matcher(line).results().findFirst().orElseThrow().group();
        String name = full.replaceFirst("^([a-z]+\\.)+", "").replace('$', '.');
        // A program uses a builder without spelling its type.
        return new ReleasedName(name, List.of(name.replace(".Builder", "").split("\\.", -1)));
    }

    static ReleasedName ofCommand(String line) {
        String[] words = line.split(" ", -1);
        return words[1].startsWith("-")
                ? new ReleasedName(words[1], List.of(words[0], words[1]))
                : new ReleasedName("sparrow " + words[0], List.of(words[0]));
    }

    static ReleasedName ofField(String line) {
        String field = lastPart(line.replaceFirst(" is a \\w+$", "").replace("[]", ""));
        return new ReleasedName(field, List.of(field));
    }

    static ReleasedName ofSetting(String line) {
        String key = line.split(" ", -1)[0];
        return new ReleasedName(key, List.of(lastPart(key)));
    }

    /** Only what is set as code counts, since many names are ordinary words too. */
    static String codeIn(String markdown) {
        return CODE.matcher(markdown).results().map(MatchResult::group).collect(Collectors.joining("\n"));
    }

    boolean isShownIn(String code) {
        return words.stream().allMatch(word -> finds("(?<![\\w-])", word, "(?![\\w-])", code));
    }

    boolean isNamedIn(String code) {
        return finds("(?<![\\w.-])", written, "(?![\\w-]|\\.\\w)", code);
    }

    private static boolean finds(String before, String word, String after, String text) {
        return Pattern.compile(before + Pattern.quote(word) + after)
                .matcher(text)
                .find();
    }

    private static String lastPart(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }
}
