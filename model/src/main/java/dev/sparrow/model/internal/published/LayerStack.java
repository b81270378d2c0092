package dev.sparrow.model.internal.published;

import static java.util.Objects.requireNonNull;

import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.model.internal.export.Layer;
import dev.sparrow.model.internal.export.LayerKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The layers that a publisher builds on, which other threads merge into fewer. For one thread. */
final class LayerStack implements AutoCloseable {
    /** The result has a place of its own, since a task that is given up as it ends hands over nothing. */
    private record Merge(
            Path target, List<PublishedLayer> layers, AtomicReference<PublishedLayer> result, Background<Path> task) {}

    /** A delta is merged with those after it once they are this share of it, so the count of deltas follows a logarithm. */
    private static final int DELTA_RATIO = 8;

    /** The base is rewritten once its deltas are this share of it. */
    private static final int BASE_RATIO = 2;

    /** Small deltas go on being merged during a long merge of large layers. */
    private static final int MOST_MERGES = 2;

    /** With more, the publisher waits for merges. */
    static final int MOST_DELTAS = 10;

    private final Path folder;

    /** The base first. */
    private final List<PublishedLayer> layers = new ArrayList<>();

    /** In the order of their layers. */
    private final List<Merge> merges = new ArrayList<>();

    LayerStack(Path folder) {
        this.folder = folder;
    }

    /** Opens and checks the layers of a version. After a failure, the stack has to be closed. */
    void load(ManifestFile.Version version) {
        for (LayerName name : version.layers()) {
            Path file = folder.resolve(name.file());
            layers.add(PublishedLayer.open(
                    file,
                    layers.stream().findFirst().map(PublishedLayer::rows),
                    version.source().turns()));
            LayerName found = layers.getLast().name();
            LayerName.requireChecksum(file, found.checksum(), name.checksum());
            LayerName.requireChecksum(Ledger.fileOf(file), found.ledgerChecksum(), name.ledgerChecksum());
        }
    }

    List<PublishedLayer> layers() {
        return List.copyOf(layers);
    }

    /** The names of the layers, with those that are being written. */
    Stream<String> files() {
        return Stream.concat(
                        layers.stream().map(layer -> layer.rows().file()),
                        merges.stream().map(Merge::target))
                .map(FileIo::nameOf);
    }

    /** It closes the layer in the end. A base takes the place of all others. */
    void push(PublishedLayer layer, boolean isBase) {
        if (isBase) {
            close();
        }
        layers.add(layer);
    }

    /** Puts finished merges in the place of their layers. They fall behind if versions are very frequent, or every run is short. */
    void takeMerges(long turns) {
        List.copyOf(merges).stream().filter(merge -> merge.task().isDone()).forEach(this::take);
        while (layers.size() > MOST_DELTAS) {
            startMergeIfDue(turns);
            take(merges.getLast());
        }
    }

    /** No row of the layers was used after {@code turns}. */
    void startMergeIfDue(long turns) {
        int first = firstToMerge(
                merges.isEmpty() ? 0 : layers.indexOf(merges.getLast().layers().getLast()) + 1);
        if (first < layers.size() - 1 && merges.size() < MOST_MERGES) {
            Path target = LayerName.newFile(folder, first == 0 ? LayerKind.EXPORT : LayerKind.DELTA);
            List<PublishedLayer> merged = List.copyOf(layers.subList(first, layers.size()));
            Layer base = layers.getFirst().rows();
            var result = new AtomicReference<PublishedLayer>();
            merges.add(new Merge(target, merged, result, new Background<>("sparrow-compact", () -> {
                result.set(LayerMerger.merge(target, base, merged, turns));
                return target;
            })));
        }
    }

    /** Waits until no merge is under way. */
    void awaitMerges() {
        List.copyOf(merges).forEach(this::take);
    }

    /** Gives up the merges, and leaves no layer. */
    @Override
    public void close() {
        merges.forEach(LayerStack::giveUp);
        merges.clear();
        layers.forEach(PublishedLayer::close);
        layers.clear();
    }

    private int firstToMerge(int firstFree) {
        int first = layers.size() > MOST_DELTAS ? Math.max(firstFree, layers.size() - 2) : layers.size();
        long later = 0;
        for (int layer = layers.size() - 1; layer >= firstFree; layer--) {
            long own = layers.get(layer).rowBytes();
            first = later * (layer == 0 ? BASE_RATIO : DELTA_RATIO) >= own ? Math.min(first, layer) : first;
            later += own;
        }
        return first;
    }

    private void take(Merge merge) {
        merges.remove(merge);
        try {
            merge.task().await();
        } catch (RuntimeException | Error e) {
            giveUp(merge);
            throw e;
        }
        layers.add(
                layers.indexOf(merge.layers().getFirst()),
                requireNonNull(merge.result().get()));
        layers.removeAll(merge.layers());
        merge.layers().forEach(PublishedLayer::close);
    }

    private static void giveUp(Merge merge) {
        merge.task().close();
        Optional.ofNullable(merge.result().get()).ifPresent(PublishedLayer::close);
    }
}
