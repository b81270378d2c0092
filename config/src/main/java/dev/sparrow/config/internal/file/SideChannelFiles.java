package dev.sparrow.config.internal.file;

import dev.sparrow.config.internal.Wording;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Files that carry what is too large for a message from one process of a run to another. */
public final class SideChannelFiles {
    /** Writes or reads a file's bytes. */
    @FunctionalInterface
    public interface Handler<T> {
        void handle(T stream) throws IOException;
    }

    private SideChannelFiles() {}

    /** Returns the new file's name. */
    public static String write(Path folder, String suffix, Handler<DataOutputStream> contents) {
        Path file = folder.resolve(FileIo.randomName() + suffix);
        try (var output = new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)))) {
            contents.handle(output);
            return FileIo.nameOf(file);
        } catch (IOException e) {
            throw Wording.cannot("write", file, e);
        }
    }

    /** Reads each of these files, and deletes it. A name cannot lead out of the folder. */
    public static void take(Path folder, List<String> names, Handler<DataInputStream> reader) {
        names.forEach(name -> read(folder, name, StandardOpenOption.DELETE_ON_CLOSE, reader));
    }

    /** Leaves the file for the others who read it. */
    public static void read(Path folder, String name, Handler<DataInputStream> reader) {
        read(folder, name, StandardOpenOption.READ, reader);
    }

    private static void read(Path folder, String name, StandardOpenOption option, Handler<DataInputStream> reader) {
        Path file = folder.resolve(FileIo.nameOf(Path.of(name)));
        try (var input = new DataInputStream(new BufferedInputStream(Files.newInputStream(file, option)))) {
            reader.handle(input);
        } catch (IOException e) {
            throw Wording.cannot("read", file, e);
        }
    }
}
