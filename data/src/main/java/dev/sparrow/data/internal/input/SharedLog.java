package dev.sparrow.data.internal.input;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.FileSettings;
import dev.sparrow.config.internal.Json;
import dev.sparrow.config.internal.Section;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.csv.BlockIndex;
import dev.sparrow.data.internal.csv.CsvFile;
import dev.sparrow.data.internal.csv.CsvSyntax;
import dev.sparrow.data.internal.csv.FileBytes;
import dev.sparrow.data.internal.csv.Layout;
import dev.sparrow.data.internal.csv.Original;
import dev.sparrow.data.internal.csv.Survey;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open log, left in a folder under this name, so that another process reads the same rows with no pass through the files. */
public record SharedLog(Path folder, String name) {
    private static final int BUFFER_BYTES = 1 << 20;

    /** The description is written last, so a log that has one is whole. */
    public void write(Log log) {
        try {
            List<Map<String, @Nullable Object>> files = new ArrayList<>();
            long copied = 0;
            for (CsvFile file : log.files()) {
                files.add(describe(file, copied));
                copied += file.isCopy() ? file.survey().bytes() : 0;
            }
            FileIo.publish(own("rows"), channel -> {
                for (CsvFile file : log.files()) {
                    if (file.isCopy()) {
                        append(file.text(), file.survey().bytes(), channel);
                    }
                }
            });
            copy(log.index().channel(), own("index"));
            Map<String, @Nullable Object> json = Json.object(
                    "files",
                    files,
                    "copied-bytes",
                    copied,
                    "index-bytes",
                    log.index().channel().size());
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
            FileChannel copies = log.openFiles().hold(open(own("rows"), count(json, "copied-bytes")));
            for (Section file : json.sections("files")) {
                log.add(attach(file, log, copies));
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

    private static Map<String, @Nullable Object> describe(CsvFile file, long copyStart) {
        Layout layout = file.layout();
        return Json.object(
                "path",
                file.path().toAbsolutePath().toString(),
                "copy-start",
                file.isCopy() ? Long.valueOf(copyStart) : null,
                "original",
                file.original().map(SharedLog::describe).orElse(null),
                "bytes",
                file.survey().bytes(),
                "separator",
                (int) layout.syntax().separator(),
                "origin",
                Wording.spelling(layout.syntax().origin()),
                "drops-empty-rows",
                layout.syntax().dropsEmptyRows(),
                "columns",
                layout.columns().stream()
                        .map(column -> Json.object("name", column))
                        .toList(),
                "typed-fractions",
                layout.typedFractions().stream().sorted().toList(),
                "offset",
                layout.offset(),
                "line",
                layout.line(),
                "first-entry",
                file.survey().firstEntry(),
                "rows",
                file.rows(),
                "checksum",
                file.survey().checksum(),
                "text",
                Wording.spelling(file.survey().text()));
    }

    private static Map<String, @Nullable Object> describe(Original original) {
        return Json.object(
                "file",
                original.stamp().file(),
                "changed",
                original.stamp().changed(),
                "bytes",
                original.bytes(),
                "checksum",
                original.checksum());
    }

    private static Original original(Path path, Section json) {
        return new Original(
                path,
                new Original.Stamp(json.text("file"), json.text("changed")),
                count(json, "bytes"),
                count(json, "checksum"));
    }

    private static CsvFile attach(Section json, Log log, FileChannel copies) {
        var syntax = new CsvSyntax(
                (byte) json.integer("separator", 0, Byte.MAX_VALUE),
                json.choice("origin", CsvSyntax.Origin.class),
                json.flag("drops-empty-rows"));
        List<String> columns = json.sections("columns").stream()
                .map(column -> column.text("name"))
                .toList();
        var layout = new Layout(
                syntax,
                columns,
                count(json, "offset"),
                count(json, "line"),
                Set.copyOf(json.integers("typed-fractions", 0, Layout.MAX_COLUMNS)));
        var survey = new Survey(
                count(json, "first-entry"),
                count(json, "rows"),
                count(json, "bytes"),
                count(json, "checksum"),
                json.choice("text", Survey.Text.class));
        Path path = Path.of(json.text("path"));
        Optional<Original> original =
                json.has("original") ? Optional.of(original(path, json.section("original"))) : Optional.empty();
        boolean isCopy = json.has("copy-start");
        try {
            FileBytes text = isCopy
                    ? new FileBytes.Held(copies, count(json, "copy-start"))
                    : log.openFiles().keepInPlace(path, open(path, survey.bytes()));
            return new CsvFile(path, text, isCopy, original, layout, survey, log.index());
        } catch (IOException e) {
            throw Wording.cannot("read", path, e);
        }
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
        FileIo.publish(target, channel -> append(new FileBytes.Held(source, 0), source.size(), channel));
    }

    private static void append(FileBytes source, long bytes, FileChannel target) throws IOException {
        var buffer = ByteBuffer.allocate((int) Math.min(bytes, BUFFER_BYTES));
        for (long at = 0; at < bytes; at += BUFFER_BYTES) {
            source.read(at, buffer.clear().limit((int) Math.min(bytes - at, BUFFER_BYTES)));
            FileIo.writeFully(target, buffer.flip());
        }
    }

    private static long count(Section json, String key) {
        return json.whole(key, 0, Long.MAX_VALUE);
    }

    private Path own(String ending) {
        return folder.resolve(name + "." + ending);
    }
}
