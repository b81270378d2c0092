package dev.sparrow.cli.internal;

import java.io.PrintWriter;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "predict", description = "Print each row's probability as CSV, in input order.")
final class PredictCommand implements Runnable {
    private static final int ROWS_PER_CHECK = 8192;

    @Spec
    CommandSpec command;

    @Mixin
    ScoringArguments arguments;

    private long printed;

    @Override
    public void run() {
        PrintWriter out = command.commandLine().getOut();
        try {
            if (arguments.toRun().predict(score -> print(out, score)) == 0) {
                out.println("score");
            }
        } catch (CancellationException e) {
            if (!out.checkError()) {
                throw e;
            }
        }
    }

    /** The header waits for the first score, so that a run that cannot start prints nothing. */
    private void print(PrintWriter out, double score) {
        if (printed++ == 0) {
            out.println("score");
        }
        out.println((float) score);
        if (printed % ROWS_PER_CHECK == 0 && out.checkError()) {
            throw new CancellationException("Nobody is reading the scores.");
        }
    }
}
