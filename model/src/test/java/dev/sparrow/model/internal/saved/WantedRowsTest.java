package dev.sparrow.model.internal.saved;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.memory.HostAllocator;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table of 12 rows and 2 columns, saved in blocks of 3 rows. A cell holds its layer, row and column as digits. */
class WantedRowsTest {
    private static final TableSpec TABLE = new TableSpec("t", 12, 2, IdMapping.HASH, Optimizer.SGD, 1, 1);
    private static final ModelSpec MODEL =
            ModelSpec.ofTables(List.of(TABLE), Overrides.NONE.settings().model(), 1);
    private static final TableSlice WHOLE = TableSlice.whole(TABLE, 0);
    private static final int BLOCK_ROWS = 3;

    @TempDir
    Path folder;

    private final HostAllocator memory = new HostAllocator(Long.MAX_VALUE);
    private final RowBlock block = new RowBlock(memory::allocate);
    private final List<Segment> segments = new ArrayList<>();

    @AfterEach
    void free() {
        memory.close();
    }

    @Test
    void anySliceGetsItsNewestCellsWhicheverPlansSavedThem() {
        save(1, WHOLE, LongStream.range(0, 12).toArray());
        save(2, slice(0, 12, 0, 1), 1, 4, 5, 10);
        save(2, slice(0, 12, 1, 1), 1, 4, 5, 10);
        save(3, slice(0, 6, 0, 2), 5);
        save(3, slice(6, 6, 0, 2), 11);

        assertThat(read(slice(4, 3, 0, 2))).containsExactly(2040, 2041, 3050, 3051, 1060, 1061);
        assertThat(read(slice(9, 3, 1, 1))).containsExactly(1091, 2101, 3111);
        assertThat(read(slice(0, 2, 0, 1))).containsExactly(1000, 2010);
    }

    @Test
    void aNodeReadsNoRecordOfAnothersBlockOrColumn() throws IOException {
        save(1, slice(0, 12, 0, 1), LongStream.range(0, 12).toArray());
        save(1, slice(0, 12, 1, 1), LongStream.range(0, 12).toArray());
        flip(segments.getFirst(), 12 + Segment.BLOCK_HEADER_BYTES + BLOCK_ROWS * Long.BYTES);

        assertThat(read(slice(3, 9, 0, 2))).hasSize(18);
        assertThat(read(slice(0, 12, 1, 1))).hasSize(12);
        assertThatThrownBy(() -> read(slice(0, 3, 0, 1))).hasMessageContaining("checksum");
    }

    @Test
    void damageToAnyByteIsFoundByOneOfTheNodes() throws IOException {
        save(1, WHOLE, 0, 1, 2, 4, 5, 7, 8, 9, 11);
        List<TableSlice> nodes = List.of(slice(0, 4, 0, 2), slice(4, 4, 0, 2), slice(8, 4, 0, 2));
        nodes.forEach(this::read);

        for (int at = 0; at < segments.getFirst().bytes(); at++) {
            flip(segments.getFirst(), at);
            assertThatThrownBy(() -> nodes.forEach(this::read), "byte %d", at).isInstanceOf(BadInputException.class);
            flip(segments.getFirst(), at);
        }
    }

    @Test
    void inPlaceAnySliceGetsTheCellsThatAPassGivesIt() {
        save(1, WHOLE, 0, 1, 2, 4, 5, 7, 8, 11);
        save(2, slice(0, 12, 0, 1), 1, 4, 5, 10);
        save(2, slice(0, 12, 1, 1), 1, 4, 5, 10);
        save(3, slice(0, 6, 0, 2), 5);
        save(3, slice(6, 6, 0, 2));

        for (TableSlice own : List.of(WHOLE, slice(4, 3, 0, 2), slice(0, 12, 1, 1), slice(9, 3, 0, 1))) {
            assertThat(readInPlace(own)).isNotEmpty().isEqualTo(read(own));
        }
    }

    @Test
    void inPlaceARowWithoutItsOtherColumnsIsDamage() {
        save(1, slice(0, 12, 0, 1), 3);

        assertThatThrownBy(() -> readInPlace(WHOLE)).hasMessageContaining("the other columns of its row 3");
    }

    @Test
    void inPlaceDamageToAnyByteIsNamedOnceItsBlockIsUsed() throws IOException {
        save(1, WHOLE, 0, 1, 2, 4, 5, 7, 8, 9, 11);
        Segment segment = segments.getFirst();

        for (int at = 0; at < segment.bytes(); at++) {
            flip(segment, at);
            assertThatThrownBy(() -> readInPlace(WHOLE), "byte %d", at)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining(segment.file());
            flip(segment, at);
        }
        flip(segment, Segment.START_BYTES + Segment.BLOCK_HEADER_BYTES);
        assertThat(readInPlace(slice(4, 8, 0, 2))).hasSize(12);
    }

    private List<Integer> readInPlace(TableSlice own) {
        List<Integer> cells = new ArrayList<>();
        try (var arena = Arena.ofShared();
                var files = new MergedRows(folder, MODEL, segments)) {
            var rows = new SavedRows(MODEL, 0, files.readers(), arena);
            long record = arena.allocate(own.recordBytes()).address();
            for (long row = own.rowOffset(); own.holds(row); row++) {
                if (rows.read(own, row, record)) {
                    IntStream.range(0, own.columns())
                            .forEach(column -> cells.add((int) Memory.floatAt(record, column)));
                }
            }
        }
        return cells;
    }

    private static TableSlice slice(long firstRow, long rows, int firstColumn, int columns) {
        return new TableSlice(TABLE, 0, firstRow, rows, firstColumn, columns, false, 0);
    }

    private void save(int layer, TableSlice slice, long... rows) {
        segments.add(new GenerationFolder(folder).write("0123456789abcdef", layer, writer -> {
            for (int first = 0; first < rows.length; first += BLOCK_ROWS) {
                block.reset(slice);
                for (int index = first; index < Math.min(rows.length, first + BLOCK_ROWS); index++) {
                    long record = block.record(block.add(rows[index]));
                    for (int column = 0; column < slice.columns(); column++) {
                        Memory.setFloat(record, column, (float)
                                (1000L * layer + 10 * rows[index] + slice.columnOffset() + column));
                    }
                }
                writer.writeRows(block);
            }
        }));
    }

    private List<Integer> read(TableSlice own) {
        List<Integer> cells = new ArrayList<>();
        try (var rows = new MergedRows(folder, MODEL, segments)) {
            rows.restrictTo(WantedRows.of(List.of(own)));
            while (rows.next()) {
                block.cutFrom(rows.block(), own);
                for (int cell = 0; cell < block.count() * own.columns(); cell++) {
                    cells.add((int) Memory.floatAt(block.record(0), cell));
                }
            }
        }
        return cells;
    }

    private void flip(Segment segment, int at) throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve(segment.file()));
        bytes[at] ^= 4;
        Files.write(folder.resolve(segment.file()), bytes);
    }
}
