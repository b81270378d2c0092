package dev.sparrow.data.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.data.internal.source.BlockIndex;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.Content;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.source.Indexing;
import dev.sparrow.data.internal.source.Source;
import dev.sparrow.model.internal.encoding.Cells;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** JSON objects, one after another or in one array. A number keeps its digits, so no id passes through floating point. */
public record JsonSource(Content content, BlockIndex index, Shape description) implements Source.ByRow {
    private static final Pattern START = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+[\"}]");
    /** Tells the format where the first line may be a broken one, or a comment. */
    private static final Pattern NAME = Pattern.compile("(?i)\\.(jsonl|ndjson)(\\.\\w+)?$");

    private static final Pattern LATER_OBJECT = Pattern.compile("\\n\\{\\s*+\"");

    private static final int PROBE_BYTES = 4096;

    /** The cell that stands for an object. It has no brackets or spaces, which would make it a list. */
    private static final String OBJECT = "<object>";

    public enum Layout {
        OBJECTS,
        ARRAY,
        /** Each line is read alone, since some are broken. */
        LINES
    }

    /** A row is bad if it has a list in one of the {@code singles}. In the columns {@code withNumbers}, an object is a word, and not a missing value. */
    public record Shape(
            Header header,
            Layout layout,
            List<String> singles,
            List<String> withNumbers,
            BlockIndex.Range blocks,
            long rows,
            long checksum)
            implements Source.Description {
        @Override
        public Source attach(Content content, BlockIndex index) {
            return new JsonSource(content, index, this);
        }
    }

    /** The text starts at {@code from}. */
    public static boolean isJson(Content content, int from, FileSettings settings) throws IOException {
        String start = new String(content.start(PROBE_BYTES), StandardCharsets.ISO_8859_1);
        return START.matcher(start.substring(from)).lookingAt()
                || ((settings.skipsBrokenLines() || LATER_OBJECT.matcher(start).find())
                        && NAME.matcher(FileIo.nameOf(content.path())).find());
    }

    public static JsonSource open(Content content, int from, Indexing indexing) throws IOException {
        long checksum = content.checksum(0, content.size());
        return new JsonSource(content, indexing.index(), survey(content, from, indexing, checksum));
    }

    /** Most files have no bad line, and are read in one piece, which is quicker. */
    private static Shape survey(Content content, int from, Indexing indexing, long checksum) throws IOException {
        if (indexing.options().files().skipsBrokenLines()) {
            List<String> notes = new ArrayList<>();
            var first = new JsonSurvey(content, from, indexing.with(notes::add), true);
            try {
                Shape shape = first.ofObjects(checksum);
                if (!first.hasOddRows()) {
                    notes.forEach(indexing.note());
                    return shape;
                }
            } catch (BadInputException _) {
                // Either way below meets the fault again.
            }
            if (!first.spansLines()) {
                return new JsonSurvey(content, from, indexing, true).ofLines(checksum);
            }
        }
        return new JsonSurvey(content, from, indexing, false).ofObjects(checksum);
    }

    @Override
    public Header header() {
        return description.header();
    }

    @Override
    public long rows() {
        return description.rows();
    }

    @Override
    public long checksum() {
        return description.checksum();
    }

    @Override
    public void read(long firstRow, int rows, int[] columns, CellBlock target) {
        BlockIndex.Span span = index.read(content, description.blocks(), firstRow, target);
        Map<String, Cells> wanted = new HashMap<>();
        for (int at = 0; at < columns.length; at++) {
            if (columns[at] >= 0) {
                wanted.put(header().columns().get(columns[at]), target.column(at));
            }
        }
        var gaps = new Gaps(wanted, description.withNumbers());
        if (description.layout() == Layout.LINES) {
            readLines(span, rows, wanted, gaps, target);
            return;
        }
        boolean isArray = description.layout() == Layout.ARRAY;
        target.text()[0] = (byte) (isArray ? '[' : ' ');
        try (JsonParser parser = JsonRows.FACTORY.createParser(target.text(), 0, span.end())) {
            if (isArray) {
                parser.nextToken();
            }
            for (int row = 0; row < rows; row++) {
                parser.nextToken();
                if (!isArray) {
                    target.setLine(
                            row,
                            span.firstLine() + parser.currentTokenLocation().getLineNr() - 1);
                }
                JsonRows.walk(parser, "", gaps::noteObject, name -> JsonRows.add(parser, wanted.get(name)));
                gaps.fill(target, row);
            }
        } catch (JsonProcessingException e) {
            throw JsonRows.refusal(content.path(), span.firstLine(), e);
        } catch (IOException e) {
            throw Wording.cannot("read", content.path(), e);
        }
    }

    private void readLines(BlockIndex.Span span, int rows, Map<String, Cells> wanted, Gaps gaps, CellBlock target) {
        byte[] text = target.text();
        long line = span.firstLine();
        Set<String> columns = Set.copyOf(header().columns());
        for (int row = 0, from = BlockIndex.Span.START, to = from; row < rows; from = ++to, line++) {
            while (to < span.end() && text[to] != '\n') {
                to++;
            }
            var record = new JsonRecord(text, from, to);
            if (!record.isBlank()) {
                int at = row++;
                target.setLine(at, line);
                record.fault(columns, description.singles())
                        .ifPresentOrElse(
                                fault -> target.setFault(at, fault), () -> record.read(wanted::get, gaps::noteObject));
                gaps.fill(target, at);
            }
        }
    }

    /** Gives a cell to each column in which a row has no value. */
    private static final class Gaps {
        private final Map<String, Cells> withNumbers;
        private final List<Cells> objects = new ArrayList<>();

        Gaps(Map<String, Cells> wanted, List<String> withNumbers) {
            this.withNumbers = new HashMap<>(wanted);
            this.withNumbers.keySet().retainAll(Set.copyOf(withNumbers));
        }

        void noteObject(String column) {
            Cells cells = withNumbers.get(column);
            if (cells != null) {
                objects.add(cells);
            }
        }

        void fill(CellBlock target, int row) {
            for (Cells cells : target.columns()) {
                if (cells.size() == row && objects.contains(cells)) {
                    cells.addText(Cells.PLAIN_TEXT, OBJECT);
                } else if (cells.size() == row) {
                    cells.addMissing();
                }
            }
            objects.clear();
        }
    }
}
