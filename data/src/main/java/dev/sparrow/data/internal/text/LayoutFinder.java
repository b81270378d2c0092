package dev.sparrow.data.internal.text;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.source.Content;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.source.Indexing;
import dev.sparrow.data.internal.source.Limits;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.data.internal.text.FirstRecords.Line;
import dev.sparrow.model.internal.encoding.CellText;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out a text file's separator, and which of its first lines are a title, the header and data. */
final class LayoutFinder {
    /** Of two that fit as well, the first wins: commas and bars are the likelier to stand inside cells. */
    private static final List<String> SEPARATORS = List.of("\t", "\u0001", ";", ",", "|", "::");

    /** From this many columns on, a line that counts 0, 1, 2 is taken for a header. */
    private static final int SURELY_COUNTED = 4;

    private final Path path;
    private final ReadOptions options;
    private final Consumer<String> note;
    private final Set<String> names = new HashSet<>();
    private final OptionalInt labelPosition;

    private LayoutFinder(Path path, ReadOptions options, Consumer<String> note) {
        this.path = path;
        this.options = options;
        this.note = note;
        Stream.concat(options.label().stream(), options.otherColumns().stream())
                .map(Header::fold)
                .forEach(names::add);
        // A name that is a number could as well be a cell of data.
        names.removeIf(name -> name.isEmpty() || Header.position(name).isPresent());
        labelPosition = options.label().map(Header::position).orElse(OptionalInt.empty());
    }

    /** {@code start} is the content's, and its text begins at {@code from}. Empty if it has no line. */
    static Optional<Layout> find(Content content, byte[] start, int from, Indexing indexing) {
        var finder = new LayoutFinder(content.path(), indexing.options(), indexing.note());
        FirstRecords head = finder.bestHead(start, from, start.length == content.size());
        return head.lines().isEmpty() ? Optional.empty() : Optional.of(finder.layout(head, start));
    }

    private FirstRecords bestHead(byte[] text, int from, boolean isWhole) {
        if (options.files().separator().isPresent()) {
            return FirstRecords.read(
                    text, from, isWhole, options.files().separator().get());
        }
        Comparator<FirstRecords> fit =
                Comparator.comparingLong(this::namesInHeader).thenComparingLong(FirstRecords::support);
        FirstRecords best = FirstRecords.read(text, from, isWhole, ",");
        FirstRecords comma = best;
        for (int i = SEPARATORS.size() - 1; i >= 0; i--) {
            String separator = SEPARATORS.get(i);
            FirstRecords head = separator.equals(",") ? comma : FirstRecords.read(text, from, isWhole, separator);
            best = fit.compare(head, best) >= (head.support() > 0 ? 0 : 1) ? head : best;
        }
        if (namesInHeader(best) == 0) {
            FirstRecords spaced = FirstRecords.read(text, from, isWhole, " ");
            return (namesInHeader(spaced) > 0 && spaced.support() > best.support())
                            || (best.support() == 0 && spaced.support() > 0)
                    ? spaced
                    : best;
        }
        // Below a header of one name, bars and the like stand inside the cells.
        return namedHeader(best).orElseThrow().width() == 1 && namesInHeader(comma) > 0 ? comma : best;
    }

    private long namesInHeader(FirstRecords head) {
        return namedHeader(head).map(line -> line.count(names)).orElse(0L);
    }

    /** The line with most of the known names. Only titles may stand above it, so that a row which holds a name is not taken. */
    private Optional<Line> namedHeader(FirstRecords head) {
        int width = head.width();
        List<Line> lines = head.lines();
        Comparator<Line> fit =
                Comparator.<Line>comparingLong(line -> line.count(names)).thenComparing(line -> line.width() == width);
        return IntStream.range(0, lines.size())
                .filter(at -> lines.get(at).count(names) > 0)
                .filter(at -> lines.subList(0, at).stream().allMatch(above -> isTitleOf(above, lines.get(at))))
                .mapToObj(lines::get)
                .reduce((first, later) -> fit.compare(later, first) > 0 ? later : first);
    }

    private static boolean isTitleOf(Line line, Line header) {
        // A header may leave the column of row numbers without a name, but a title starts at the left.
        boolean lacksOnlyFirst = line.cells().getFirst().isEmpty() && line.filled() == header.width() - 1;
        return line.width() < header.width()
                || (!lacksOnlyFirst
                        && (2 * line.filled() <= header.filled() || (line.filled() <= 2 && header.filled() > 2)))
                || line.cells().getFirst().matches("(?s)#.+|sep=.?");
    }

