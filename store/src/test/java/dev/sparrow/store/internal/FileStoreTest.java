package dev.sparrow.store.internal;

import static dev.sparrow.store.internal.StoreRig.ABSENT;
import static dev.sparrow.store.internal.StoreRig.LITTLE_MEMORY;
import static dev.sparrow.store.internal.StoreRig.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.embedding.internal.cache.RowStore;
import dev.sparrow.embedding.internal.count.Count;
import dev.sparrow.embedding.internal.count.Counters;
import dev.sparrow.store.internal.StoreRig.RowKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileStoreTest {
    private static final int RECORD = 68;

    @TempDir
    Path path;

    /** Each snapshot is read only after many more writes, which move and drop the extents that it needs. */
    @ParameterizedTest
    @CsvSource({
        "cached, 68, 266240, 12000, 400",
        "cached, 8, 266240, 12000, 300",
        "cached, 68, 8000000, 20000, 300",
        "cached, 5000, 300000, 300, 40",
        "direct, 68, 266240, 6000, 150",
        "4096, 68, 300000, 5000, 60",
        "65536, 68, 2000000, 2000, 20"
    })
    void itActsLikeASortedMapThatKnowsWhatChanged(String io, int recordBytes, int bytes, int rows, int batches) {
        var random = new Random(bytes);
        Map<RowKey, Integer> all = new HashMap<>();
        Map<RowKey, Integer> changed = new TreeMap<>();
        try (var rig = new StoreRig(path, recordBytes, bytes, folder -> alignment(io, folder))) {
            RowStore.Snapshot open = rig.snapshot();
            List<Map.Entry<RowKey, Integer>> expected = List.of();
            for (int batch = 0; batch < batches; batch++) {
                List<RowKey> keys = random.doubles(random.nextInt(300))
                        .mapToObj(u -> StoreRig.key((long) (u * u * rows)))
                        .toList();
                assertThat(rig.read(keys))
                        .isEqualTo(keys.stream()
                                .map(key -> all.getOrDefault(key, ABSENT))
                                .toList());
                rig.write(keys, batch);
                for (RowKey key : keys) {
                    all.put(key, batch);
                    changed.put(key, batch);
                }
                if (random.nextInt(batches / 6) == 0 || batch >= batches - 3) {
                    assertThat(rig.list(open)).isEqualTo(expected);
                    open = rig.snapshot();
                    expected = List.copyOf(changed.entrySet());
                    changed = new TreeMap<>();
                }
            }
        }
        assertThat(path).isEmptyDirectory();
    }

    @Test
    void aSnapshotHasItsLateRowsAndNeitherSavedNorNewerOnesThoughTheLogIsCleanedMeanwhile() {
        try (var rig = new StoreRig(path, RECORD, LITTLE_MEMORY)) {
            rig.write(keys(5000, 5100), 9, RowStore.SAVED);
            rig.write(keys(0, 2000), 1);
            rig.beginSnapshot();
            for (int round = 0; round < 20; round++) {
                rig.write(keys(0, 1900), 3);
            }
            rig.writeLate(keys(1950, 2100), 2);
            Map<RowKey, Integer> expected = new TreeMap<>();
            keys(0, 1950).forEach(key -> expected.put(key, 1));
            keys(1950, 2100).forEach(key -> expected.put(key, 2));
            assertThat(rig.list(rig.seal())).isEqualTo(List.copyOf(expected.entrySet()));
            assertThat(rig.list(rig.snapshot())).hasSize(1900).allMatch(entry -> entry.getValue() == 3);
            assertThat(rig.read(keys(5000, 5100))).containsOnly(9);
        }
    }

    /** The rows that stay lie among others that do not, so the cleaner moves them when their period's number comes round again. */
    @Test
    void aSnapshotHasNoOldRowsOnceThePeriodsHaveWrappedAround() {
        try (var rig = new StoreRig(path, RECORD, LITTLE_MEMORY)) {
            rig.write(keys(0, 2000), 1);
            for (int period = 0; period < 1 << (Integer.SIZE - RowStore.TABLE_BITS); period++) {
                rig.snapshot().close();
            }
            for (int round = 0; round < 20; round++) {
                rig.write(keys(100, 2000), 2);
            }
            assertThat(rig.list(rig.snapshot())).hasSize(1900).allMatch(entry -> entry.getValue() == 2);
            assertThat(rig.read(keys(0, 100))).containsOnly(1);
        }
    }

    @Test
    void aRecordOfZerosIsNotAnUnwrittenOneAndRowsReachToTheirLimit() {
        try (var rig = new StoreRig(path, RECORD, LITTLE_MEMORY)) {
            List<RowKey> ends = List.of(
                    new RowKey(0, 0), new RowKey((1 << RowStore.TABLE_BITS) - 1, (1L << RowStore.ROW_BITS) - 1));
            rig.write(ends, 0);
            assertThat(rig.read(List.of(ends.getFirst(), new RowKey(0, 1), ends.getLast())))
                    .containsExactly(0, ABSENT, 0);
            assertThat(rig.list(rig.snapshot())).extracting(Map.Entry::getKey).isEqualTo(ends);
        }
    }

    @Test
    void withAnIndexOfSixTimesItsMemoryNewRowsSeldomMeetTheDisk() throws IOException {
        int rows = 300_000;
        try (var rig = new StoreRig(path, RECORD, 1 << 20)) {
            for (int first = 0; first < rows; first += 1000) {
                assertThat(rig.read(keys(first, first + 1000))).allMatch(value -> value == ABSENT);
                rig.write(keys(first, first + 1000), 1);
            }
            assertThat(rig.bytesIn("index")).isGreaterThan(5 << 20);
            assertThat(rig.count(Count.BYTES_READ) + rig.count(Count.BYTES_WRITTEN))
                    .isLessThan(4L * rows * RECORD);
            long read = rig.count(Count.BYTES_READ);
            rig.read(keys(rows, rows + 1000));
            assertThat((rig.count(Count.BYTES_READ) - read) / IndexRun.PAGE_BYTES)
                    .isLessThan(100);
        }
    }

    @Test
    void rowsThatAreWrittenAgainAndAgainKeepABoundedLogAndAFewChangesAreListedWithoutAScan() throws IOException {
        int rows = 10_000;
        try (var rig = new StoreRig(path, RECORD, LITTLE_MEMORY)) {
            var random = new Random(1);
            for (int batch = 0; batch < 400; batch++) {
                rig.write(random.ints(500, 0, rows).mapToObj(StoreRig::key).toList(), batch);
            }
            assertThat(rig.bytesIn("rows")).isLessThan(4L * rows * (RECORD + Slot.HEADER_BYTES));
            rig.snapshot().close();
            rig.write(keys(0, 3), 1);
            long read = rig.count(Count.BYTES_READ);
            assertThat(rig.list(rig.snapshot())).hasSize(3);
            assertThat(rig.count(Count.BYTES_READ) - read).isLessThan(rows * RECORD / 2);
        }
    }

    /** The tables 0 and 1000 expire. A few rows of 2000 lie among theirs, and stay. */
    @ParameterizedTest
    @CsvSource({"266240, true", "4000000, false"})
    void everNewRowsThatExpireKeepABoundedStore(int bytes, boolean spills) throws IOException {
        int life = 20;
        int batches = 600;
        long[] peaks = new long[3];
        try (var rig = new StoreRig(path, RECORD, bytes)) {
            rig.store.stamp(0, 8);
            rig.store.stamp(1000, RECORD - Integer.BYTES);
            List<RowKey> lasting = new ArrayList<>();
            for (int batch = 0; batch < batches; batch++) {
                rig.store.expire(0, batch - life);
                rig.store.expire(1000, batch - life);
                rig.write(expiring(batch), batch);
                lasting.add(new RowKey(2000, batch));
                rig.write(List.of(lasting.getLast()), batch);
                int third = 3 * batch / batches;
                peaks[third] = Math.max(peaks[third], rig.bytesIn("rows") + rig.bytesIn("index"));
            }
            int oldest = batches - 1 - life;
            assertThat(rig.read(expiring(oldest))).containsOnly(oldest);
            assertThat(rig.read(expiring(oldest - 1))).containsOnly(ABSENT);
            assertThat(rig.read(expiring(0))).containsOnly(ABSENT);
            assertThat(rig.read(lasting))
                    .isEqualTo(IntStream.range(0, batches).boxed().toList());
            assertThat(rig.list(rig.snapshot())).hasSize((life + 1) * 600 + batches);
            assertThat(peaks[2]).isLessThan(peaks[1] * 5 / 4).isLessThan(batches * 600L * RECORD / 2);
            assertThat(rig.files("index").isEmpty()).isNotEqualTo(spills);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "rows, flip, cached",
        "rows, zero, cached",
        "rows, cut, cached",
        "rows, swap, cached",
        "rows, cut, direct",
        "rows, flip, direct",
        "index, flip, cached",
        "index, zero, cached",
        "index, cut, cached",
        "index, swap, cached",
        "index, cut, direct"
    })
    void damageIsNamedAndGivesNoWrongRecord(String suffix, String how, String io) throws IOException {
        int rows = 10_000;
        try (var rig = new StoreRig(path, RECORD, LITTLE_MEMORY, folder -> alignment(io, folder))) {
            rig.write(keys(0, rows), 7);
            for (Path file : rig.files(suffix)) {
                Files.write(
                        file,
                        damaged(
                                Files.readAllBytes(file),
                                how,
                                suffix.equals("rows") ? Slot.HEADER_BYTES + RECORD : IndexRun.PAGE_BYTES));
            }
            assertThatThrownBy(() -> {
                        for (int first = 0; first < rows; first += 100) {
                            assertThat(rig.read(keys(first, first + 100))).containsOnly(7);
                        }
                    })
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll(path.toString(), "damaged");
            if (suffix.equals("rows")) {
                assertThatThrownBy(() -> rig.list(rig.snapshot())).hasMessageContaining("damaged");
            }
        }
    }

    @Test
    void aClaimClearsWhatADeadRunLeftSparesOtherFilesAndExcludesOtherRuns() throws IOException {
        Path dead = Files.writeString(path.resolve("sparrow-0.rows"), "old");
        Path foreign = Files.writeString(path.resolve("notes.rows"), "mine");
        try (var _ = StoreFolder.claim(path)) {
            assertThat(dead).doesNotExist();
            assertThatThrownBy(() -> StoreFolder.claim(path))
                    .hasMessageContaining("Another run holds the row store in " + path);
        }
        assertThat(FileIo.list(path)).containsExactly(foreign);
    }

    @Test
    void theRowsAreTheUsersAlone() throws IOException {
        try (var rig = new StoreRig(path, RECORD, LITTLE_MEMORY)) {
            assertThat(Files.getPosixFilePermissions(rig.files("rows").getFirst()))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void tooLittleMemoryNamesItsSetting() {
        try (var folder = StoreFolder.claim(path);
                var memory = new HostAllocator(Long.MAX_VALUE)) {
            assertThatThrownBy(() -> new FileStore(
                            folder, Set.of(RECORD), memory.allocate(100_000), 1, Alignment.NONE, new Counters()))
                    .hasMessageContaining("store.memory to 1M");
        }
    }

    private static List<RowKey> expiring(int batch) {
        return keys(batch * 900L, (batch + 1) * 900L).stream()
                .filter(key -> key.table() < 2000)
                .toList();
    }

    private static Alignment alignment(String io, StoreFolder folder) {
        return switch (io) {
            case "cached" -> Alignment.NONE;
            case "direct" -> folder.directAlignment();
            default -> new Alignment(Integer.parseInt(io), Integer.parseInt(io));
        };
    }

    private static byte[] damaged(byte[] bytes, String how, int unit) {
        switch (how) {
            case "flip" -> IntStream.range(0, bytes.length / unit).forEach(i -> bytes[i * unit + unit / 2] ^= 1);
            case "zero" -> Arrays.fill(bytes, (byte) 0);
            case "swap" -> System.arraycopy(bytes, unit, bytes, 0, bytes.length - unit);
            default -> {
                return Arrays.copyOf(bytes, bytes.length / 2);
            }
        }
        return bytes;
    }
}
