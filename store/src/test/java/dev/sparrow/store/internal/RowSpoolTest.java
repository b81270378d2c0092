package dev.sparrow.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.embedding.internal.cache.RowStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSpoolTest {
    private static final int GROUPS = 400;
    private static final int GROUP_ROWS = 500;

    @TempDir
    Path folder;

    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);

    @AfterEach
    void free() {
        memory.close();
    }

    /** Even tables have records of two longs, and odd ones of one. A record starts with its row. */
    @ParameterizedTest
    @ValueSource(ints = {3, GROUPS})
    void rowsComeBackAsTheyWereAddedOrSortedAndLeaveNoFile(int groups) {
        try (var files = new ScratchFiles(folder, () -> "scratch")) {
            var spool = new RowSpool(files, memory.allocate(RowSpool.BUFFER_BYTES));
            List<StoreRig.RowKey> added = fill(spool, groups);
            assertThat(folder).isEmptyDirectory();
            assertThat(list(spool.replay())).isEqualTo(added);
            assertThat(list(spool.replay())).isEqualTo(added);
            Map<Integer, RowStore.Cursor> sorted = spool.sorted(memory::allocate, 0);
            for (int odd = 0; odd < 2; odd++) {
                int parity = odd;
                assertThat(list(sorted.get(16 - 8 * odd)))
                        .isEqualTo(added.stream()
                                .filter(key -> key.table() % 2 == parity)
                                .sorted()
                                .toList());
            }
        }
    }

    @Test
    void aFolderThatCannotBeWrittenIsNamed() {
        try (var files = new ScratchFiles(folder.resolve("gone"), () -> "scratch")) {
            var spool = new RowSpool(files, memory.allocate(RowSpool.BUFFER_BYTES));
            assertThatThrownBy(() -> fill(spool, GROUPS))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("Cannot write to a checkpoint's scratch file in " + folder.resolve("gone"));
        }
    }

    /** The file has no name, so it is reached through its descriptor. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aDamagedFileIsNamed() throws IOException {
        try (var files = new ScratchFiles(folder, () -> "scratch")) {
            var spool = new RowSpool(files, memory.allocate(RowSpool.BUFFER_BYTES));
            fill(spool, GROUPS);
            for (Path open : FileIo.list(Path.of("/proc/self/fd"))) {
                if (Files.exists(open) && Files.readSymbolicLink(open).startsWith(folder.toRealPath())) {
                    Files.write(open, new byte[100], StandardOpenOption.WRITE);
                }
            }

            assertThatThrownBy(spool::replay)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("scratch file in " + folder + " is damaged");
        }
    }

    private List<StoreRig.RowKey> fill(RowSpool spool, int groups) {
        Buffer rows = memory.allocate(GROUP_ROWS * Long.BYTES);
        Buffer records = memory.allocate(2 * GROUP_ROWS * Long.BYTES);
        List<StoreRig.RowKey> added = new ArrayList<>();
        for (int group = 0; group < groups; group++) {
            int table = group % 5;
            int longs = 2 - table % 2;
            for (int i = 0; i < GROUP_ROWS; i++) {
                added.add(new StoreRig.RowKey(table, Hashes.at(group, i) >>> 2));
                Memory.setLong(rows.address(), i, added.getLast().row());
                Memory.setLong(
                        records.address(), (long) i * longs, added.getLast().row());
            }
            spool.add(table, rows, records.slice(0, rows.bytes() * longs));
        }
        return added;
    }

    private List<StoreRig.RowKey> list(RowStore.Cursor cursor) {
        long record = memory.allocate(2 * Long.BYTES).address();
        List<StoreRig.RowKey> keys = new ArrayList<>();
        while (cursor.table() != RowStore.Cursor.END) {
            int table = cursor.table();
            long row = cursor.row();
            cursor.take(record);
            keys.add(new StoreRig.RowKey(table, Memory.longAt(record, 0) == row ? row : -1));
        }
        return keys;
    }
}
