package dev.sparrow.runtime.internal.report;

import dev.sparrow.actors.internal.timeline.Activity;
import dev.sparrow.actors.internal.timeline.Span;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.engine.internal.file.FileIo;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Carries a node's timeline, which is too large for a message, to the run. */
public final class TimelineFile {
    private TimelineFile() {}

    /** Returns the new file's name. */
    public static String write(Timeline timeline, Path folder) {
        Path file = folder.resolve(FileIo.randomName() + ".timeline");
        try (var output = new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)))) {
            output.writeInt(timeline.spans().size());
            for (Span span : timeline.spans()) {
                output.writeInt(span.device());
                output.writeUTF(span.activity().name());
                output.writeLong(span.step());
                output.writeLong(span.startNanos());
                output.writeLong(span.endNanos());
            }
            return FileIo.nameOf(file);
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }

    /** Joins these files, and deletes them. */
    public static Timeline take(Path folder, List<String> names) {
        List<Span> spans = new ArrayList<>();
        for (String name : names) {
            Path file = folder.resolve(FileIo.nameOf(Path.of(name)));
            try (var input = new DataInputStream(
                    new BufferedInputStream(Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE)))) {
                for (int left = input.readInt(); left > 0; left--) {
                    spans.add(new Span(
                            input.readInt(),
                            Activity.valueOf(input.readUTF()),
                            input.readLong(),
                            input.readLong(),
                            input.readLong()));
                }
            } catch (IOException e) {
                throw Wording.cannot("read", file, e);
            }
        }
        return new Timeline(spans);
    }
}
