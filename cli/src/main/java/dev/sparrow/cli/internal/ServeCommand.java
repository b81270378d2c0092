package dev.sparrow.cli.internal;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigValueFactory;
import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.model.internal.follow.Follower;
import dev.sparrow.runtime.internal.process.ShutdownSignal;
import dev.sparrow.serve.internal.Access;
import dev.sparrow.serve.internal.ModelServer;
import dev.sparrow.serve.internal.ServerLimits;
import dev.sparrow.serve.internal.ServerOptions;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description = "Answer HTTP requests with an export or a published folder, and follow its new versions.")
final class ServeCommand implements Runnable {
    /** A trainer that is started at the same time needs a moment to make its folder. */
    private static final Duration FOLDER_WAIT = Duration.ofSeconds(10);

    @Parameters(paramLabel = "PATH", description = "An export, or a folder that a trainer publishes to.")
    Path path;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Where to listen. Any but a loopback address needs a token. Default: ${DEFAULT-VALUE}.")
    String host = "127.0.0.1";

    @Option(names = "--port", paramLabel = "N", description = "0 takes any free one. Default: ${DEFAULT-VALUE}.")
    int port = 8080;

    @Option(names = "--name", paramLabel = "NAME", description = "The model's name in URLs. Default: ${DEFAULT-VALUE}.")
    String name = "model";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds the token that callers have to send. Default: the one in " + Access.TOKEN_VARIABLE
                    + ", if that is set.")
    @Nullable
    Path tokenFile;

    @Option(names = "--no-token", description = "Let in anyone who can reach the address.")
    boolean noToken;

    @Option(
            names = "--max-body",
            paramLabel = "SIZE",
            description = "The largest body of a request. Default: ${DEFAULT-VALUE}.")
    String maxBody = (ServerLimits.BODY_BYTES >> 20) + "M";

    @Option(
            names = "--max-rows",
            paramLabel = "N",
            description = "The most instances in a request. Default: ${DEFAULT-VALUE}.")
    int maxRows = ServerLimits.ROWS;

    @Option(
            names = "--max-waiting",
            paramLabel = "N",
            description = "The most requests that wait for a thread. More get status 429. Default: ${DEFAULT-VALUE}.")
    int maxWaiting = ServerLimits.WAITING;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "The requests that are scored at once. Default: one for each core.")
    @Nullable
    Integer threads;

    @Option(
            names = "--poll",
            paramLabel = "TIME",
            description = "The time between two looks for a new version. Default: ${DEFAULT-VALUE}.")
    String poll = Follower.USUAL_POLL.toMillis() + "ms";

    @Option(
            names = "--no-copy",
            description =
                    "Map an export where it lies, and not a copy in the temporary folder. Then replace it only by renaming.")
    boolean noCopy;

    @Spec
    CommandSpec command;

    @Override
    public void run() {
        var limits = new ServerLimits(
                Math.clamp(parse("--max-body", maxBody, "16M", Config::getBytes), 0, Integer.MAX_VALUE),
                maxRows,
                Objects.requireNonNullElse(threads, Runtime.getRuntime().availableProcessors()),
                maxWaiting);
        var options = new ServerOptions(
                path, name, address(), access(), limits, parse("--poll", poll, "500ms", Config::getDuration), !noCopy);
        awaitFolder();
        try (var server = ModelServer.start(options, this::log)) {
            CompletableFuture<Boolean> signal = ShutdownSignal.bySignal();
            PrintWriter out = command.commandLine().getOut();
            out.println(server.url());
            out.flush();
            signal.join();
        }
    }

    private InetSocketAddress address() {
        if (port < 0 || port > 65_535) {
            throw new BadInputException("--port must be from 0 to 65535.");
        }
        try {
            return new InetSocketAddress(InetAddress.getByName(host), port);
        } catch (UnknownHostException e) {
            throw new BadInputException(
                    "--host is " + Wording.quote(host) + ", which is neither an address nor a known name.", e);
        }
    }

    private Access access() {
        String variable = System.getenv(Access.TOKEN_VARIABLE);
        if (noToken && (tokenFile != null || variable != null)) {
            throw new BadInputException("--no-token cannot go with a token. Leave out either it, or --token-file and "
                    + Access.TOKEN_VARIABLE + ".");
        }
        if (tokenFile != null) {
            return Access.Token.read(tokenFile);
        }
        if (variable != null) {
            return new Access.Token(variable, Access.TOKEN_VARIABLE);
        }
        return noToken ? new Access.Open() : new Access.Local(host);
    }

    /** A name like that of an export is no trainer's folder, and so fails at once. */
    private void awaitFolder() {
        if (!Files.notExists(path) || FileIo.nameOf(path).endsWith(".sparrow")) {
            return;
        }
        log(path + " does not exist. Waiting " + FOLDER_WAIT.toSeconds()
                + " seconds, in case a trainer is about to make it.");
        for (long start = System.nanoTime();
                Files.notExists(path);
                LockSupport.parkNanos(Follower.USUAL_POLL.toNanos())) {
            if (System.nanoTime() - start > FOLDER_WAIT.toNanos()) {
                throw new BadInputException("Cannot read " + path
                        + ": no such file or folder. To wait for a trainer that starts later, make the folder first.");
            }
        }
    }

    private void log(String line) {
        PrintWriter err = command.commandLine().getErr();
        err.println(line);
        err.flush();
    }

    /** Sizes and times are written as in the settings. */
    private static <T> T parse(String option, String text, String example, BiFunction<Config, String, T> reading) {
        try {
            return reading.apply(ConfigValueFactory.fromAnyRef(text).atKey("value"), "value");
        } catch (ConfigException | IllegalArgumentException e) {
            throw new BadInputException(option + " is " + Wording.quote(text) + ". Write it like " + example + ".", e);
        }
    }
}
