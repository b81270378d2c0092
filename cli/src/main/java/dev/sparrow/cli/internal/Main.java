package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Defaults;
import dev.sparrow.config.internal.Wording;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** Exits with 0 when done, 2 for bad input or settings, and 1 for anything else. */
@Command(
        name = "sparrow",
        description = "Trains click and recommendation models with large embedding tables.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class)
public final class Main {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            TrainCommand.class,
            TuneCommand.class,
            EvalCommand.class,
            PredictCommand.class,
            RecommendCommand.class,
            ServeCommand.class,
            CompareCommand.class,
            PlanCommand.class,
            ExportCommand.class,
            InspectCommand.class,
            GenerateCommand.class,
            NodeCommand.class,
            SecretCommand.class,
            DoctorCommand.class);

    private Main() {}

    public static void main(String[] arguments) {
        // No option has such a type, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time|net)\\..*");
        System.exit(run(
                arguments,
                writerTo(new StandardOutput(new FileOutputStream(FileDescriptor.out))),
                writerTo(System.err)));
    }

    /** Results go to {@code out}; progress and errors go to {@code err}. */
    public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
        var command = commandLine(arguments)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, _) -> explainUsage(mistake, err))
                .setExecutionExceptionHandler((failure, _, _) -> explain(failure, err));
        int status;
        try {
            status = command.execute(arguments);
            out.flush();
        } catch (OutOfMemoryError | StandardOutput.Closed e) {
            status = explain(e, err);
        }

        err.flush();
        return status;
    }

    /** Has only the command that the arguments name, since each one adds to the start. With no such command, it has all. */
    public static CommandLine commandLine(String... arguments) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> arguments.length > 0
                        && type.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        var line = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }

    private static int explainUsage(CommandLine.ParameterException mistake, PrintWriter err) {
        CommandLine command = mistake.getCommandLine();
        err.println("sparrow: " + mistake.getMessage());
        hint(mistake)
                .ifPresentOrElse(
                        err::println, () -> CommandLine.UnmatchedArgumentException.printSuggestions(mistake, err));
        if (command.getParent() == null) {
            command.usage(err);
        } else {
            err.println("For help: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return BAD_INPUT;
    }

    /** For an option that other tools have, and that Sparrow spells in another way. */
    private static Optional<String> hint(CommandLine.ParameterException mistake) {
        if (!(mistake instanceof CommandLine.UnmatchedArgumentException unknown) || !unknown.isUnknownOption()) {
            return Optional.empty();
        }
        String name =
                unknown.getUnmatched().getFirst().replaceAll("^-+|=.*", "").replace('_', '-');
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        if (List.of("predict", "recommend").contains(command.name())
                && List.of("o", "out", "output").contains(name)) {
            return Optional.of(command.name() + " prints its CSV. To save it, end the command with > FILE.");
        }
        // Only a command that trains has a use for most settings.
        return command.findOption("--label") == null
                ? Optional.empty()
                : Defaults.placeOf(name).map(keys -> "To set " + keys + ", write --set KEY=VALUE.");
    }

    private static int explain(Throwable failure, PrintWriter err) {
        if (failure instanceof StandardOutput.Closed closed) {
            if (closed.byReader()) {
                return FAILED;
            }
            err.println("sparrow: Cannot write the output: " + closed.getMessage() + ".");
            return BAD_INPUT;
        }
        if (failure instanceof BadInputException) {
            err.println("sparrow: " + failure.getMessage());
            return BAD_INPUT;
        }
        if (failure instanceof CancellationException) {
            err.println("sparrow: " + failure.getMessage());
            return FAILED;
        }
        if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
            err.println("sparrow: The JVM's heap of "
                    + Wording.bytes((double) Runtime.getRuntime().maxMemory())
                    + " is full. Lower train.batch-size or train.shuffle-window, use fewer columns,"
                    + " or raise -Xmx in SPARROW_JAVA_OPTS.");
            return FAILED;
        }
        err.print("sparrow: The run failed: ");
        failure.printStackTrace(err);
        return FAILED;
    }

    static PrintWriter writerTo(OutputStream stream) {
        return new PrintWriter(stream, false, StandardCharsets.UTF_8);
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "sparrow "
                        + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }
}
