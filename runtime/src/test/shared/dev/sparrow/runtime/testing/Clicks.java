package dev.sparrow.runtime.testing;

import dev.sparrow.config.internal.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A made-up stream of clicks, in which an ad's number decides much of its rate. Event n is always the same. */
public final class Clicks {
    private Clicks() {}

    public static String event(int number) {
        var random = new SplittableRandom(number);
        int ad = random.nextInt(20);
        boolean clicked = random.nextDouble() < (ad % 2 == 0 ? 0.6 : 0.1);
        return Wording.format(
                "{\"clicked\": %d, \"user\": \"u%d\", \"ad\": \"a%d\", \"price\": %.2f}",
                clicked ? 1 : 0, random.nextInt(500), ad, random.nextDouble(100));
    }

    public static List<String> events(int from, int to) {
        return IntStream.range(from, to).mapToObj(Clicks::event).toList();
    }

    /** The file appears whole, and as if it had been still for a while. */
    public static Path put(Path folder, String name, List<String> events) {
        try {
            Path draft = Files.write(Files.createDirectories(folder).resolve(".draft"), events);
            Files.setLastModifiedTime(draft, FileTime.from(Instant.now().minusSeconds(60)));
            return Files.move(draft, folder.resolve(name + ".jsonl"), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
