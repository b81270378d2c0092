package dev.sparrow.cli.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files and labels of a command that trains, and where its model goes. */
final class TrainingInput {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files of CSV, JSON Lines, Parquet, Arrow or another known format, or folders of them.")
    Path[] files;

    @Option(
            names = "--label",
            paramLabel = "COLUMN",
            description = "The column to predict: its name, or its position from 0. Repeat it for several.")
    List<String> labels = new ArrayList<>();

    @Option(
            names = "--test",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files to evaluate on. Without any, a tenth is held out.")
    List<Path> tests = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            defaultValue = "sparrow-model",
            description = "The model's folder (default: ${DEFAULT-VALUE}).")
    Path out;

    @Option(
            names = "--validation",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files for early stopping to look at.")
    List<Path> validation = new ArrayList<>();
}
