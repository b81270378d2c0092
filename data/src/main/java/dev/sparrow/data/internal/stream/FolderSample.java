package dev.sparrow.data.internal.stream;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.Names;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.source.Header;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The first files of a folder, whole. A stray file must not decide the schema, so those count that have the commonest columns. */
final class FolderSample implements Sample {
    private record Opened(Path path, Header header, long rows) {}

    private final Path folder;
    private final ReadOptions options;
    private final Places places = new Places(List.of());
    private final FolderFiles files;
    private final Consumer<String> note;
    private final Map<String, Opened> opened = new LinkedHashMap<>();
    private final Map<Set<String>, Long> rowsByColumns = new LinkedHashMap<>();

    FolderSample(Path folder, Settings settings, Consumer<String> note) {
        this.folder = folder;
        this.note = note;
        options = ReadOptions.forTraining(settings.data()).forStream();
        files = new FolderFiles(folder, options, settings.publish(), places, note);
    }

    @Override
    public List<Place> look() {
        return files.look();
    }

    @Override
    public void begin(List<Place> found) {
        Place file = files.begin(found.getFirst());
        places.put(file.between(file.end(), file.end()));
        files.takeFault().ifPresent(fault -> note.accept("A file plays no part in the schema. " + fault));
        Optional.ofNullable(opened.remove(file.name())).ifPresent(before -> count(before, -1));
        files.dataset().filter(dataset -> dataset.rows() > 0).ifPresent(dataset -> {
            var now = new Opened(folder.resolve(file.name()), dataset.header(), dataset.rows());
            opened.put(file.name(), now);
            count(now, 1);
        });
    }

    @Override
    public boolean fill(long wanted) {
        return true;
    }

    @Override
    public long events() {
        return rowsByColumns.values().stream().mapToLong(Long::longValue).max().orElse(0);
    }

    @Override
    public Dataset open() {
        List.copyOf(opened.entrySet()).stream()
                .filter(file -> !Files.exists(file.getValue().path()))
                .forEach(file -> count(requireNonNull(opened.remove(file.getKey())), -1));
        Set<String> commonest = Collections.max(rowsByColumns.entrySet(), Map.Entry.comparingByValue())
                .getKey();
        return Dataset.open(
                opened.values().stream()
                        .filter(file -> columnsOf(file).equals(commonest))
                        .sorted(Comparator.comparingInt(
                                file -> -file.header().columns().size()))
                        .map(Opened::path)
                        .toList(),
                options);
    }

    @Override
    public List<Place> start() {
        return List.of();
    }

    @Override
    public void close() {
        files.close();
    }

    private void count(Opened file, int sign) {
        rowsByColumns.merge(columnsOf(file), sign * file.rows(), Long::sum);
    }

    private static Set<String> columnsOf(Opened file) {
        return file.header().isSparse()
                ? Set.of()
                : file.header().columns().stream().map(Names::fold).collect(Collectors.toSet());
    }
}
