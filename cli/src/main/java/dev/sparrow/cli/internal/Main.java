package dev.sparrow.cli.internal;

import dev.sparrow.config.BadInputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Exits with 0 when done, 2 for bad input or settings, and 1 for anything else. */
@Command(
        name = "sparrow",
        description = "Trains click and recommendation models with large embedding tables.",
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        subcommands = {
            DemoCommand.class,
            TrainCommand.class,
            EvalCommand.class,
            PredictCommand.class,
            ExportCommand.class,
            InspectCommand.class,
            GenerateCommand.class,
            DoctorCommand.class
        })
public final class Main {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments, writerTo(FileDescriptor.out), writerTo(FileDescriptor.err)));
    }

    /** Results go to {@code out}; progress and errors go to {@code err}. */
    public static int run(String[] arguments, PrintWriter out, PrintWriter err) {
        int status = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((mistake, _) -> explainUsage(mistake, err))
                .setExecutionExceptionHandler((failure, _, _) -> explain(failure, err))
                .execute(arguments);
        if (out.checkError() && status == 0) {
            err.println("sparrow: The output could not be written.");
            status = FAILED;
        }
        err.flush();
        return status;
    }

    private static int explainUsage(CommandLine.ParameterException mistake, PrintWriter err) {
        CommandLine command = mistake.getCommandLine();
        err.println("sparrow: " + mistake.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(mistake, err);
        if (command.getParent() == null) {
            command.usage(err);
        } else {
            err.println("For help: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return BAD_INPUT;
    }

    private static int explain(Exception failure, PrintWriter err) {
        if (failure instanceof BadInputException) {
            err.println("sparrow: " + failure.getMessage());
            return BAD_INPUT;
        }
        err.print("sparrow: The run failed: ");
        failure.printStackTrace(err);
        return FAILED;
    }

    private static PrintWriter writerTo(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), false, StandardCharsets.UTF_8);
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
