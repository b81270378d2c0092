package dev.sparrow.data.internal.stream;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the events of a run come from, for as long as it lasts. */
public sealed interface StreamSource {
    /** A folder that gains files. */
    record Folder(Path path) implements StreamSource {
        @Override
        public String toString() {
            return path.toString();
        }
    }

    record Topic(String servers, String name) implements StreamSource {
        /** A path has only one slash left of the two. */
        private static final Pattern ADDRESS =
                Pattern.compile("(?i)kafka:/+((?:,?(?:[\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5})++)/([\\w.-]{1,249})/?");

        @Override
        public String toString() {
            return "kafka://" + servers + "/" + name;
        }
    }

    static boolean isTopic(String source) {
        return source.toLowerCase(Locale.ROOT).startsWith("kafka:/");
    }

    static StreamSource of(String source) {
        if (!isTopic(source)) {
            return of(Path.of(source));
        }
        Matcher address = Topic.ADDRESS.matcher(source);
        if (!address.matches()) {
            // It is not repeated, since it may hold a password.
            throw new BadInputException(
                    "Write the topic as kafka://HOST:PORT/TOPIC, with commas between several brokers."
                            + " A user and a password go in the file that kafka.config names.");
        }
        return new Topic(address.group(1), address.group(2));
    }

    static StreamSource of(Path folder) {
        if (!Files.isDirectory(FileIo.requireOnDisk(folder))) {
            throw new BadInputException(folder + (Files.exists(folder) ? " is a file" : " does not exist")
                    + ". Give --follow a folder that gains files, or kafka://HOST:PORT/TOPIC.");
        }
        return new Folder(folder);
    }
}
