package dev.sparrow.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFiles;
import dev.sparrow.model.internal.saved.SavedModel;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.runtime.testing.ClusterRuns;
import dev.sparrow.runtime.testing.GeneratedLog;
import dev.sparrow.runtime.testing.StoppedRuns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private static final String ON_SSD = "tables.default={storage = ssd, cache-rows = 8}";

    @TempDir
    Path folder;

    private final List<String> notes = new ArrayList<>();
    private Path log;
    private Path model;

    @BeforeEach
    void generate() {
        log = GeneratedLog.in(folder, 2000);
        model = folder.resolve("model");
    }

    @ParameterizedTest
    @ValueSource(strings = {"prefetch.depth=0", "prefetch.depth=4", "devices=3"})
    void aRunThatStopsAndChangesTierAgainAndAgainEndsAsOneThatNeverDid(String setting) {
        TrainingResult whole = whole(setting);
        int turn = 0;
        for (int steps : List.of(1, 6, 11, 1, 1, 13)) {
            stopAfter(steps, setting, "train.checkpoint-every=1", turn++ % 2 == 0 ? ON_SSD : "store.l2-size=0");
        }
        assertThat(StoppedRuns.latest(model).step()).isEqualTo(33);
        TrainingResult resumed = resume(model, setting);

        assertThat(notes).anyMatch(note -> note.contains("Resuming after step 33"));
        ClusterRuns.assertSame(resumed, whole);
        assertThat(model.toFile().list()).noneMatch(name -> name.startsWith("checkpoint"));
    }

    /** A run of no more steps loads the checkpoint on its own plan, and saves all that it holds. */
    @Test
    void aCheckpointOfFourDevicesLoadsOnAnyOtherPlanWithItsStateAndIdMaps() throws IOException {
        stopAfter(
                12,
                "devices=4",
                "train.checkpoint-every=5",
                "tables.C1.sharding=row-wise",
                "tables.C2.sharding=column-wise",
                "tables.C3.sharding=replicated");
        String digest = savedDigest();
        List<String> contents = contentsOf(model);
        for (String plan : List.of("devices=1", "devices=3", "devices=5")) {
            for (String tables : List.of(
                    "tables.default.sharding=row-wise",
                    "tables.default={sharding = column-wise, storage = ssd, cache-rows = 8}")) {
                Path copy = Files.createTempDirectory(folder, "copy");
                for (Path file : FileIo.list(model)) {
                    Files.copy(file, copy.resolve(file.getFileName()));
                }
                pretendTheInputIsUsedUp(copy);
                assertThat(resume(copy, plan, tables).weightsDigest()).isEqualTo(digest);
                assertThat(contentsOf(copy)).isEqualTo(contents);
            }
        }
    }

    @Test
    void aCheckpointHoldsOnlyWhatChangedAndOldOnesAreMergedAndDropped() throws IOException {
        log = Files.write(
                log,
                IntStream.rangeClosed(0, 9000)
                        .mapToObj(row -> row == 0
                                ? "label,C1,C2"
                                : row % 2 + ",a" + row % 9 + ",b" + (row <= 4000 ? row : row % 5))
                        .toList());
        for (String tier : List.of("tables.C2.storage=memory", "tables.C2.storage=ssd")) {
            model = Files.createTempDirectory(folder, "model");
            String[] settings = {tier, "train.shuffle=false", "train.holdout=0"};
            stopAfter(40, settings);
            List<Segment> base = StoppedRuns.latest(model).rows();
            stopAfter(1, settings);
            List<Segment> both = StoppedRuns.latest(model).rows();
            assertThat(both.subList(0, base.size())).isEqualTo(base);
            assertThat(bytesOf(both) - bytesOf(base)).isPositive().isLessThan(bytesOf(base) / 100);

            stopAfter(30, tier, "train.checkpoint-every=1");
            List<Segment> layered = StoppedRuns.latest(model).rows();
            assertThat(layered).containsAll(base);
            assertThat(layered.stream().map(Segment::step).distinct()).hasSizeBetween(2, 17);
            List<Path> kept = new ModelFiles(model).checkpoints();
            assertThat(kept).hasSize(3);
            assertThat(FileIo.list(model))
                    .filteredOn(file -> file.toString().endsWith(".segment"))
                    .map(FileIo::nameOf)
                    .hasSameElementsAs(kept.stream()
                            .map(Manifest::read)
                            .flatMap(each -> Stream.concat(each.rows().stream(), Stream.of(each.dense())))
                            .map(Segment::file)
                            .toList());
        }
    }

    @Test
    void theFinishedModelAddsToItsCheckpointsSegmentsUnlessMostOfTheirRowsAreOutdated() {
        stopAfter(35);
        Path file = new ModelFiles(model).finished();
        List<Segment> checkpointed = StoppedRuns.latest(model).rows();

        TrainingResult layered = resume(model);

        assertThat(Manifest.read(file).rows()).hasSize(checkpointed.size() + 1).containsAll(checkpointed);
        model = folder.resolve("often");
        stopAfter(15);
        stopAfter(10);
        ClusterRuns.assertSame(resume(model), layered);
        assertThat(Manifest.read(new ModelFiles(model).finished()).rows()).hasSize(1);
    }

    @Test
    void aMergeThatMeetsDamageNamesTheFileAndDropsNothing() throws IOException {
        stopAfter(1);
        Path base = model.resolve(StoppedRuns.latest(model).rows().getFirst().file());
        byte[] sound = Files.readAllBytes(base);
        Trainer damaging = StoppedRuns.trainer(log, "train.checkpoint-every=1")
                .resume()
                .listener(new TrainingListener() {
                    @Override
                    public void progress(long done, long total, double loss) {
                        try {
                            Files.write(base, new byte[1], StandardOpenOption.WRITE);
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                });

        assertThatThrownBy(() -> damaging.train(model))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(base + " is damaged");

        Files.write(base, sound);
        assertThat(StoppedRuns.latest(model).step()).isGreaterThan(2);
        ClusterRuns.assertSame(resume(model), whole());
    }

    @Test
    void settingsThatAResumeLeavesOutAreKeptAndNamedAndLeftoversGoAtOnce() throws IOException {
        stopAfter(2, "train.seed=5");
        List<Path> leftovers = List.of(
                model.resolve("0123456789abcdef-0123456789abcdef.segment"),
                model.resolve("sparrow.manifest.0123456789abcdef.draft"));
        for (Path file : leftovers) {
            Files.createFile(file);
        }
        stopAfter(2);
        assertThat(leftovers).noneMatch(Files::exists);
        TrainingResult resumed = resume(model);
        assertThat(notes).anyMatch(note -> note.contains("keep the values of the saved run: train.seed."));
        assertThat(resumed.weightsDigest()).isEqualTo(whole("train.seed=5").weightsDigest());
    }

    private void stopAfter(int steps, String... settings) {
        StoppedRuns.stopAfter(steps, StoppedRuns.trainer(log, settings), model);
    }

    private TrainingResult whole(String... settings) {
        return StoppedRuns.trainer(log, settings).train(folder.resolve("whole"));
    }

    private TrainingResult resume(Path from, String... settings) {
        return StoppedRuns.trainer(log, settings)
                .resume()
                .listener(new TrainingListener() {
                    @Override
                    public void note(String line) {
                        notes.add(line);
                    }
                })
                .train(from);
    }

    private static long bytesOf(List<Segment> segments) {
        return segments.stream().mapToLong(Segment::bytes).sum();
    }

    private String savedDigest() {
        try (var saved = SavedModel.openLatest(model)) {
            saved.verify();
            return saved.digest();
        }
    }

    private static void pretendTheInputIsUsedUp(Path copy) throws IOException {
        Path manifest = new ModelFiles(copy).checkpoints().getFirst();
        String json = Files.readAllLines(manifest).getLast().replace("\"epoch\":0", "\"epoch\":2") + "\n";
        var crc = new CRC32C();
        crc.update(json.getBytes(StandardCharsets.UTF_8));
        Files.writeString(
                manifest, "sparrow-model 1 " + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n" + json);
    }

    /** Every weight, all optimizer state and every owner of a row. */
    private static List<String> contentsOf(Path folder) {
        try (var saved = SavedModel.openLatest(folder)) {
            List<Buffer> parts = List.of(saved.dense());
            List<String> contents = new ArrayList<>();
            while (!parts.isEmpty()) {
                parts.forEach(part ->
                        contents.add(HexFormat.of().formatHex(part.onHost().toArray(ValueLayout.JAVA_BYTE))));
                parts = saved.nextRows()
                        ? List.of(
                                saved.rows().rows(),
                                saved.rows().records(),
                                saved.rows().owners())
                        : List.of();
            }
            return contents;
        }
    }
}
