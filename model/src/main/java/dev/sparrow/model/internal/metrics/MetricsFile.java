package dev.sparrow.model.internal.metrics;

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
import java.util.List;

/** Carries the metrics of one process's share of the rows to another. It lasts only as long as a run. */
public final class MetricsFile {
    private MetricsFile() {}

    /** Returns the new file's name. */
    public static String write(Metrics metrics, Path folder) {
        Path file = folder.resolve(FileIo.randomName() + ".metrics");
        try (var output = new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)))) {
            metrics.writeTo(output);
            return FileIo.nameOf(file);
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }

    /** Adds up these files, and deletes them. */
    public static Metrics take(Path folder, List<String> names) {
        var sum = new Metrics();
        for (String name : names) {
            Path file = folder.resolve(FileIo.nameOf(Path.of(name)));
            try (var input = new DataInputStream(
                    new BufferedInputStream(Files.newInputStream(file, StandardOpenOption.DELETE_ON_CLOSE)))) {
                sum.addFrom(input);
            } catch (IOException e) {
                throw Wording.cannot("read", file, e);
            }
        }
        return sum;
    }
}