    private Layout layout(FirstRecords head, byte[] text) {
        int width = head.width();
        List<Line> lines = head.lines();
        Optional<Line> named = namedHeader(head);
        Line first = named.or(() -> lines.stream()
                        .filter(line -> width < 2 || line.width() > 1)
                        .filter(line -> labelPosition.isPresent() || line.width() < 3 || line.filled() > 1)
                        .findFirst())
                .orElse(lines.getFirst());
        requireWithinLimits(first);
        int titles = lines.indexOf(first);
        if (titles > 0) {
            note.accept(path + ": the table starts at line " + first.number()
                    + ". What stands above it is taken for a title.");
        }
        List<Line> below = lines.subList(titles + 1, lines.size());
        String separator = head.syntax().separator();
        if (options.files().header().orElseGet(() -> named.isPresent() || isHeader(first, below))) {
            // In a file of one column, a row may well be the same word as the header.
            String line = first.filled() > 1 && first.nextNumber() == first.number() + 1
                    ? head.syntax().bare(text, first.start(), first.end())
                    : "";
            return new Layout(
                    new CsvSyntax(
                            separator, options.labelled(), line, options.files().skipsBrokenLines()),
                    header(first, below),
                    first.end(),
                    first.nextNumber());
        }
        note.accept(path + " is read as having no header, so its columns are named by position, from 0.");
        return new Layout(
                new CsvSyntax(separator, options.labelled(), "", options.files().skipsBrokenLines()),
                positions(first.width()),
                first.start(),
                first.number());
    }

    /** With the label given by position, the first line is data if it looks like data. */
    private boolean isHeader(Line first, List<Line> below) {
        if (labelPosition.isEmpty() || !names.isEmpty()) {
            return true;
        }
        if (first.cells().equals(positions(first.width()))) {
            if (first.width() < SURELY_COUNTED) {
                throw new BadInputException(path + ", line " + first.number()
                        + ": this could be a header or a row. Set data.header = true or false.");
            }
            return true;
        }
        int label = labelPosition.getAsInt();
        if (!options.otherColumns().isEmpty()) {
            return false;
        }
        if (label >= first.cells().size()) {
            return true;
        }
        String value = first.cells().get(label);
        return first.cells().stream().noneMatch(LayoutFinder::isNumber)
                && below.stream()
                        .noneMatch(line -> label < line.cells().size()
                                && line.cells().get(label).equalsIgnoreCase(value));
    }

    /** A file that has only the model's other columns lacks the label, so the positions step over it. */
    private List<String> positions(int width) {
        List<String> others = options.otherColumns();
        return names.isEmpty() && labelPosition.isPresent() && others.size() == width && !options.labelled()
                ? others
                : IntStream.range(0, width).mapToObj(Integer::toString).toList();
    }

    private List<String> header(Line header, List<Line> below) {
        List<String> columns =
                new ArrayList<>(header.cells().stream().map(FirstRecords::name).toList());
        Set<String> seen = new HashSet<>();
        for (String name : columns) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new BadInputException(path + ", line " + header.number() + ": two columns are named "
                        + Wording.quote(name) + ". Give each a name of its own."
                        + " If the file has no header, name the label by its position, as in --label 0.");
            }
        }
        boolean rowsEndWithSeparator = below.size() > 1
                && below.stream()
                        .allMatch(line -> line.width() == header.width() + 1
                                && line.cells().getLast().isEmpty());
        if (rowsEndWithSeparator && columns.size() < Limits.COLUMNS) {
            columns.add("");
        }
        return List.copyOf(columns);
    }

    private void requireWithinLimits(Line line) {
        if (line.end() - line.start() > Limits.ROW_BYTES) {
            throw RecordScanner.tooLong(path + ", line " + line.number());
        }
        if (line.width() > Limits.COLUMNS) {
            throw new BadInputException(
                    path + ", line " + line.number() + ": the row has more than " + Wording.count(Limits.COLUMNS)
                            + " cells, which is the limit. Leave some columns out of the file.");
        }
    }

    private static boolean isNumber(String cell) {
        byte[] text = cell.getBytes(StandardCharsets.UTF_8);
        return !Double.isNaN(CellText.number(text, 0, text.length));
    }
}
