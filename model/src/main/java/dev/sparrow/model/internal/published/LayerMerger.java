package dev.sparrow.model.internal.published;

import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.model.internal.export.Layer;
import dev.sparrow.model.internal.export.LayerKind;
import dev.sparrow.model.internal.export.LayerWriter;
import dev.sparrow.model.internal.export.PackedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes one layer of several that follow each other. Entries are copied as they are, so nothing is rounded twice. */
final class LayerMerger {
    private LayerMerger() {}

    /** If the layers start with the base, the result is the very export of the last one's step. */
    static PublishedLayer merge(Path target, Layer base, List<PublishedLayer> layers, long turns) {
        // Damage since they were opened would otherwise get a new, matching checksum.
        layers.forEach(PublishedLayer::verifyChecksums);
        boolean isBase = layers.getFirst().rows().equals(base);
        Layer newest = layers.getLast().rows();
        return PublishedLayer.write(target, isBase ? Optional.empty() : Optional.of(base), turns, (channel, ledger) -> {
            try (var file =
                    new LayerWriter(channel, isBase ? LayerKind.EXPORT : LayerKind.DELTA, base.model(), base.bits())) {
                file.start(newest.dense());
                for (int table = 0; table < base.model().tables().size(); table++) {
                    mergeTable(layers, table, !isBase, file, ledger);
                    file.endTable();
                }
                file.finish(newest.step(), newest.digest(), List.of());
            }
        });
    }

    private static void mergeTable(
            List<PublishedLayer> layers, int table, boolean keepsDeletions, LayerWriter file, LedgerWriter ledger)
            throws IOException {
        TableSpec spec = layers.getFirst().rows().model().tables().get(table);
        PackedTable[] sources =
                layers.stream().map(layer -> layer.rows().table(table)).toArray(PackedTable[]::new);
        long[] next = new long[sources.length];
        long[] rows = Stream.of(sources).mapToLong(source -> rowAt(source, 0)).toArray();
        for (int newest = newestOfLeast(rows); rows[newest] != Long.MAX_VALUE; newest = newestOfLeast(rows)) {
            long entry = sources[newest].entry(next[newest]);
            if (keepsDeletions || !sources[newest].isDeletion(entry)) {
                Ledger known = layers.get(newest).ledger();
                file.put(entry, sources[newest].entryBytes());
                ledger.put(spec, known.term(table, next[newest]), known.stamp(table, next[newest]));
            }
            long row = rows[newest];
            for (int source = 0; source <= newest; source++) {
                if (rows[source] == row) {
                    rows[source] = rowAt(sources[source], ++next[source]);
                }
            }
        }
    }

    private static int newestOfLeast(long[] rows) {
        int found = 0;
        for (int source = 1; source < rows.length; source++) {
            found = rows[source] <= rows[found] ? source : found;
        }
        return found;
    }

    private static long rowAt(PackedTable source, long index) {
        return index < source.entries() ? source.rowOf(source.entry(index)) : Long.MAX_VALUE;
    }
}
