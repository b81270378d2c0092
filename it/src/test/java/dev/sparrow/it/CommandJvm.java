package dev.sparrow.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sparrow.cli.testing.ClassArchive;
import dev.sparrow.cli.testing.Sparrow;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JVM with an environment of its own, which runs one command after another. Only the first pays for the start. */
final class CommandJvm implements AutoCloseable {
    private static final String ANSWER = "answer ";

    private final Watched jvm;

    CommandJvm(Map<String, String> environment) throws IOException {
        jvm = new Watched(
                Sparrow.words(
                        Sparrow.JAVA,
                        Sparrow.lightJvmOptions(),
                        "-Dsparrow-test.root=" + Sparrow.ROOT,
                        "-cp",
                        ClassArchive.CLASS_PATH,
                        CommandJvm.class.getName()),
                environment);
    }

    public static void main(String[] arguments) {
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().forEach(line -> {
            Sparrow.Outcome outcome = Sparrow.run(wordsOf(line));
            System.err.println(ANSWER + lineOf(Sparrow.words(outcome.status(), outcome.out(), outcome.err())));
        });
    }

    Sparrow.Outcome run(Object... arguments) throws IOException, InterruptedException {
        Writer commands = jvm.process().outputWriter(UTF_8);
        commands.write(lineOf(Sparrow.words(arguments)) + "\n");
        commands.flush();
        List<String> answer = wordsOf(jvm.await("^" + ANSWER + "(.*)"));
        return new Sparrow.Outcome(Integer.parseInt(answer.getFirst()), answer.get(1), answer.get(2));
    }

    @Override
    public void close() {
        jvm.close();
    }

    private static String lineOf(List<String> words) {
        return words.stream().map(word -> URLEncoder.encode(word, UTF_8)).collect(Collectors.joining(" "));
    }

    private static List<String> wordsOf(String line) {
        return Stream.of(line.split(" ", -1))
                .map(word -> URLDecoder.decode(word, UTF_8))
                .toList();
    }
}
