package dev.sparrow.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.cli.internal.Main;
import dev.sparrow.runtime.testing.GeneratedLog;
import dev.sparrow.runtime.testing.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Runs the command line, in this JVM or in one of its own. */
public final class Sparrow {
    public static final Path ROOT = Path.of(System.getProperty("sparrow-test.root"));
    public static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    public static final Path RESOURCES = ROOT.resolve("cli/src/test/resources");

    public static final List<String> ONE_EPOCH = set("train.epochs=1");

    static final String[] LIGHT = {
        "-Xms256m",
        "-Xmx256m",
        "-XX:MetaspaceSize=128m",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-XX:TieredStopAtLevel=1"
    };

    public record Outcome(int status, String out, String err) {
        public Outcome succeeded() {
            assertThat(status).as(err).isZero();
            return this;
        }

        public JsonObject json() {
            return JsonObject.parse(succeeded().out());
        }

        public String digest() {
            return json().getString("weights_digest");
        }

        public double[] scores() {
            assertThat(succeeded().out()).startsWith("score" + System.lineSeparator());
            return out.lines().skip(1).mapToDouble(Double::parseDouble).toArray();
        }

        public void refusedWith(Object... fragments) {
            assertThat(status).as(err).isEqualTo(2);
            assertThat(out).isEmpty();
            assertThat(err).contains(words(fragments)).doesNotContain("Exception", "\tat ");
        }
    }

    private Sparrow() {}

    /** An argument may be a list of arguments. */
    public static Outcome run(Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.run(words(arguments).toArray(String[]::new), new PrintWriter(out), new PrintWriter(err));
        return new Outcome(status, out.toString(), err.toString());
    }

    public static List<String> set(String... assignments) {
        return Arrays.stream(assignments)
                .flatMap(assignment -> List.of("--set", assignment).stream())
                .toList();
    }

    public static Process start(List<String> jvmOptions, Object... arguments) throws IOException {
        return new ProcessBuilder(command(jvmOptions, arguments)).start();
    }

    /** A write beyond this size fails as one to a full disk does, and needs no privileges to set up. */
    public static Process startWithFilesUpTo(int bytes, Object... arguments) throws IOException {
        return new ProcessBuilder(words(
                        "bash",
                        "-c",
                        "ulimit -f " + bytes / 1024 + " && exec \"$@\"",
                        "bash",
                        command(jvmOptions(), arguments)))
                .start();
    }

    /** With this JVM's collector and its settings for the JIT. */
    public static List<String> jvmOptions(String... more) {
        List<String> inherited = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.matches("-XX:(Tier4|Profile|CompileCommand|\\+UseSerialGC).*"))
                .toList();
        return words("@" + ROOT.resolve("jvm.options"), inherited, List.of(more));
    }

    /** For small runs in many JVMs, which would spend most of their time in the optimising compiler. They show their progress at once. */
    public static List<String> lightJvmOptions() {
        return words(jvmOptions(LIGHT), ClassArchive.options(), "-Dsparrow-cli.terminal=true");
    }

    public static Outcome finish(Process process) throws IOException, InterruptedException {
        CompletableFuture<String> out = drain(process.getInputStream());
        CompletableFuture<String> err = drain(process.getErrorStream());
        return new Outcome(process.waitFor(), out.join(), err.join().lines().collect(Collectors.joining("\n")));
    }

    /** On a thread of its own, since a test's timeout cannot interrupt the read of a pipe. */
    public static CompletableFuture<String> drain(InputStream pipe) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return new String(pipe.readAllBytes(), StandardCharsets.UTF_8);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                Thread.ofPlatform().daemon()::start);
    }

    public static Path generate(Path folder, int rows) {
        return GeneratedLog.in(folder, rows);
    }

    /** Runs a command of bash that has to succeed, and returns its output. */
    public static String shell(String command) {
        try {
            return finish(new ProcessBuilder("bash", "-c", command).start())
                    .succeeded()
                    .out();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(command, e);
        }
    }

    public static List<String> command(List<String> jvmOptions, Object... arguments) {
        return words(JAVA, jvmOptions, "-cp", ClassArchive.CLASS_PATH, Main.class.getName(), words(arguments));
    }

    public static List<String> words(Object... arguments) {
        return Arrays.stream(arguments)
                .flatMap(argument -> (argument instanceof List<?> list
                                ? words(list.toArray())
                                : List.of(argument.toString()))
                        .stream())
                .toList();
    }
}
