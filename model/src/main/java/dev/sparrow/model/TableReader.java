package dev.sparrow.model;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.model.internal.encoding.CategoryEncoder;
import dev.sparrow.model.internal.export.Calls;
import dev.sparrow.model.internal.export.ExportFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the tables of any model, or of an {@code EmbeddingRuntime}, from a file that {@code sparrow export} wrote, with no runtime behind it.
 *
 * {@snippet :
 * try (TableReader tables = TableReader.open(Path.of("tables.sparrow"))) {
 *     float[] vectors = tables.lookup("item", 40, 41);
 * }
 * }
 *
 * <p>Any number of threads may read at once. The file is mapped, not loaded, so replace it only by renaming another over it, as
 * {@code export} does. The JVM needs {@code --add-modules=jdk.incubator.vector}.
 */
public final class TableReader implements AutoCloseable {
    private final Calls calls = new Calls("reader");
    private final ExportFile export;
    private final Map<String, Integer> places = new LinkedHashMap<>();

    private TableReader(Path file) {
        export = ExportFile.open(file);
        export.model().tables().forEach(table -> places.put(table.name(), places.size()));
    }

    /**
     * Maps the export, and reads it through once to verify its checksum.
     *
     * @throws BadInputException if the file is missing or damaged
     */
    public static TableReader open(Path export) {
        return new TableReader(export);
    }

    /** The names of the tables. */
    public List<String> tables() {
        return List.copyOf(places.keySet());
    }

    /** The floats of one of the table's vectors. */
    public int dim(String table) {
        return export.model().tables().get(placeOf(table)).dim();
    }

    /**
     * The vector of each id, one after another. An id that was never trained on gets what the model would have given it. In a model
     * from a log, a number stands for the cell that holds its digits.
     *
     * @throws BadInputException if there is no such table, or an id is outside a table of identity ids
     */
    public float[] lookup(String table, long... ids) {
        if (export.model().hasNetwork()) {
            return lookup(table, Arrays.stream(ids).mapToObj(Long::toString).toList());
        }
        return calls.run(() -> export.vectors(placeOf(table), ids));
    }

    /**
     * The same for ids as a log writes them.
     *
     * @throws BadInputException also if the tables are an {@code EmbeddingRuntime}'s, whose ids are numbers
     */
    public float[] lookup(String table, List<String> ids) {
        if (!export.model().hasNetwork()) {
            throw new BadInputException(
                    "These tables are from an EmbeddingRuntime, so their ids are numbers, and not text.");
        }
        TableSpec spec = export.model().tables().get(placeOf(table));
        long[] keys =
                ids.stream().mapToLong(id -> CategoryEncoder.keyOf(id, spec)).toArray();
        return calls.run(() -> export.vectors(placeOf(table), keys));
    }

    /** Waits for the calls in flight, and unmaps the file. Later lookups throw {@link IllegalStateException}. */
    @Override
    public void close() {
        calls.close(export::close);
    }

    private int placeOf(String table) {
        Integer place = places.get(table);
        if (place == null) {
            throw new BadInputException(
                    "There is no table " + Wording.quote(table) + "." + Wording.didYouMean(table, places.keySet()));
        }
        return place;
    }
}
