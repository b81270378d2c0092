package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BlockIndex;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvSyntax;
import dev.sparrow.data.internal.csv.FileBytes;
import dev.sparrow.data.internal.csv.Layout;
import dev.sparrow.data.internal.csv.LayoutFinder;
import dev.sparrow.data.internal.csv.OpenFiles;
import dev.sparrow.data.internal.csv.Original;
import dev.sparrow.data.internal.csv.ReadOptions;
import dev.sparrow.data.internal.csv.Survey;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a file of any format as indexed CSV. Since one reader then parses all of them, the format can change no batch. */
public final class Sources {
    static final String READABLE = "Sparrow reads CSV, JSON Lines and Parquet, plain or packed with gzip or zstd.";

    private static final Pattern JSON_START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+[\"}]");
    private static final int JSON_PROBE_BYTES = 4096;

    private record Indexed(Layout layout, Survey survey) {}

    private final Path path;
    private final Content content;
    private final ReadOptions options;
    private final BlockIndex index;
    private final List<String> notes = new ArrayList<>();

    private Sources(Path path, Content content, ReadOptions options, BlockIndex index) {
        this.path = path;
        this.content = content;
        this.options = options;
        this.index = index;
    }

    /** Reads through the file, and adds its blocks to the index. Empty if the file holds nothing, not even a header. */
    public static Optional<CsvFile> open(
            Path path, ReadOptions options, BlockIndex index, OpenFiles open, Consumer<String> note) {
        try {
            var source = new Sources(path, Content.unpack(path), options, index);
            Optional<CsvFile> file = Optional.empty();
            try {
                Optional<Indexed> indexed = source.read();
                if (indexed.isPresent()) {
                    file = Optional.of(source.keep(indexed.get(), open));
                }
                source.notes.forEach(note);
                return file;
            } finally {
                if (file.isEmpty()) {
                    source.content.channel().close();
                }
            }
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
    }

    private Optional<Indexed> read() throws IOException {
        Format format = Format.of(content.start(Format.SIGNATURE_BYTES));
        return switch (format) {
            case TEXT -> readText();
            case PARQUET ->
                readTyped(CsvSyntax.Origin.TYPED_ROWS, rows -> ParquetRows.copy(path, content.channel(), rows));
            case GZIP, ZSTD -> throw new BadInputException(path + " is packed twice. Unpack it once.");
            default -> throw new BadInputException(path + " is " + format.description() + ". " + READABLE);
        };
    }

    private Optional<Indexed> readText() throws IOException {
        Optional<Charset> encoding = Transcoder.evident(path, content).or(options.files()::encoding);
        if (encoding.isPresent() && !encoding.get().equals(StandardCharsets.UTF_8)) {
            Transcoder.toUtf8(path, content, encoding.get());
        }
        Transcoder.mendLineEnds(content);
        int mark = Transcoder.markBytes(content);
        Matcher json = JSON_START.matcher(
                new String(content.start(JSON_PROBE_BYTES), StandardCharsets.ISO_8859_1).substring(mark));
        if (json.lookingAt()) {
            return readTyped(
                    json.group(1) == null ? CsvSyntax.Origin.TYPED_LINES : CsvSyntax.Origin.TYPED_ROWS,
                    rows -> JsonRows.copy(path, content.from(mark), rows));
        }
        Optional<Indexed> file = readDelimited();
        if (encoding.isPresent() || file.isEmpty() || file.get().survey().text() != Survey.Text.OTHER_ENCODING) {
            return file;
        }
        notes.clear();
        notes.add(path + " is not UTF-8, so it is read as Windows-1252. If it is something else, set data.encoding.");
        Transcoder.toUtf8(path, content, Transcoder.WINDOWS_1252);
        return readDelimited();
    }

    private Optional<Indexed> readDelimited() throws IOException {
        Optional<Layout> layout =
                LayoutFinder.find(path, content.channel(), Transcoder.markBytes(content), options, notes::add);
        return layout.isEmpty() ? Optional.empty() : Optional.of(survey(layout.get()));
    }

    @FunctionalInterface
    private interface TypedReader {
        void copyTo(TypedRows rows) throws IOException;
    }

    private Optional<Indexed> readTyped(CsvSyntax.Origin origin, TypedReader reader) throws IOException {
        var columns = new TypedColumns(path);
        content.convert(copy -> reader.copyTo(new TypedRows(path, origin, columns, copy)));
        columns.note().ifPresent(notes::add);
        if (columns.names().isEmpty()) {
            throw new BadInputException(path + " has no column that Sparrow can read.");
        }
        return Optional.of(survey(new Layout(
                new CsvSyntax(TypedRows.SEPARATOR, origin, false), columns.names(), 0, 1, columns.fractions())));
    }

    private Indexed survey(Layout layout) throws IOException {
        return new Indexed(layout, Survey.of(path, content.channel(), layout, index));
    }

    private CsvFile keep(Indexed indexed, OpenFiles open) throws IOException {
        Optional<Original> original = content.original(indexed.survey());
        // A copy of a file that changed meanwhile is a mixture, which the checksums of its blocks cannot show.
        original.ifPresent(Original::requireUnchanged);
        FileBytes text =
                content.isCopy() ? open.keepCopy(content.channel()) : open.keepInPlace(path, content.channel());
        return new CsvFile(path, text, content.isCopy(), original, indexed.layout(), indexed.survey(), index);
    }
}
