package dev.sparrow.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.cli.internal.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Holds today's surface against the lines recorded in {@code released/}, none of which may ever go.
 * {@code -Dsparrow-test.record} adds the new ones.
 */
class CompatibilityTest {
    private static final Path RELEASED = Sparrow.RESOURCES.resolve("released");

    @TempDir
    Path folder;

    @Test
    void theJavaApiIsKept() throws IOException {
        Set<String> today = JavaSurface.of(JavaSurface.publicTypes());
        assertThat(today).noneMatch(line -> line.contains(".internal."));
        assertKept("java.txt", today);
    }

    @Test
    void commandsAndFlagsAreKept() throws IOException {
        assertKept("commands.txt", CommandSurface.flags(Main.commandLine()));
    }

    @Test
    void jsonFieldsAreKept() throws IOException {
        assertKept("json.txt", CommandSurface.fields(folder));
    }

    @Test
    void settingsAreKept() throws IOException {
        assertKept("settings.txt", SettingsSurface.lines());
    }

    @Test
    void aLineThatHasGoneFailsEvenWhileRecordingAndANewOneUntilItIsRecorded() throws IOException {
        Path file = Files.write(folder.resolve("lines.txt"), List.of("old"));

        assertThatThrownBy(() -> compare(file, Set.of("new"), true)).hasMessageContainingAll("no longer", "old");
        assertThatThrownBy(() -> compare(file, Set.of("old", "new"), false))
                .hasMessageContainingAll("not recorded", "new");
        compare(file, Set.of("old", "new"), true);

        assertThat(Files.readAllLines(file)).containsExactly("new", "old");
    }

    @Test
    void anAdditionThatUsersWouldHaveToFollowTakesALineAway() {
        CommandSpec command = CommandSpec.create();
        CommandLine root = new CommandLine(CommandSpec.create()).addSubcommand("run", command);
        Set<String> before = CommandSurface.flags(root);

        command.addOption(OptionSpec.builder("--may").type(String.class).build());
        assertThat(CommandSurface.flags(root)).containsAll(before);
        command.addOption(
                OptionSpec.builder("--must").type(String.class).required(true).build());
        assertThat(before)
                .filteredOn(line -> !CommandSurface.flags(root).contains(line))
                .containsExactly("run requires []");
        assertThat(JavaSurface.of(List.of(Runnable.class))).contains("java.lang.Runnable leaves [run] to implement");
    }

    private static void assertKept(String name, Set<String> today) throws IOException {
        compare(RELEASED.resolve(name), today, Boolean.getBoolean("sparrow-test.record"));
    }

    private static void compare(Path file, Set<String> today, boolean record) throws IOException {
        Set<String> released = new TreeSet<>(Files.readAllLines(file));
        assertThat(released.stream().filter(line -> !today.contains(line)))
                .as("what was released and no longer holds")
                .isEmpty();
        if (record) {
            Files.write(file, new TreeSet<>(today));
        } else {
            assertThat(today.stream().filter(line -> !released.contains(line)))
                    .as("what is new and not recorded yet: see docs/release.md")
                    .isEmpty();
        }
    }
}
