package dev.sparrow.data.internal.stream;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.data.internal.input.Dataset;
import dev.sparrow.data.internal.input.DatasetEncoder;
import dev.sparrow.data.internal.source.BadRowException;
import dev.sparrow.data.internal.source.CellBlock;
import dev.sparrow.data.internal.source.ReadOptions;
import dev.sparrow.device.internal.cpu.Threads;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.StreamPosition.Place;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a folder's files, file after file, each in its own order. */
final class FolderStream implements EventStream {
    /** A row of the block that is being read: why it is bad, or else which example it is. */
    private record Row(@Nullable String fault, int example) {}

    private final FolderFiles files;
    private final Places places;
    private final ModelSpec model;
    private final BatchFormat format;
    private final CellBlock cells = new CellBlock();
    private final EncodedRows examples;
    private final List<Row> block = new ArrayList<>();
    private Place file = new Place("", "", 0, 0, 0, 0);
    private Optional<DatasetEncoder> encoder = Optional.empty();
    private long blockNumber;
    private long next;

    FolderStream(Path folder, ModelSpec model, Settings settings, Places places, Consumer<String> note) {
        files = new FolderFiles(
                folder,
                ReadOptions.forScoring(settings.data().files(), model.schema(), true)
                        .forStream(),
                settings.publish(),
                places,
                note);
        this.places = places;
        this.model = model;
        format = model.rowFormat();
        examples = new EncodedRows(format, Dataset.BLOCK_ROWS);
    }

    @Override
    public List<Place> look() {
        places();
        file = new Place("", "", 0, 0, 0, 0);
        next = 0;
        return files.look();
    }

    @Override
    public void begin(List<Place> found) {
        places();
        file = files.begin(found.getFirst());
        next = file.next();
        encoder = Optional.empty();
        blockNumber = -1;
    }

    @Override
    public Met next(EncodedRows batch) {
        Optional<String> fault = next == file.next() ? files.takeFault() : Optional.empty();
        if (fault.isPresent()) {
            return giveUp(fault.get());
        }
        if (next == file.end()) {
            return State.END;
        }
        try {
            readBlock();
        } catch (BadInputException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw Threads.interrupted();
            }
            return giveUp(String.valueOf(e.getMessage()));
        }
        Row row = block.get((int) (next++ % Dataset.BLOCK_ROWS));
        if (row.fault() == null) {
            batch.append(examples, row.example());
            return State.EVENT;
        }
        if (next == file.end() && files.endsInOpenLine()) {
            // Should the file grow, the row is read again.
            file = file.between(file.next(), --next);
        }
        return SetAside.row(row.fault());
    }

    @Override
    public Places places() {
        if (!file.name().isEmpty()) {
            places.put(file.between(next, file.end()));
        }
        return places;
    }

    /** The files that wait are taken to be like this one. */
    @Override
    public long lag() {
        return file.end() - next + files.lookout().waitingFiles() * file.end();
    }

    @Override
    public void close() {
        files.close();
    }

    /** A file that is being written again is not counted: it comes up once it is still. */
    private Met giveUp(String reason) {
        boolean isCounted = !files.isRetry() && !files.lookout().hasChanged(file);
        file = FileStamp.failed(file.between(next, next));
        return isCounted ? new SetAside(reason, true, Optional.empty()) : State.END;
    }

    private void readBlock() {
        if (blockNumber == next / Dataset.BLOCK_ROWS) {
            return;
        }
        Dataset dataset = files.dataset()
                .filter(opened -> opened.rows() >= file.end())
                .orElseThrow(() -> new BadInputException(file.name() + " no longer has the rows that it had."));
        DatasetEncoder bound = encoder.orElseGet(() -> new DatasetEncoder(dataset, model, true, 1, List.of()));
        encoder = Optional.of(bound);
        block.clear();
        examples.clear();
        bound.projection().read(next / Dataset.BLOCK_ROWS, cells, () -> {
            for (int row = 0; row < cells.piece().rows(); row++) {
                block.add(encode(bound, row));
            }
        });
        blockNumber = next / Dataset.BLOCK_ROWS;
    }

    private Row encode(DatasetEncoder bound, int row) {
        try {
            bound.encode(cells, row, examples);
            examples.endRow();
            int example = examples.size() - 1;
            return new Row(
                    Outliers.isOne(examples, example, format) ? cells.place(row) + ": " + Outliers.REASON : null,
                    example);
        } catch (BadRowException | BadInputException e) {
            examples.dropRow();
            return new Row(e.getMessage(), -1);
        }
    }
}
