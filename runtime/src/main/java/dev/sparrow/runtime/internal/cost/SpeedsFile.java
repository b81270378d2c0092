package dev.sparrow.runtime.internal.cost;

import static java.util.Objects.requireNonNullElse;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.json.Json;
import dev.sparrow.device.internal.kernel.SpeedLoops;
import dev.sparrow.planner.internal.Speeds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a machine's speeds in the user's cache folder for a day. A file that cannot be read or written is done without. */
public record SpeedsFile(Path path) {
    private static final String VARIABLE = "SPARROW_SPEEDS_FILE";
    private static final Duration LIFE = Duration.ofDays(1);

    private static @Nullable Speeds known;

    /** A home folder may be shared by unlike machines. */
    private record Entry(String machine, long epochSecond, Speeds speeds) {}

    /** Those of this machine, which a process looks for once. */
    public static synchronized Speeds ofThisMachine() {
        if (known == null) {
            known = in(System.getenv()).speeds(machine(), Instant.now(), SpeedProbe::measure);
        }
        return known;
    }

    static SpeedsFile in(Map<String, String> environment) {
        Function<String, Optional<Path>> pathIn = name -> Optional.ofNullable(environment.get(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
        Path home = pathIn.apply("HOME").orElseGet(() -> Path.of(System.getProperty("user.home", "")));
        Path cache = pathIn.apply("XDG_CACHE_HOME").orElse(home.resolve(".cache"));
        return new SpeedsFile(pathIn.apply(VARIABLE)
                .orElse(cache.resolve("sparrow", "speeds.json"))
                .toAbsolutePath());
    }

    Speeds speeds(String machine, Instant now, Supplier<Speeds> probe) {
        Optional<Entry> kept = read().filter(entry -> entry.machine().equals(machine)
                && Math.abs((double) now.getEpochSecond() - (double) entry.epochSecond()) < (double) LIFE.toSeconds());
        if (kept.isPresent()) {
            return kept.get().speeds();
        }
        try {
            Speeds measured = probe.get();
            write(new Entry(machine, now.getEpochSecond(), measured));
            return measured;
        } catch (BadInputException _) {
            // With no temporary file or no memory to probe, a prediction is not worth ending a run.
            return Speeds.RECORDED;
        }
    }

    private Optional<Entry> read() {
        try {
            return Optional.of(Json.read(Files.readString(path), Entry.class, path));
        } catch (IOException | BadInputException _) {
            return Optional.empty();
        }
    }

    private void write(Entry entry) {
        try {
            FileIo.createFolders(requireNonNullElse(path.getParent(), path));
            FileIo.publish(
                    path,
                    channel -> FileIo.writeFully(channel, StandardCharsets.UTF_8.encode(Json.write(entry) + "\n")));
        } catch (IOException | BadInputException _) {
            // The next process measures again.
        }
    }

    private static String machine() {
        String kind = System.getProperty("os.arch", "") + ", " + SpeedLoops.LANES + " lanes, Java "
                + Runtime.version().feature();
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return kind
                    + lines.takeWhile(line -> !line.isEmpty())
                            .filter(line -> line.startsWith("model"))
                            .map(line -> "," + line.substring(line.indexOf(':') + 1))
                            .collect(Collectors.joining());
        } catch (IOException | UncheckedIOException _) {
            return kind;
        }
    }
}
