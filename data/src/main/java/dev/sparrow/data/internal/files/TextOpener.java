package dev.sparrow.data.internal.files;

import dev.sparrow.config.BadInputException;
import dev.sparrow.data.internal.json.JsonSource;
import dev.sparrow.data.internal.source.Content;
import dev.sparrow.data.internal.source.Indexing;
import dev.sparrow.data.internal.source.OpenFiles;
import dev.sparrow.data.internal.source.Original;
import dev.sparrow.data.internal.text.Survey;
import dev.sparrow.data.internal.text.TextSource;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.input.BOMInputStream;

/** Opens text as its source. Sources read UTF-8 whose lines end in LF or CRLF, so other text is converted first. */
final class TextOpener {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final ByteOrderMark[] MARKS = {
        ByteOrderMark.UTF_8,
        ByteOrderMark.UTF_16LE,
        ByteOrderMark.UTF_16BE,
        ByteOrderMark.UTF_32LE,
        ByteOrderMark.UTF_32BE
    };
    private static final int PROBE_BYTES = 256;
    private static final int BUFFER_CHARS = 1 << 16;

    private final Optional<Original.Stamp> stamp;
    private final OpenFiles files;
    private final Indexing indexing;
    private Content content;

    /** Where the text starts, after its byte order mark. */
    private int start;

    TextOpener(Content content, Optional<Original.Stamp> stamp, OpenFiles files, Indexing indexing) {
        this.content = content;
        this.stamp = stamp;
        this.files = files;
        this.indexing = indexing;
    }

    /** Empty if the text has no line. */
    Optional<Opened> open() throws IOException {
        Optional<Charset> encoding = evidentEncoding().or(indexing.options().files()::encoding);
        if (encoding.isPresent() && !encoding.get().equals(StandardCharsets.UTF_8)) {
            convert(encoding.get(), StandardCharsets.UTF_8, Reader::transferTo);
        }
        if (endsLinesWithReturns()) {
            convert(StandardCharsets.ISO_8859_1, StandardCharsets.ISO_8859_1, TextOpener::replaceReturns);
        }
        if (JsonSource.isJson(content, start, indexing.options().files())) {
            return Optional.of(new Opened(content, JsonSource.open(content, start, indexing)));
        }
        List<String> notes = new ArrayList<>();
        Optional<TextSource> source = TextSource.open(content, start, indexing.with(notes::add));
        if (encoding.isEmpty() && source.isPresent() && source.get().survey().text() == Survey.Text.OTHER_ENCODING) {
            notes.clear();
            notes.add(content.path()
                    + " is not UTF-8, so it is read as Windows-1252. If it is something else, set data.encoding.");
            convert(WINDOWS_1252, StandardCharsets.UTF_8, Reader::transferTo);
            source = TextSource.open(content, start, indexing.with(notes::add));
        }
        notes.forEach(indexing.note());
        return source.map(opened -> new Opened(content, opened));
    }

    /**
     * The encoding that a byte order mark names, or that the zero bytes of UTF-16 give away. Libraries that guess from letter
     * statistics are of no use here: a log is mostly digits, and a wrong guess would change its ids.
     */
    private Optional<Charset> evidentEncoding() throws IOException {
        byte[] probe = content.start(PROBE_BYTES);
        ByteOrderMark mark = BOMInputStream.builder()
                .setByteArray(probe)
                .setByteOrderMarks(MARKS)
                .get()
                .getBOM();
        if (mark != null) {
            start = mark.length();
            return Optional.of(Charset.forName(mark.getCharsetName()));
        }
        int[] zeros =
                IntStream.range(0, probe.length).filter(at -> probe[at] == 0).toArray();
        int oddOverEven = IntStream.of(zeros).map(at -> at % 2 == 0 ? -1 : 1).sum();
        if (4 * Math.abs(oddOverEven) > probe.length) {
            return Optional.of(oddOverEven > 0 ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE);
        }
        if (zeros.length > 0) {
            throw new BadInputException(content.path() + " holds zero bytes, so it is not text. " + Format.READABLE);
        }
        return Optional.empty();
    }

    /** Spreadsheets for the Mac end lines with CR alone. */
    private boolean endsLinesWithReturns() throws IOException {
        String probe = new String(content.start(BUFFER_CHARS), StandardCharsets.ISO_8859_1).replace("\r\n", "\n");
        return probe.chars().filter(c -> c == '\r').count()
                > probe.chars().filter(c -> c == '\n').count();
    }

    private void convert(Charset from, Charset to, IOBiConsumer<Reader, Writer> transfer) throws IOException {
        Optional<Original> original = content.copyStart().isPresent()
                ? content.original()
                : Optional.of(Original.of(content.path(), stamp.orElseThrow()));
        var reader =
                new InputStreamReader(new BufferedInputStream(content.from(start), BUFFER_CHARS), from.newDecoder());
        try {
            content = files.copy(content.path(), original, copy -> {
                var writer = new OutputStreamWriter(copy, to);
                transfer.accept(reader, writer);
                writer.flush();
            });
        } catch (CharacterCodingException e) {
            throw new BadInputException(
                    content.path() + " is not valid " + from.name()
                            + " text throughout. Name its encoding in data.encoding, or save it as UTF-8.",
                    e);
        }
        start = 0;
    }

    private static void replaceReturns(Reader reader, Writer writer) throws IOException {
        char[] chars = new char[BUFFER_CHARS];
        boolean afterReturn = false;
        for (int count = reader.read(chars); count >= 0; count = reader.read(chars)) {
            int kept = 0;
            for (int i = 0; i < count; i++) {
                char c = chars[i];
                if (!(afterReturn && c == '\n')) {
                    chars[kept++] = c == '\r' ? '\n' : c;
                }
                afterReturn = c == '\r';
            }
            writer.write(chars, 0, kept);
        }
    }
}
