package dev.sparrow.data.internal.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Overrides;
import dev.sparrow.config.internal.Settings;
import dev.sparrow.config.internal.TableLoad;
import dev.sparrow.data.internal.infer.Inference;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import dev.sparrow.embedding.internal.batch.Batch;
import dev.sparrow.embedding.internal.batch.BatchFormat;
import dev.sparrow.embedding.internal.batch.Piece;
import dev.sparrow.embedding.internal.exchange.Spread;
import dev.sparrow.model.internal.schema.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchReaderTest {
    private static final int ROWS = 10_000;
    private static final int ELSEWHERE = -1;
    private static final int ROWS_PER_USER = 500;
    private static final Overrides BASE = Overrides.NONE
            .with("data", "{ label = y, features { position { transform = none }, items { separator = \"|\" } } }")
            .with("tables.items", "{ ids = identity, rows = 10000 }")
            .with("train", "{ batch-size = 100, shuffle-window = 3000 }");

    /** The positions of a batch's rows, and the cursor behind it. */
    private record Taken(List<Integer> rows, InputOrder.Cursor cursor) {}

    @TempDir
    Path folder;

    private int slices = 1;

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 777, 20_000})
    void eachEpochHasEveryRowOnceInWholeBatches(int batchSize) throws IOException {
        List<Taken> batches = read(
                BASE.with("train.epochs", "2").with("train.batch-size", "" + batchSize),
                Split.ALL,
                InputOrder.Cursor.START);
        int perEpoch = Math.ceilDiv(ROWS, batchSize);
        assertThat(batches).hasSize(2 * perEpoch);
        assertThat(batches.subList(0, perEpoch - 1))
                .allMatch(batch -> batch.rows().size() == batchSize);
        List<Integer> first = rowsOf(batches.subList(0, perEpoch));
        List<Integer> second = rowsOf(batches.subList(perEpoch, 2 * perEpoch));
        assertThat(first.stream().sorted().toList()).isEqualTo(allRows());
        assertThat(second.stream().sorted().toList()).isEqualTo(allRows());
        assertThat(first).isNotEqualTo(second);
    }

    @Test
    void slicesPartNeighboursAndStillGiveEveryRowOnceFromAnyCursorAndOnAnyNode() throws IOException {
        Split split = Split.training(0.1);
        List<Integer> unsliced = rowsOf(read(BASE, split, InputOrder.Cursor.START));
        slices = 4;
        List<Taken> batches = read(BASE, split, InputOrder.Cursor.START);
        List<Integer> rows = rowsOf(batches);
        assertThat(rows.stream().sorted().toList())
                .isEqualTo(unsliced.stream().sorted().toList());
        assertThat(rows.subList(0, 2000).stream()
                        .map(row -> row / Dataset.BLOCK_ROWS)
                        .distinct())
                .hasSizeGreaterThan(20);
        assertThat(read(BASE, split, batches.get(40).cursor())).isEqualTo(batches.subList(41, batches.size()));
        List<Integer> own = rowsOf(read(BASE, split, InputOrder.Cursor.START, new Spread(List.of(1, 1), 1)));
        assertThat(IntStream.range(0, rows.size()))
                .allMatch(i -> List.of(ELSEWHERE, rows.get(i)).contains(own.get(i)));
    }

    @Test
    void withoutShuffleRowsComeInFileOrder() throws IOException {
        assertThat(rowsOf(read(BASE.with("train.shuffle", "false"), Split.ALL, InputOrder.Cursor.START)))
                .isEqualTo(allRows());
    }

    @Test
    void everyBatchOfAFileSortedByUserMixesManyUsers() throws IOException {
        for (Taken batch : read(BASE, Split.ALL, InputOrder.Cursor.START)) {
            assertThat(batch.rows().stream()
                            .map(row -> row / ROWS_PER_USER)
                            .distinct()
                            .count())
                    .isGreaterThanOrEqualTo(7);
        }
    }

    @Test
    void theSeedAloneDecidesTheOrder() throws IOException {
        List<Taken> first = read(BASE, Split.ALL, InputOrder.Cursor.START);
        assertThat(read(BASE, Split.ALL, InputOrder.Cursor.START)).isEqualTo(first);
        assertThat(read(BASE.with("train.seed", "2"), Split.ALL, InputOrder.Cursor.START))
                .isNotEqualTo(first);
    }

    @Test
    void aCursorResumesAfterAnyBatch() throws IOException {
        Overrides settings = BASE.with("train.epochs", "2").with("train.batch-size", "1280");
        for (Split split : List.of(Split.ALL, Split.training(0.1))) {
            List<Taken> all = read(settings, split, InputOrder.Cursor.START);
            for (int k = 0; k < all.size(); k++) {
                assertThat(read(settings, split, all.get(k).cursor())).isEqualTo(all.subList(k + 1, all.size()));
            }
        }
    }

    @Test
    void theHeldOutRowsAreTheOthersWhateverTheSeed() throws IOException {
        List<Integer> heldOut = rowsOf(read(BASE.with("train.seed", "5"), Split.heldOut(0.1), InputOrder.Cursor.START));
        List<Integer> all = new ArrayList<>(rowsOf(read(BASE, Split.training(0.1), InputOrder.Cursor.START)));
        all.addAll(heldOut);
        assertThat(heldOut).hasSizeBetween(900, 1100);
        assertThat(all.stream().sorted().toList()).isEqualTo(allRows());
    }

    @Test
    void nodesEachReadAShareOfTheRowsAndTogetherGiveTheSameBatches() throws IOException {
        List<Taken> whole = read(BASE, Split.training(0.1), InputOrder.Cursor.START);
        List<Integer> rows = rowsOf(whole);
        List<Integer> read = new ArrayList<>();
        for (int node = 0; node < 3; node++) {
            List<Taken> pieces =
                    read(BASE, Split.training(0.1), InputOrder.Cursor.START, new Spread(List.of(1, 1, 1), node));
            assertThat(pieces)
                    .extracting(Taken::cursor)
                    .isEqualTo(whole.stream().map(Taken::cursor).toList());
            List<Integer> own = rowsOf(pieces);
            List<Integer> places = IntStream.range(0, own.size())
                    .filter(place -> own.get(place) != ELSEWHERE)
                    .boxed()
                    .toList();
            assertThat(places)
                    .hasSizeBetween(rows.size() / 4, rows.size() * 9 / 20)
                    .allMatch(place -> own.get(place).equals(rows.get(place)));
            read.addAll(places);
        }
        assertThat(read.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, rows.size()).boxed().toList());
    }

    @Test
    void tooManyIdsNameTheSetting() {
        assertThatThrownBy(() -> read(BASE.with("train.max-ids-per-batch", "50"), Split.ALL, InputOrder.Cursor.START))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("a.csv", "room for 50", "train.max-ids-per-batch");
    }

    @Property(tries = 100, seed = "1")
    void aPermutationHitsEachNumberOnce(@ForAll @IntRange(min = 1, max = 2000) int size, @ForAll long key) {
        assertThat(LongStream.range(0, size)
                        .map(new Permutation(size, key)::at)
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.range(0, size).toArray());
    }

    /** Two files with their columns in different orders. Row r holds its position, and the id r, r % 3 times. */
    private List<Path> files() throws IOException {
        var first = new StringBuilder("y,position,items\n");
        var second = new StringBuilder("items,position,y\n");
        for (int row = 0; row < ROWS; row++) {
            String items = String.join("|", Collections.nCopies(row % 3, "" + row));
            if (row < 6001) {
                first.append(row % 2)
                        .append(',')
                        .append(row)
                        .append(',')
                        .append(items)
                        .append('\n');
            } else {
                second.append(items)
                        .append(',')
                        .append(row)
                        .append(',')
                        .append(row % 2)
                        .append('\n');
            }
        }
        return List.of(
                Files.writeString(folder.resolve("a.csv"), first), Files.writeString(folder.resolve("b.csv"), second));
    }

    private List<Taken> read(Overrides overrides, Split split, InputOrder.Cursor start) throws IOException {
        return read(overrides, split, start, Spread.alone(1));
    }

    private List<Taken> read(Overrides overrides, Split split, InputOrder.Cursor start, Spread spread)
            throws IOException {
        Settings settings = overrides.settings();
        List<Taken> batches = new ArrayList<>();
        try (var dataset = Dataset.open(files());
                var parsers = Executors.newFixedThreadPool(3)) {
            Inference.Result inferred = Inference.infer(dataset, settings);
            ModelSpec model = inferred.model();
            BatchFormat format = model.batchFormat(settings.train(), TableLoad.idsPerBatch(inferred.loads()));
            InputOrder whole = InputOrder.of(dataset, settings.train(), model, inferred.loads(), false);
            var order = new InputOrder(
                    whole.stretches(),
                    whole.epochs(),
                    whole.shuffle(),
                    whole.seed(),
                    whole.maxWindowBlocks(),
                    slices,
                    whole.strata());
            try (var reader = new BatchReader(
                    new BlockEncoder(dataset, model, true, split), order, start, spread, format, List.of(), parsers)) {
                for (Optional<Piece> batch = reader.next(); batch.isPresent(); batch = reader.next()) {
                    Piece piece = batch.get();
                    List<Integer> own = positions(format, piece.rows());
                    List<Integer> rows = new ArrayList<>(Collections.nCopies(piece.examplesInAll(), ELSEWHERE));
                    IntStream.range(0, own.size())
                            .forEach(i -> rows.set(piece.placeOf().applyAsInt(i), own.get(i)));
                    batches.add(new Taken(rows, reader.cursor()));
                }
            }
        }
        return batches;
    }

    /** Also checks that each row kept its own label and ids. */
    private static List<Integer> positions(BatchFormat format, Batch batch) {
        InputLists.Entry items = format.lists(batch.payload()).entry(0);
        List<Integer> rows = new ArrayList<>();
        int nextId = 0;
        for (int i = 0; i < batch.examples(); i++) {
            int row = (int) Memory.floatAt(
                    format.numbers(batch.payload(), batch.examples()).address(), i);
            boolean intact = Memory.floatAt(
                                    format.targets(batch.payload(), batch.examples())
                                            .address(),
                                    2L * i)
                            == row % 2
                    && Memory.intAt(items.bounds().address(), i) == row % 3;
            for (int k = 0; k < row % 3; k++) {
                intact &= Memory.longAt(items.ids().address(), nextId++) == row;
            }
            assertThat(intact).isTrue();
            rows.add(row);
        }
        return rows;
    }

    private static List<Integer> rowsOf(List<Taken> batches) {
        return batches.stream().flatMap(batch -> batch.rows().stream()).toList();
    }

    private static List<Integer> allRows() {
        return IntStream.range(0, ROWS).boxed().toList();
    }
}
