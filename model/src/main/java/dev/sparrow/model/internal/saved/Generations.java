package dev.sparrow.model.internal.saved;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.OwnerOnly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The folder inside a model's that a cluster shares: the input's index, and the newest generation. Only the lock's holder uses it. */
public final class Generations implements AutoCloseable {
    static final String FOLDER = "sparrow-cluster";
    private static final String INPUT = "input";
    private static final Pattern NAME = Pattern.compile("(?:generation|ended)-(\\d{1,9})");

    public record Claim(int number, GenerationFolder folder) {}

    private final Path root;

    public Generations(ModelFolder model) {
        root = model.path().toAbsolutePath().resolve(FOLDER);
    }

    public static Path inputBeside(GenerationFolder generation) {
        return generation.path().resolveSibling(INPUT);
    }

    public static Path modelFolderOf(GenerationFolder generation) {
        return requireNonNull(requireNonNull(generation.path().getParent()).getParent());
    }

    /** An empty folder for the input's index. */
    public Path newInput() {
        try {
            FileIo.deleteTree(root.resolve(INPUT));
            return Files.createDirectories(OwnerOnly.createTeamFolder(root).resolve(INPUT));
        } catch (IOException e) {
            throw Wording.cannot("write to", root, e);
        }
    }

    /** Makes the next generation's folder, which is atomic, and takes away those of all earlier ones, also a killed run's. */
    public Claim claim() {
        try {
            List<Path> earlier = FileIo.list(OwnerOnly.createTeamFolder(root)).stream()
                    .filter(entry -> numberOf(entry) > 0)
                    .toList();
            int number =
                    1 + earlier.stream().mapToInt(Generations::numberOf).max().orElse(0);
            Path folder = Files.createDirectory(root.resolve("generation-" + number));
            for (Path old : earlier) {
                FileIo.deleteTree(
                        Files.move(old, root.resolve("ended-" + numberOf(old)), StandardCopyOption.ATOMIC_MOVE));
            }
            return new Claim(number, new GenerationFolder(folder));
        } catch (IOException e) {
            throw Wording.cannot("claim a generation in", root, e);
        }
    }

    @Override
    public void close() {
        FileIo.deleteTree(root);
    }

    private static int numberOf(Path entry) {
        Matcher name = NAME.matcher(FileIo.nameOf(entry));
        return name.matches() ? Integer.parseInt(name.group(1)) : 0;
    }
}
