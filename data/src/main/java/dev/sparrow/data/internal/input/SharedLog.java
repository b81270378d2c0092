package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BlockIndex;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvSyntax;
import dev.sparrow.data.internal.csv.Layout;
import dev.sparrow.data.internal.csv.Survey;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An open log, left in a folder under this name, so that another process reads the same rows with no pass through the files. */
public record SharedLog(Path folder, String name) {
    /** The description is written last, so a log that has one is whole. */
    public void write(Log log) {
        try {
            List<Map<String, @Nullable Object>> files = new ArrayList<>();
            for (CsvFile file : log.files()) {
                if (file.isCopy()) {
                    copy(file.channel(), copyOf(files.size()));
                }
                files.add(describe(file));
            }
            copy(log.index().channel(), own("index"));
            Map<String, @Nullable Object> json = Json.object(
                    "files", files, "index-bytes", log.index().channel().size());
            if (log.skipped().isPresent()) {
                SkippedRows skipped = log.skipped().get();
                copy(skipped.channel(), own("skipped"));
                json.put(
                        "skipped",
                        Json.object(
                                "count",
                                skipped.count(),
                                "first",
                                skipped.firstFault(),
                                "copies",
                                skipped.copies(),
                                "bytes",
                                skipped.channel().size()));
            }
            FileIo.publish(
                    own("json"),
                    channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(Json.render(json))));
        } catch (IOException e) {
            throw Wording.cannot("write to", folder, e);
        }
    }

    /** The settings are those that the log was opened with. */
    public Log attach(FileSettings settings) {
        Section json = description();
        var log = new Log(new BlockIndex(open(own("index"), count(json, "index-bytes"))), settings);
        try {
            for (Section file : json.sections("files")) {
                log.add(attach(file, log));
            }
            if (json.has("skipped")) {
                Section skipped = json.section("skipped");
                log.skip(new SkippedRows(
                        open(own("skipped"), count(skipped, "bytes")),
                        count(skipped, "count"),
                        skipped.text("first"),
                        count(skipped, "copies")));
            }
            return log;
        } catch (RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private Section description() {
        try {
            return Json.parse(Files.readString(own("json")), own("json"));
        } catch (IOException e) {
            throw Wording.cannot("read", own("json"), e);
        }
    }

    private static Map<String, @Nullable Object> describe(CsvFile file) {
        Layout layout = file.layout();
        return Json.object(
                "path", file.path().toAbsolutePath().toString(),
                "copied", file.isCopy(),
                "bytes", file.survey().bytes(),
                "separator", (int) layout.syntax().separator(),
                "origin", Wording.spelling(layout.syntax().origin()),
                "drops-empty-rows", layout.syntax().dropsEmptyRows(),
                "columns",
                        layout.columns().stream()
                                .map(column -> Json.object("name", column))
                                .toList(),
                "offset", layout.offset(),
                "line", layout.line(),
                "first-entry", file.survey().firstEntry(),
                "rows", file.rows(),
                "checksum", file.survey().checksum(),
                "text", Wording.spelling(file.survey().text()));
    }

    private CsvFile attach(Section json, Log log) {
        var syntax = new CsvSyntax(
                (byte) json.integer("separator", 0, Byte.MAX_VALUE),
                json.choice("origin", CsvSyntax.Origin.class),
                json.flag("drops-empty-rows"));
        List<String> columns = json.sections("columns").stream()
                .map(column -> column.text("name"))
                .toList();
        var layout = new Layout(syntax, columns, count(json, "offset"), count(json, "line"));
        var survey = new Survey(
                count(json, "first-entry"),
                count(json, "rows"),
                count(json, "bytes"),
                count(json, "checksum"),
                json.choice("text", Survey.Text.class));
        Path path = Path.of(json.text("path"));
        boolean isCopy = json.flag("copied");
        FileChannel channel = open(isCopy ? copyOf(log.files().size()) : path, survey.bytes());
        return new CsvFile(path, channel, isCopy, layout, survey, log.index());
    }

    private static FileChannel open(Path file, long bytes) {
        try {
            long size = Files.size(file);
            if (size != bytes) {
                throw new BadInputException(
                        file + " has " + Wording.count(size) + " bytes, but had " + Wording.count(bytes)
                                + " when the run began. Every node has to see the same file there, and it must not change.");
            }
            return FileChannel.open(file);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }

    private static void copy(FileChannel source, Path target) throws IOException {
        long size = source.size();
        FileIo.publish(target, channel -> {
            for (long done = 0; done < size; ) {
                long moved = source.transferTo(done, size - done, channel);
                if (moved == 0) {
                    throw new EOFException("a copy of the input ends too early");
                }
                done += moved;
            }
        });
    }

    private static long count(Section json, String key) {
        return json.whole(key, 0, Long.MAX_VALUE);
    }

    private Path copyOf(int part) {
        return own(part + ".rows");
    }

    private Path own(String ending) {
        return folder.resolve(name + "." + ending);
    }
}
