package dev.sparrow.runtime.internal.evaluate;

import dev.sparrow.data.internal.columnar.VectorWriter;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.model.internal.events.Events;
import dev.sparrow.model.internal.events.TemporaryMemory;
import dev.sparrow.model.internal.retrieval.Query;
import dev.sparrow.model.internal.retrieval.RetrievalModel;
import dev.sparrow.model.internal.retrieval.Tower;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Writes a model's vectors as Parquet, for another index. The dot product of a user's and an item's is their score. */
public final class VectorExport {
    private VectorExport() {}

    /** Each returns the size of the file. */
    public static long ofItems(RetrievalModel model, Path file) {
        Matrix vectors = model.vectors();
        return VectorWriter.write(
                file, model.retrieval().item(), model.events().items(), vectors.columns(), vectors::rowRange);
    }

    public static long ofUsers(RetrievalModel model, Path file) {
        Events events = model.events();
        int dim = model.vectors().columns();
        try (var memory = new TemporaryMemory();
                Tower tower = model.newUserTower()) {
            Matrix group = Matrix.allocate(memory::allocate, VectorWriter.groupRows(dim), dim);
            return VectorWriter.write(file, model.retrieval().user(), events.users(), dim, (first, count) -> {
                tower.embedUsers(
                        IntStream.range(first, first + count)
                                .mapToObj(user -> Query.of(events.historyOf(user), true))
                                .toList(),
                        group);
                return group.firstRows(count);
            });
        }
    }
}
