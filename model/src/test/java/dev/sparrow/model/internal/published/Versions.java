package dev.sparrow.model.internal.published;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.device.internal.kernel.FrozenKernels;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.export.ExportScorer;
import dev.sparrow.model.internal.export.ExportWriter;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.SavedModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the tests of published folders ask of a version. */
final class Versions {
    private Versions() {}

    /** The folder's version has the digest, the rows and the very scores of a full export of the checkpoint. */
    static void assertServes(Path folder, Path checkpoint, int bits, EncodedRows rows) {
        try (var published = PublishedFolder.open(folder, Optional.empty());
                var full = ExportFile.open(export(checkpoint, bits, folder.resolveSibling("full.sparrow")))) {
            assertThat(published.step()).isEqualTo(full.step());
            assertThat(published.digest()).isEqualTo(full.digest());
            assertThat(PublishedFolder.read(folder).orElseThrow().weightsDigest())
                    .isEqualTo(full.digest());
            assertThat(published.model()).isEqualTo(full.model());
            assertThat(outputs(published, rows)).isEqualTo(outputs(full, rows));
            for (int table = 0; table < full.model().tables().size(); table++) {
                assertThat(published.writtenRows(table)).isEqualTo(full.writtenRows(table));
                assertThat(known(published, table)).isEqualTo(known(full, table));
            }
        }
    }

    static Path export(Path checkpoint, int bits, Path target) {
        try (var saved = SavedModel.open(checkpoint, Manifest.read(checkpoint))) {
            ExportWriter.write(saved, bits, target);
        }
        return target;
    }

    static List<Float> outputs(ExportFile export, EncodedRows rows) {
        List<Float> found = new ArrayList<>();
        try (var kernels = new FrozenKernels();
                var scorer = new ExportScorer(export, kernels)) {
            scorer.score(rows, (_, outputs) -> found.add(outputs[0]));
        }
        return found;
    }

    static boolean isBase(Outcome outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Published.class);
        return ((Outcome.Published) outcome).isBase();
    }

    private static List<Integer> known(ExportFile export, int table) {
        return IntStream.range(0, 400)
                .filter(id -> export.hasRowFor(table, id))
                .boxed()
                .toList();
    }

    /** Before any version, so that only the new version's own scores of them count. */
    static List<LearntBatch> learntLongAgo(EncodedRows... batches) {
        return Stream.of(batches)
                .map(rows -> new LearntBatch(0, rows, Collections.nCopies(rows.size(), new float[1])))
                .toList();
    }
}
