package dev.sparrow.cli.internal;

import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "predict", description = "Print each row's probability as CSV, in input order.")
final class PredictCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Mixin
    ScoringArguments arguments;

    private boolean started;

    @Override
    public void run() {
        PrintWriter out = command.commandLine().getOut();
        // The header waits for the first score, so that a run that cannot start prints nothing.
        arguments.toRun(command.commandLine().getErr()).predict(score -> {
            start(out);
            out.println((float) score);
        });
        start(out);
    }

    private void start(PrintWriter out) {
        if (!started) {
            started = true;
            out.println("score");
        }
    }
}
