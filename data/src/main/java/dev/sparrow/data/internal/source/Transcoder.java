package dev.sparrow.data.internal.source;

import dev.sparrow.config.BadInputException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;

/** Brings text to UTF-8, with lines that end in LF or CRLF. */
final class Transcoder {
    static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private static final int PROBE_BYTES = 256;
    private static final int BUFFER_CHARS = 1 << 16;
    private static final String UTF_8_MARK = "\u00ef\u00bb\u00bf";

    private Transcoder() {}

    /** The encoding that a byte order mark names, or that the zero bytes of UTF-16 give away. */
    static Optional<Charset> evident(Path path, Content content) throws IOException {
        String start = latin(content.start(PROBE_BYTES));
        if (start.startsWith(UTF_8_MARK)) {
            return Optional.of(StandardCharsets.UTF_8);
        }
        if (start.startsWith("\u00ff\u00fe\0\0") || start.startsWith("\0\0\u00fe\u00ff")) {
            return Optional.of(StandardCharsets.UTF_32);
        }
        if (start.startsWith("\u00ff\u00fe") || start.startsWith("\u00fe\u00ff")) {
            return Optional.of(StandardCharsets.UTF_16);
        }
        long even = zeros(start, 0);
        long odd = zeros(start, 1);
        if (4 * Math.abs(even - odd) > start.length()) {
            return Optional.of(odd > even ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE);
        }
        if (even + odd > 0) {
            throw new BadInputException(path + " holds zero bytes, so it is not text. " + Sources.READABLE);
        }
        return Optional.empty();
    }

    /** The length of UTF-8's byte order mark, if the text has one. */
    static int markBytes(Content content) throws IOException {
        return latin(content.start(UTF_8_MARK.length())).equals(UTF_8_MARK) ? UTF_8_MARK.length() : 0;
    }

    static void toUtf8(Path path, Content content, Charset encoding) throws IOException {
        content.convert(copy -> {
            var writer = new OutputStreamWriter(copy, StandardCharsets.UTF_8);
            try {
                new InputStreamReader(content.from(0), encoding.newDecoder()).transferTo(writer);
            } catch (CharacterCodingException e) {
                throw new BadInputException(
                        path + " is not valid " + encoding.name()
                                + " text throughout. Name its encoding in data.encoding, or save it as UTF-8.",
                        e);
            }
            writer.flush();
        });
    }

    /** Spreadsheets for the Mac end lines with CR alone. */
    static void mendLineEnds(Content content) throws IOException {
        String start = latin(content.start(BUFFER_CHARS)).replace("\r\n", "\n");
        if (start.chars().filter(c -> c == '\r').count()
                > start.chars().filter(c -> c == '\n').count()) {
            content.convert(copy -> {
                var writer = new OutputStreamWriter(copy, StandardCharsets.ISO_8859_1);
                replaceReturns(new InputStreamReader(content.from(0), StandardCharsets.ISO_8859_1), writer);
                writer.flush();
            });
        }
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

    private static long zeros(String text, int parity) {
        return IntStream.range(0, text.length())
                .filter(i -> i % 2 == parity && text.charAt(i) == 0)
                .count();
    }

    private static String latin(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
