package dev.sparrow.data.internal.stream;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.PublishSettings;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.source.InputFile;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.data.internal.source.Source;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens the files that a folder gains, one at a time, in any format that training reads. For one thread. */
final class FolderFiles implements Lookout {
    private final Path folder;
    private final ReadOptions options;
    private final Places places;
    private final FolderLookout lookout;
    private Optional<Dataset> dataset = Optional.empty();
    private Optional<Place> opened = Optional.empty();
    private Optional<String> fault = Optional.empty();
    private boolean endsInOpenLine;
    private boolean isPlainText;
    private boolean isRetry;

    FolderFiles(Path folder, ReadOptions options, PublishSettings publish, Places places, Consumer<String> note) {
        this.folder = folder;
        this.options = options;
        this.places = places;
        lookout = new FolderLookout(folder, places, publish, note);
    }

    @Override
    public List<Place> look() {
        for (Optional<Place> next = lookout.next(); next.isPresent(); next = lookout.next()) {
            Place file = next.get();
            long start = System.nanoTime();
            open(file);
            long rows = dataset.map(Dataset::rows).orElse(0L);
            if (lookout.settle(file, endsInOpenLine)) {
                return List.of(file.between(file.next(), Math.max(file.next(), rows)));
            }
            long wholeRows = !isPlainText ? 0 : endsInOpenLine ? rows - 1 : rows;
            if (lookout.takeIfOverdue(file, System.nanoTime() - start) && wholeRows > file.next()) {
                // With no time, it is not taken for read.
                var part = new Place(file.name(), file.identity(), file.next(), wholeRows, file.bytes(), 0);
                opened = Optional.of(part.between(0, 0));
                endsInOpenLine = false;
                return List.of(part);
            }
        }
        close();
        return List.of();
    }

    /** Makes this the open file, and returns what is left to read of it. */
    Place begin(Place found) {
        if (!opened.equals(Optional.of(found.between(0, 0)))) {
            open(found);
        }
        isRetry =
                places.get(found.name()).filter(FileStamp.of(found)::hasFailed).isPresent();
        return places.begin(found);
    }

    /** Empty if the file cannot be read. */
    Optional<Dataset> dataset() {
        return dataset;
    }

    /** Why the file cannot be read, unless that has been said. */
    Optional<String> takeFault() {
        Optional<String> unsaid = fault;
        fault = Optional.empty();
        return unsaid;
    }

    /** Whether the last row may yet be written to its end. */
    boolean endsInOpenLine() {
        return endsInOpenLine;
    }

    /** Whether the file has been set aside before, just as it is. */
    boolean isRetry() {
        return isRetry;
    }

    FolderLookout lookout() {
        return lookout;
    }

    @Override
    public void close() {
        dataset.ifPresent(Dataset::close);
        dataset = Optional.empty();
        opened = Optional.empty();
    }

    private void open(Place file) {
        close();
        opened = Optional.of(file.between(0, 0));
        fault = Optional.empty();
        isPlainText = false;
        endsInOpenLine = false;
        Path path = folder.resolve(file.name());
        try {
            dataset = Optional.of(Dataset.open(List.of(path), options));
            InputFile last = dataset.get().files().getLast().file();
            isPlainText = last.source() instanceof Source.ByRow
                    && last.content().copyStart().isEmpty();
            endsInOpenLine = isPlainText && last.content().bytes(last.content().size() - 1, 1)[0] != '\n';
        } catch (IOException e) {
            fault = Optional.ofNullable(Wording.cannot("read", path, e).getMessage());
        } catch (BadInputException e) {
            fault = Optional.ofNullable(e.getMessage());
        }
        if (Thread.currentThread().isInterrupted()) {
            throw Threads.interrupted();
        }
    }
}
