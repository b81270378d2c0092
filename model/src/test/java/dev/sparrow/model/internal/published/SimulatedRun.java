package dev.sparrow.model.internal.published;

import com.typesafe.config.ConfigFactory;
import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.ModelSettings;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.config.internal.file.FileIo;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.device.internal.sparse.Usage;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.model.internal.encoding.EncodedRows;
import dev.sparrow.model.internal.saved.Checkpoints;
import dev.sparrow.model.internal.saved.Manifest;
import dev.sparrow.model.internal.saved.ModelFolder;
import dev.sparrow.model.internal.saved.Progress;
import dev.sparrow.model.internal.saved.Segment;
import dev.sparrow.model.internal.schema.Column;
import dev.sparrow.model.internal.schema.Label;
import dev.sparrow.model.internal.schema.ModelSpec;
import dev.sparrow.model.internal.schema.Schema;
import dev.sparrow.model.internal.schema.Targets;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Saves checkpoints as a training run does, of rows that change at random. Its model has one feature for each table. */
final class SimulatedRun implements AutoCloseable {
    static final int DIM = 8;

    final ModelFolder folder;
    ModelSpec model;

    /** Each feature's ids are from 0 up to this. */
    int ids = 400;

    /** The weights of rows are from minus to plus this. */
    float range = 0.1f;

    /** The logit of the first label, give or take a little. */
    float bias;

    double negativeSampleRate = 1;
    boolean splitsColumns;
    private final Random random;
    private final Checkpoints checkpoints;
    private final Arena arena = Arena.ofShared();
    private final RowBlock block = new RowBlock(bytes -> Buffer.of(arena.allocate(bytes, Long.BYTES)));
    private final String name = FileIo.randomName();
    private long step;

    SimulatedRun(Path path, ModelSpec model, long seed) {
        this.model = model;
        folder = ModelFolder.claim(path);
        checkpoints = new Checkpoints(folder);
        random = new Random(seed);
    }

    static TableSpec table(String name, IdMapping ids, long rows) {
        return new TableSpec(
                name, ids == IdMapping.EXACT ? TableSpec.EXACT_ROWS : rows, DIM, ids, Optimizer.SGD, 0.1f, 0.1f);
    }

    static ModelSpec modelOf(TableSpec... tables) {
        return modelOf(Targets.of(new Label.Binary("click", "1", "0")), tables);
    }

    static ModelSpec modelOf(Targets targets, TableSpec... tables) {
        List<Column> columns = Stream.of(tables)
                .<Column>map(table -> new Column.Category(
                        table.name(),
                        table.name(),
                        "|",
                        Pooling.SUM,
                        2,
                        List.of(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty()))
                .toList();
        return new ModelSpec(
                new Schema(targets, columns),
                List.of(tables),
                DIM,
                new ModelSettings(ModelSettings.Kind.DCN, List.of(), 1, 0, List.of(8), 0, 0, Optimizer.SGD, 0.1f, 0, 2),
                1);
    }

    /** Ten steps on, in which up to so many rows of each table have changed. */
    Path checkpoint(int changes) {
        step += 10;
        List<long[]> changed = model.tables().stream()
                .map(table -> random.longs(changes, 0, ids)
                        .map(id -> Rows.home(table, id))
                        .distinct()
                        .sorted()
                        .toArray())
                .toList();
        long seed = random.nextLong();
        List<Segment> segments = splitsColumns
                ? List.of(write(changed, 0, DIM / 2, seed), write(changed, DIM / 2, DIM / 2, seed))
                : List.of(write(changed, 0, DIM, seed));
        return checkpoints.add(new Manifest(
                model,
                step,
                writeDense(),
                segments,
                Progress.ofCaller(name, 0),
                ConfigFactory.parseMap(Map.of("data.negative-sample-rate", negativeSampleRate)),
                Optional.empty()));
    }

    /** As a resumed run does. */
    void goOnFrom(Path checkpoint) {
        checkpoints.goOnFrom(checkpoint);
        step = Manifest.read(checkpoint).step();
    }

    /** Rows with one or two ids in each bag, whose first label is positive at this rate. Any other is a number or, in half of them, has no weight. */
    EncodedRows events(int count, double rate) {
        var rows = new EncodedRows(model.rowFormat(), count);
        for (int row = 0; row < count; row++) {
            for (int table = 0; table < model.tables().size(); table++) {
                random.longs(random.nextInt(8) == 0 ? 2 : 1, 0, ids).forEach(rows::addId);
                rows.endBag();
            }
            model.ensemble().ifPresent(ensemble -> rows.addNumber(ensemble.numberFor(rows)));
            rows.setLabel(0, random.nextDouble() < rate ? 1 : 0);
            for (int label = 1; label < model.schema().targets().labels().size(); label++) {
                if (random.nextBoolean()) {
                    rows.setLabel(label, random.nextInt(5));
                }
            }
            rows.endRow();
        }
        return rows;
    }

    @Override
    public void close() {
        try (arena;
                folder) {
            checkpoints.close();
        }
    }

    private Segment writeDense() {
        int count = model.weights().count();
        Buffer dense = Buffer.of(arena.allocate((long) count * Float.BYTES, Long.BYTES));
        model.weights().initialize(1, dense);
        Memory.setFloat(model.weights().biasOf(0, dense), 0, bias + random.nextFloat(0.01f));
        return folder.write(name, step, segment -> segment.writeDense(count, dense));
    }

    /** The pieces of one save agree on all but their weights, since they have one seed. */
    private Segment write(List<long[]> changed, int firstColumn, int columns, long seed) {
        var shared = new Random(seed);
        return folder.write(name, step, segment -> {
            for (int index = 0; index < changed.size(); index++) {
                TableSpec table = model.tables().get(index);
                var slice = new TableSlice(table, index, 0, table.rows(), firstColumn, columns, false, 0);
                block.reset(slice);
                for (long row : changed.get(index)) {
                    fill(block.add(row), shared);
                    if (block.isFull()) {
                        segment.writeRows(block);
                        block.reset(slice);
                    }
                }
                segment.writeRows(block);
            }
        });
    }

    private void fill(int index, Random shared) {
        TableSpec table = block.slice().table();
        long record = block.record(index);
        for (int column = 0; column < block.slice().columns(); column++) {
            float weight = random.nextFloat(-range, range);
            if (table.precision().isHalf()) {
                Memory.setShort(record, column, Float.floatToFloat16(weight));
            } else {
                Memory.setFloat(record, column, weight);
            }
        }
        if (table.isExact()) {
            boolean waits = table.retention().minCount() > 1 && shared.nextInt(4) == 0;
            Usage.set(block.slice().format(), record, waits ? 1 : Usage.ADMITTED, (int) step - shared.nextInt(10));
        }
        if (table.isCollisionFree()) {
            // Another id that may have come to this row takes it over.
            long row = block.row(index);
            long[] near = LongStream.range(0, ids)
                    .filter(id -> Math.floorMod(row - Rows.home(table, id), table.rows()) < 3)
                    .toArray();
            Memory.setLong(block.owner(index), 0, near[shared.nextInt(near.length)]);
            Memory.setLong(block.owner(index), 1, step);
        }
    }
}
