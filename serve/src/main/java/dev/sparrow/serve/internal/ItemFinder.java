package dev.sparrow.serve.internal;

import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.retrieval.Ranked;
import dev.sparrow.model.internal.retrieval.SearchingModel;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpStatus;

/** Answers requests to recommend with one version of a model. */
record ItemFinder(SearchingModel model, ServerLimits limits) implements ServedModel {
    /** The score is empty for an item that is only popular. */
    private record Item(String item, Optional<Float> score) {}

    private record Items(List<Item> recommendations, String modelVersion) {}

    @Override
    public Route route() {
        return Route.RECOMMEND;
    }

    @Override
    public Reply answer(Body body) {
        Ranked found = new RecommendRequest(body, limits.rows()).searchIn(model);
        List<Item> items = IntStream.range(0, found.size())
                .mapToObj(rank -> new Item(
                        model.items().id(found.item(rank)),
                        found.score(rank).stream()
                                .mapToObj(score -> (float) score)
                                .findFirst()))
                .toList();
        return Reply.json(HttpStatus.OK_200, new Items(items, export().digest()));
    }

    @Override
    public List<ModelStatus.Input> columns() {
        return List.of();
    }

    @Override
    public List<String> labels() {
        return List.of();
    }

    @Override
    public ExportFile export() {
        return model.export();
    }

    @Override
    public void warm(int threads) {
        model.warm(threads);
    }

    @Override
    public void close() {
        model.close();
    }
}
