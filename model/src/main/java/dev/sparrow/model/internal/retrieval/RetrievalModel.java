package dev.sparrow.model.internal.retrieval;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.EventsFormat;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportWriter;
import dev.sparrow.model.internal.saved.Damage;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.schema.Retrieval;
import dev.sparrow.network.internal.TwoTowers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A model that recommends, ready to search. Its export has as attachments the events, the items' vectors and the graphs of their
 * index. A folder is read by way of a temporary export, with no index. Thread-safe.
 */
public final class RetrievalModel implements AutoCloseable {
    private static final int EVENTS = 0;
    private static final int VECTORS = 1;
    private static final int FIRST_GRAPH = 2;

    private final ExportFile export;
    private final Retrieval retrieval;
    private final Events events;
    private final TemporaryMemory memory = new TemporaryMemory();
    private final FrozenKernels kernels = new FrozenKernels();
    private final Matrix vectors;
    private final List<ItemGraph> graphs;

    private RetrievalModel(ExportFile export, Path place) {
        this.export = export;
        try {
            retrieval = export.model().requireRetrieval(place);
            List<Buffer> attached = export.attachments();
            require(!attached.isEmpty(), place);
            events = EventsFormat.read(attached.get(EVENTS), place);
            long bytes = (long) events.items().size() * export.model().dim() * Float.BYTES;
            Buffer floats = attached.size() > VECTORS ? attached.get(VECTORS) : memory.allocate(bytes);
            require(floats.bytes() == bytes, place);
            vectors = Matrix.of(floats, events.items().size(), export.model().dim());
            graphs = attached.stream().skip(FIRST_GRAPH).map(ItemGraph::new).toList();
            if (attached.size() <= VECTORS) {
                try (var tower =
                        new Tower(export, TwoTowers.itemTower(export.model().network()), events, kernels)) {
                    tower.embedItems(vectors);
                }
            }
        } catch (RuntimeException | Error e) {
            free(export, kernels, memory);
            throw e;
        }
    }

    public static RetrievalModel ofExport(Path file) {
        return ofExport(ExportFile.open(file), file);
    }

    /** Takes the export over, even if it refuses it. Messages name the path. */
    public static RetrievalModel ofExport(ExportFile export, Path path) {
        return new RetrievalModel(export, path);
    }

    /** It closes the export when it is closed itself, or refuses it. Errors name {@code place}. */
    public static RetrievalModel of(ExportFile export, Path place) {
        return new RetrievalModel(export, place);
    }

    /** It reads the saved model's rows to their end, and outlasts it. */
    public static RetrievalModel of(SavedModel saved, Path folder) {
        saved.manifest().model().requireRetrieval(folder);
        return new RetrievalModel(
                ExportFile.copyOf(saved, saved.events().stream().toList(), folder), folder);
    }

    /** Returns the size of the file. Only the tables take the width; the items' vectors stay float32. */
    public static long export(SavedModel saved, Path folder, int bits, Path target, IndexBuilder index) {
        // Building the index may take minutes.
        ExportWriter.KIND.requireReplaceable(target);
        return withAttachments(
                saved, folder, index, attachments -> ExportWriter.write(saved, bits, attachments, target));
    }

    /** Lends what an export of the saved model holds besides its weights. That is nothing, unless it has learnt from events. */
    public static <T> T withAttachments(
            SavedModel saved, Path folder, IndexBuilder index, Function<List<Buffer>, T> use) {
        if (saved.events().isEmpty()) {
            return use.apply(List.of());
        }
        try (SavedModel again = saved.again();
                RetrievalModel model = of(again, folder)) {
            List<Buffer> attachments = new ArrayList<>(List.of(saved.events().orElseThrow(), model.vectors.buffer()));
            attachments.addAll(index.build(model.vectors, model.memory));
            return use.apply(attachments);
        }
    }

    public Retrieval retrieval() {
        return retrieval;
    }

    public Events events() {
        return events;
    }

    /** A row for each item, of the length 1. */
    public Matrix vectors() {
        return vectors;
    }

    /** Close it before this. */
    public Tower newUserTower() {
        return new Tower(export, TwoTowers.userTower(export.model().network()), events, kernels);
    }

    /** The items that most users have had. One that none has had is not among them. */
    public Ranked popular(IntPredicate allowed, int top) {
        return Ranked.popular(IntUnaryOperator.identity(), events.seenItems(), allowed, top);
    }

    /** Refuses an item that the model lacks, or has no vector for. */
    public int requireItem(String id) {
        int item = events.items().find(id);
        if (item == Vocabulary.ABSENT) {
            throw new BadInputException(
                    "The model has no item " + Wording.quote(id) + ": no event has it, nor does a catalogue.");
        }
        if (IntStream.range(0, vectors.columns())
                .allMatch(column -> Memory.floatAt(vectors.address(item, column), 0) == 0)) {
            throw new BadInputException(
                    "The model has learnt nothing of the item " + Wording.quote(id) + ", so no other is near it.");
        }
        return item;
    }

    /** They hold the less popular items, in order and up to the last. */
    List<ItemGraph> graphs() {
        return graphs;
    }

    @Override
    public void close() {
        free(export, kernels, memory);
    }

    private static void free(ExportFile export, FrozenKernels kernels, TemporaryMemory memory) {
        try (export;
                kernels) {
            memory.close();
        }
    }

    private static void require(boolean sound, Path place) {
        if (!sound) {
            throw Damage.in(place, "it lacks the events or the vectors of its items");
        }
    }
}
