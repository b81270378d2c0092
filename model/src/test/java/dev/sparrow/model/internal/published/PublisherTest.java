package dev.sparrow.model.internal.published;

import static dev.sparrow.model.internal.published.SimulatedRun.modelOf;
import static dev.sparrow.model.internal.published.SimulatedRun.table;
import static dev.sparrow.model.internal.published.Versions.assertServes;
import static dev.sparrow.model.internal.published.Versions.isBase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Precision;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.config.internal.file.FolderLock;
import dev.sparrow.device.internal.cpu.Background;
import dev.sparrow.device.internal.sparse.PackedRows;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.export.ExportFile;
import dev.sparrow.model.internal.schema.Ensemble;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PublisherTest {
    private static final ModelSpec EVERY_KIND = modelOf(
                    table("hash", IdMapping.HASH, 1000),
                    table("wide", IdMapping.HASH, 1L << 40),
                    table("identity", IdMapping.IDENTITY, 400),
                    table("zch", IdMapping.ZCH, 200),
                    table("half", IdMapping.HASH, 1000).withPrecision(Precision.FLOAT16),
                    table("exact", IdMapping.EXACT, 0),
                    table("brief", IdMapping.EXACT, 0).withRetention(new Retention(2, 25)),
                    table("lasting", IdMapping.EXACT, 0).withRetention(new Retention(1, 290)))
            .withOffsets(List.of(-0.7));
    private static final ModelSpec ONE_TABLE = modelOf(table("id", IdMapping.EXACT, 0));

    @TempDir
    Path root;

    private final List<String> notes = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {16, 8, 2})
    void everyVersionIsTheFullExportOfItsStep(int bits) {
        var random = new Random(bits);
        Set<String> bases = new HashSet<>();
        int mostLayers = 0;
        try (var run = run(EVERY_KIND);
                var publisher = publisher(bits)) {
            run.splitsColumns = bits == 8;
            EncodedRows rows = run.events(203, 0.5);
            assertThat(isBase(publisher.publish(run.checkpoint(400), List.of())))
                    .isTrue();
            for (int version = 0; version < 40; version++) {
                // Some checkpoints are never offered, and some change nothing but what expires.
                while (random.nextInt(5) == 0) {
                    run.checkpoint(20);
                }
                Path checkpoint = run.checkpoint(List.of(0, 1, 4, 60).get(random.nextInt(4)));
                assertThat(isBase(publisher.publish(checkpoint, List.of()))).isFalse();
                assertServes(folder(), checkpoint, bits, rows);
                bases.add(layers().getFirst().file());
                mostLayers = Math.max(mostLayers, layers().size());
                if (random.nextBoolean()) {
                    publisher.awaitMerges();
                }
            }
        }
        assertThat(bases).hasSizeBetween(2, 10);
        assertThat(mostLayers).isGreaterThan(3);
    }

    @Test
    void anEnsembleLiesInTheBaseAndCountsInEveryDigest() {
        try (var run = run(ONE_TABLE.with(Optional.of(new Ensemble(0.5f, 0.1f, AdditiveModel.constant(0.3f, 0)))));
                var publisher = publisher(32)) {
            EncodedRows rows = run.events(100, 0.5);
            for (int version = 0; version < 3; version++) {
                Path checkpoint = run.checkpoint(50);
                assertThat(isBase(publisher.publish(checkpoint, Versions.learntLongAgo(rows))))
                        .isEqualTo(version == 0);
                assertServes(folder(), checkpoint, 32, rows);
            }
            run.model = run.model.with(Optional.empty());
            assertNewBase(publisher, run.checkpoint(5), 32, run.events(100, 0.5));
        }
    }

    @Test
    void aCompactedBaseHasTheBytesOfAnExport() {
        try (var run = run(EVERY_KIND);
                var publisher = publisher(4)) {
            publisher.publish(run.checkpoint(100), List.of());
            run.checkpoint(0);
            Path full = Versions.export(run.checkpoint(300), 4, root.resolve("full.sparrow"));
            publisher.publish(run.folder.files().checkpoints().getFirst(), List.of());
            publisher.awaitMerges();
            publisher.publish(run.checkpoint(1), List.of());
            assertThat(folder().resolve(layers().getFirst().file())).hasSameBinaryContentAs(full);
        }
    }

    @Test
    void aDeltaHasOnlyTheRowsThatChangedAndFilesStayFew() throws IOException {
        try (var run = run(ONE_TABLE);
                var publisher = publisher(8)) {
            run.ids = 50_000;
            long base = bytesOf(publisher.publish(run.checkpoint(200_000), List.of()));
            String baseFile = layers().getFirst().file();
            long empty = bytesOf(publisher.publish(run.checkpoint(0), List.of()));
            long rowBytes = (long) Long.BYTES + PackedRows.rowBytes(SimulatedRun.DIM, 8);
            for (int version = 0; version < 100; version++) {
                int changes = version % 10 == 0 ? 500 : 50;
                assertThat(bytesOf(publisher.publish(run.checkpoint(changes), List.of())) - empty)
                        .isBetween(changes * rowBytes * 9 / 10, changes * (rowBytes + 10));
                publisher.awaitMerges();
                assertThat(layers()).hasSizeLessThanOrEqualTo(6);
                assertThat(FileIo.list(folder())).hasSizeLessThan(24);
            }
            assertThat(layers().getFirst().file()).isEqualTo(baseFile);
            assertThat(FileIo.list(folder()).stream()
                            .mapToLong(file -> file.toFile().length())
                            .sum())
                    .isLessThan(2 * base);
        }
        assertThat(FileIo.list(folder())).hasSize(2 + 2 * layers().size());
    }

    @Test
    void aPublisherThatIsRestartedForEachVersionGoesOnWithDeltas() {
        try (var run = run(EVERY_KIND)) {
            EncodedRows rows = run.events(100, 0.5);
            for (int version = 0; version < 25; version++) {
                Path checkpoint = run.checkpoint(version == 0 ? 400 : 10);
                try (var publisher = publisher(8)) {
                    assertThat(isBase(publisher.publish(checkpoint, List.of()))).isEqualTo(version == 0);
                }
                try (var publisher = publisher(8)) {
                    assertThat(publisher.publish(checkpoint, List.of())).isEqualTo(new Outcome.Unchanged());
                }
                assertServes(folder(), checkpoint, 8, rows);
                assertThat(layers()).hasSizeLessThanOrEqualTo(LayerStack.MOST_DELTAS + 1);
                run.goOnFrom(checkpoint);
            }
        }
        assertThat(notes).isEmpty();
    }

    @Test
    void whatDoesNotDescendFromTheServedVersionIsANewBase() {
        try (var run = run(EVERY_KIND)) {
            EncodedRows rows = run.events(100, 0.5);
            Path fork = run.checkpoint(100);
            try (var publisher = publisher(8)) {
                publisher.publish(run.checkpoint(50), List.of());
                run.goOnFrom(fork);
                run.checkpoint(50);
                assertNewBase(publisher, run.checkpoint(50), 8, rows);

                run.model = run.model.withMeans(BitSet.valueOf(new long[] {1}));
                assertNewBase(publisher, run.checkpoint(5), 8, rows);

                for (int missed = 0; missed < 64; missed++) {
                    run.checkpoint(1);
                }
                assertNewBase(publisher, run.checkpoint(5), 8, rows);
            }
            try (var publisher = publisher(4);
                    var other = new SimulatedRun(root.resolve("other"), run.model, 2)) {
                assertNewBase(publisher, run.folder.files().checkpoints().getFirst(), 4, rows);
                assertNewBase(publisher, other.checkpoint(50), 4, rows);
            }
        }
    }

    @Test
    void theSameWeightsFromAnotherRunAreUnchangedAndDeltasGoOnFromThere() {
        try (var run = run(ONE_TABLE);
                var again = new SimulatedRun(root.resolve("again"), ONE_TABLE, 1);
                var publisher = publisher(8)) {
            publisher.publish(run.checkpoint(100), List.of());
            Optional<PublishedManifest> first = publisher.current();
            assertThat(publisher.publish(again.checkpoint(100), List.of())).isEqualTo(new Outcome.Unchanged());
            assertThat(PublishedFolder.read(folder())).isPresent().isEqualTo(first);
            assertThat(isBase(publisher.publish(again.checkpoint(5), List.of())))
                    .isFalse();
        }
    }

    @Test
    void whatAKilledPublisherLeftIsClearedAndItsLastVersionStays() throws IOException {
        try (var run = run(EVERY_KIND)) {
            Path first = run.checkpoint(400);
            publish(first);
            List<Path> files = FileIo.list(folder());
            byte[] manifest = Files.readAllBytes(folder().resolve(ManifestFile.NAME));
            publish(run.checkpoint(5));
            Files.write(folder().resolve(ManifestFile.NAME), manifest);
            for (String draft : List.of(ManifestFile.NAME, "0123456789abcdef.base", "0123456789abcdef.delta.ledger")) {
                Files.writeString(folder().resolve(draft + ".0123456789abcdef.draft"), "half");
            }
            EncodedRows rows = run.events(50, 0.5);
            assertServes(folder(), first, 8, rows);
            try (var publisher = publisher(8)) {
                assertThat(FileIo.list(folder())).isEqualTo(files);
                Path next = run.checkpoint(5);
                assertThat(isBase(publisher.publish(next, List.of()))).isFalse();
                assertServes(folder(), next, 8, rows);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".manifest", ".base", ".delta", ".base.ledger", ".delta.ledger"})
    void damageIsNamedAndANewBaseMendsIt(String ending) throws IOException {
        try (var run = run(ONE_TABLE)) {
            for (String harm : List.of("flip", "start", "cut")) {
                publish(run.checkpoint(400));
                Path checkpoint = run.checkpoint(5);
                publish(checkpoint);
                Path file = FileIo.list(folder()).stream()
                        .filter(each -> each.toString().endsWith(ending))
                        .findFirst()
                        .orElseThrow();
                byte[] bytes = Files.readAllBytes(file);
                bytes[harm.equals("start") ? 0 : bytes.length / 2] ^= 1;
                Files.write(file, harm.equals("cut") ? Arrays.copyOf(bytes, 3) : bytes);
                if (!ending.endsWith("ledger")) {
                    assertThatThrownBy(() -> PublishedFolder.open(folder(), Optional.empty()))
                            .isInstanceOf(BadInputException.class)
                            .hasMessageContainingAll(file.toString(), "damaged");
                }
                notes.clear();
                try (var publisher = publisher(8)) {
                    assertThat(notes).singleElement().asString().contains(file.toString(), "new base");
                    assertNewBase(publisher, checkpoint, 8, run.events(50, 0.5));
                }
                assertThat(file.toFile().exists()).isEqualTo(ending.equals(".manifest"));
            }
        }
    }

    @Test
    void aMissingOrSwappedFileIsNamed() throws IOException {
        try (var run = run(ONE_TABLE)) {
            publish(run.checkpoint(400));
            Path base = folder().resolve(layers().getFirst().file());
            Versions.export(run.checkpoint(5), 8, base);
            assertThatThrownBy(() -> PublishedFolder.open(folder(), Optional.empty()))
                    .hasMessage(base + " is damaged: it is not the file that published.manifest describes.");
            Files.delete(base);
            assertThatThrownBy(() -> PublishedFolder.open(folder(), Optional.empty()))
                    .hasMessageContaining(base.toString());
            assertThat(isBase(publish(run.checkpoint(5)))).isTrue();
        }
    }

    @Test
    void damageUnderARunningPublisherIsNeitherBuiltOnNorMerged() throws IOException {
        try (var run = run(ONE_TABLE);
                var publisher = publisher(8)) {
            EncodedRows rows = run.events(50, 0.5);
            Path first = run.checkpoint(400);
            publisher.publish(first, List.of());
            Path deleted = folder().resolve(layers().getFirst().file());
            Files.delete(deleted);
            assertNewBase(publisher, first, 8, rows);

            Path changed = folder().resolve(layers().getFirst().file());
            try (var channel = FileChannel.open(changed, StandardOpenOption.WRITE)) {
                FileIo.writeFully(channel, 2000, ByteBuffer.allocate(8));
            }
            // So many changes are enough to have the base merged.
            publisher.publish(run.checkpoint(400), List.of());
            publisher.awaitMerges();
            assertNewBase(publisher, run.checkpoint(5), 8, rows);
            assertThat(notes).hasSize(2);
            assertThat(notes.getFirst()).contains(deleted.toString());
            assertThat(notes.getLast()).contains(changed + " is damaged");
        }
    }

    @Test
    void aFolderThatWasDeletedIsLockedAgain() throws IOException {
        try (var run = run(ONE_TABLE);
                var publisher = publisher(8)) {
            publisher.publish(run.checkpoint(100), List.of());
            FileIo.deleteTree(folder());
            assertNewBase(publisher, run.checkpoint(5), 8, run.events(50, 0.5));
            try (var rival = new Rival(folder())) {
                assertThat(rival.hasLock).isFalse();
            }
            assertThat(notes).singleElement().asString().contains("locked it again");
        }
    }

    @Test
    void aFolderThatAnotherRunHasTakenSinceIsLeftAloneUntilThatEnds() throws IOException {
        try (var run = run(ONE_TABLE);
                var publisher = publisher(8)) {
            publisher.publish(run.checkpoint(100), List.of());
            FileIo.deleteTree(folder());
            Path theirs = Files.writeString(Files.createDirectory(folder()).resolve("0123456789abcdef.base"), "theirs");
            Path next = run.checkpoint(5);
            try (var rival = new Rival(folder())) {
                assertThat(rival.hasLock).isTrue();
                assertThatThrownBy(() -> publisher.publish(next, List.of()))
                        .hasMessageContaining("Another run is using");
                assertThatThrownBy(() -> publisher.holdBack(7, "no save")).hasMessageContaining("Another run is using");
                assertThat(FileIo.list(folder())).containsExactly(theirs, folder().resolve(FolderLock.FILE_NAME));
            }
            assertNewBase(publisher, next, 8, run.events(50, 0.5));
        }
    }

    @Test
    void aFolderThatIsNotItsToTakeIsRefusedAndLeftAlone() throws IOException {
        try (var _ = publisher(8)) {
            assertThat(PublishedFolder.isAt(folder())).isTrue();
            assertThat(PublishedFolder.read(folder())).isEmpty();
            assertThatThrownBy(() -> Exports.open(folder())).hasMessageContaining("has no published version yet");
            assertThatThrownBy(() -> publisher(8)).hasMessageContaining("Another run is using " + folder());
        }
        Path newer = Files.writeString(folder().resolve(ManifestFile.NAME), "sparrow-published 2 00000000\n{}");
        Path layer = Files.writeString(folder().resolve("0123456789abcdef.base"), "newer");
        assertThatThrownBy(() -> publisher(8)).hasMessageContaining(newer + " has format version 2");
        Files.writeString(folder().resolve("notes.txt"), "mine");
        assertThatThrownBy(() -> publisher(8)).hasMessageContainingAll("notes.txt", "Choose an empty or new folder");
        assertThat(FileIo.list(folder())).hasSize(4).contains(layer);
        assertThatThrownBy(() -> publisher(7)).hasMessage("publish.bits is 7, but must be 32, 16, 8, 4 or 2.");
    }

    @Test
    void aVersionSharesTheFilesOfTheOneBeforeAndOutlivesIt() {
        try (var run = run(ONE_TABLE);
                var publisher = publisher(8)) {
            EncodedRows rows = run.events(50, 0.5);
            publisher.publish(run.checkpoint(400), List.of());
            ExportFile first = PublishedFolder.open(folder(), Optional.empty());
            publisher.publish(run.checkpoint(5), List.of());
            try (var second = PublishedFolder.open(folder(), Optional.of(first))) {
                assertThat(second.model()).isSameAs(first.model());
                List<Float> outputs = Versions.outputs(second, rows);
                first.close();
                first.close();
                FileIo.deleteTree(folder().resolve(layers().getFirst().file()));
                assertThat(Versions.outputs(second, rows)).isEqualTo(outputs);
            }
            assertThatThrownBy(() -> first.layers().getFirst().retain()).hasMessageContaining("has been closed");
        }
    }

    @Test
    void aReaderNeverFailsWhileVersionsComeAndGo() {
        try (var run = run(ONE_TABLE)) {
            publish(run.checkpoint(100));
            Set<Long> steps = new HashSet<>();
            try (var writer = new Background<>("publisher", () -> {
                for (int version = 0; version < 60; version++) {
                    // Another width each time, so that each version deletes all files of the one before.
                    try (var publisher = publisher(version % 2 == 0 ? 4 : 8)) {
                        publisher.publish(run.checkpoint(20), List.of());
                    }
                }
                return run;
            })) {
                while (!writer.isDone()) {
                    try (var version = PublishedFolder.open(folder(), Optional.empty())) {
                        steps.add(version.step());
                    }
                }
                writer.await();
            }
            assertThat(steps).hasSizeGreaterThan(1);
        }
    }

    /** Another process, which tries to lock a folder and holds it until it is closed. */
    static final class Rival implements AutoCloseable {
        final boolean hasLock;
        private final Process process;

        Rival(Path folder) throws IOException {
            process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-cp",
                            System.getProperty("java.class.path"),
                            Rival.class.getName(),
                            folder.toString())
                    .start();
            int answer = process.getInputStream().read();
            assertThat(answer).isBetween(0, 1);
            hasLock = answer == 1;
        }

        public static void main(String[] arguments) throws IOException {
            try (FolderLock lock = FolderLock.tryAcquire(Path.of(arguments[0])).orElse(null)) {
                System.out.write(lock == null ? 0 : 1);
                System.out.flush();
                System.in.readAllBytes();
            }
        }

        @Override
        public void close() throws IOException {
            process.getOutputStream().close();
            process.onExit().join();
        }
    }

    private void assertNewBase(Publisher publisher, Path checkpoint, int bits, EncodedRows rows) {
        assertThat(isBase(publisher.publish(checkpoint, List.of()))).isTrue();
        assertServes(folder(), checkpoint, bits, rows);
    }

    private static long bytesOf(Outcome outcome) {
        return ((Outcome.Published) outcome).bytes();
    }

    private Outcome publish(Path checkpoint) {
        try (var publisher = publisher(8)) {
            return publisher.publish(checkpoint, List.of());
        }
    }

    private List<LayerName> layers() {
        return ManifestFile.read(folder()).layers();
    }

    private SimulatedRun run(ModelSpec model) {
        return new SimulatedRun(root.resolve("model"), model, 1);
    }

    private Publisher publisher(int bits) {
        return new Publisher(folder(), bits, notes::add);
    }

    private Path folder() {
        return root.resolve("published");
    }
}
