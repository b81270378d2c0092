package dev.sparrow.cli.internal;

import dev.sparrow.runtime.internal.evaluate.ScoringRun;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What the commands that score have in common. */
final class ScoringArguments {
    @Parameters(
            index = "0",
            paramLabel = "MODEL",
            description = "The folder that train wrote, an export, or a published folder.")
    Path model;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Files or folders with the model's columns, in any order.")
    List<Path> files;

    @Mixin
    SettingOptions settings;

    ScoringRun toRun(ProgressBar bar) {
        return new ScoringRun(model, files, settings.overrides(), bar);
    }
}
