package dev.sparrow.model.internal.retrieval;

import dev.sparrow.model.internal.events.Vocabulary;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.LoadedModel;
import dev.sparrow.model.internal.export.Pool;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;

/** An export that recommends, for one query in each call. */
public final class SearchingModel implements LoadedModel {
    /** What to find items for. */
    public sealed interface Subject {
        record User(String id) implements Subject {}

        /** The latest last. */
        record History(List<String> items) implements Subject {}

        record SimilarTo(String item) implements Subject {}
    }

    private final ExportFile export;
    private final RetrievalModel model;
    private final Pool<SingleSearch> searches;

    /** Takes the export over, even if it refuses it. Messages name the path. */
    public SearchingModel(ExportFile export, Path path) {
        this.export = export;
        model = RetrievalModel.ofExport(export, path);
        searches = new Pool<>(() -> new SingleSearch(model));
    }

    @Override
    public ExportFile export() {
        return export;
    }

    public Vocabulary items() {
        return model.events().items();
    }

    public Ranked top(Subject subject, boolean keepsSeen, IntPredicate filter, int count) {
        return searches.use(search -> switch (subject) {
            case Subject.User(String id) -> search.forUser(Query.ofUser(model.events(), id, keepsSeen), filter, count);
            case Subject.History(List<String> ids) ->
                search.forUser(Query.ofItems(model.events(), ids, keepsSeen), filter, count);
            case Subject.SimilarTo(String id) -> search.similarTo(model.requireItem(id), filter, count);
        });
    }

    /** The first item is the most popular, so it makes a history. */
    @Override
    public void warm(int threads) {
        searches.grow(threads, search -> search.forUser(Query.of(new int[] {0}, true), _ -> true, 1));
    }

    /** Packs the weights, which calls would otherwise block on each other for. It is quicker than {@link #warm}. */
    public void prepare() {
        searches.grow(1, _ -> {});
    }

    @Override
    public void close() {
        searches.drain(SingleSearch::close);
        model.close();
    }
}
