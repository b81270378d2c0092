package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.hash.RoundingNoise;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.List;
import java.util.Map;

/** The launches that work on tables. Their row counts are not known yet, so grids are sized for the most there can be. */
record SparseLaunches(Launch launch, Variables variables, KnownCommands known) {
    /** An update, with the address of its rates in their place. */
    private record UpdateKey(ResolvedBatch batch, ShardLayout layout, ReplicaSums sums, long seed, long rates) {}

    void init(Op.InitRows op) {
        Launch.inParts(op.layout().tables(), (tables, first) -> {
            launch.rows(op.rows(), first);
            tables.forEach(slice -> newTable(op.seed(), slice));
            launch.run(Kernel.INIT_ROWS, blocksFor(op.rows(), tables), tables.size());
        });
    }

    void admit(Op.AdmitRows op) {
        long lastTurn = variables.add(op.lastTurn());
        Launch.inParts(op.layout().tables(), (tables, first) -> {
            launch.rows(op.rows(), first).address(op.uses()).word(lastTurn).flag(op.learns());
            for (TableSlice slice : tables) {
                Retention retention = slice.table().retention();
                newTable(op.seed(), slice)
                        .integer(slice.table().isExact() ? retention.minCount() : 0)
                        .integer(retention.expireAfter());
            }
            launch.run(Kernel.ADMIT_ROWS, blocksFor(op.rows(), tables), tables.size());
        });
    }

    void move(Op.MoveRows op) {
        Launch.inParts(op.tables(), (tables, first) -> {
            launch.rows(op.moves().from(), first).address(op.moves().to());
            tables.forEach(slice -> launch.word(slice.format().recordWords()));
            launch.run(Kernel.MOVE_ROWS, blocksFor(op.moves().from(), tables), tables.size());
        });
    }

    void copy(Op.CopyEntries op) {
        Launch.inParts(op.tables(), (tables, _) -> {
            launch.rows(op.from(), 0).rows(op.to(), 0);
            tables.forEach(launch::integer);
            launch.run(Kernel.COPY_ENTRIES, Math.max(1, blocksForEntries(op.from())), tables.size());
        });
    }

    void mark(Op.MarkRows op) {
        Launch.inParts(List.copyOf(op.tables().entrySet()), (tables, _) -> {
            launch.rows(op.rows(), 0).flag(op.changed());
            for (Map.Entry<Integer, TableMemory> table : tables) {
                TableMemory memory = table.getValue();
                launch.address(memory.bits())
                        .address(memory.changedWords())
                        .word(memory.slice().rowOffset())
                        .word(table.getKey());
            }
            launch.run(Kernel.MARK_ROWS, blocksForEntries(op.rows()), tables.size());
        });
    }

    void takeChanges(Op.TakeChanges op) {
        long count = op.table().changedWords().bytes() / Long.BYTES;
        launch.address(op.table().bits())
                .address(op.table().changedWords())
                .word(count)
                .word(op.words().bytes() == 0 ? 0 : op.words().address())
                .address(op.usedWords())
                .run(Kernel.TAKE_CHANGES, Launch.blocksForItems(count));
    }

    void lookup(Op.Lookup op) {
        JaggedBatch bags = op.batch().bags();
        Launch.inParts(op.layout().features(), (features, first) -> {
            launch.address(bags.offsets())
                    .address(bags.weights())
                    .address(bags.weighted())
                    .address(op.batch().entryOfId())
                    .address(op.batch().distinct().addresses())
                    .matrix(op.pooled());
            int widest = 0;
            for (int index = 0; index < features.size(); index++) {
                ShardLayout.Piece feature = features.get(index);
                TableSlice slice = op.layout().sliceOf(feature);
                launch.word((long) (first + index) * op.examples() + op.firstExample())
                        .integer(op.local() || !slice.replicated() ? slice.columns() : 0)
                        .integer(op.local() ? feature.modelColumn() : feature.shardColumn())
                        .flag(feature.pooling() == Pooling.MEAN)
                        .choice(slice.table().precision());
                widest = Math.max(widest, slice.columns());
            }
            launch.run(Kernel.LOOKUP, Launch.blocksForRows(op.pooled().rows(), widest), features.size());
        });
    }

    /** The kernel that only sums takes the same argument as the update, with no rates. */
    void sumUses(Op.SumUses op) {
        backward(Kernel.SUM_REPLICAS, op.layout(), op.batch(), op.sums(), 0, 0);
    }

    void update(Op.Update op) {
        var key = new UpdateKey(op.batch(), op.layout(), op.sums(), op.seed(), variables.add(op.rates()));
        known.add(key, () -> backward(Kernel.UPDATE, key.layout(), key.batch(), key.sums(), key.seed(), key.rates()));
    }

    private void backward(
            Kernel kernel, ShardLayout layout, ResolvedBatch batch, ReplicaSums sums, long seed, long rates) {
        int pieces = Math.ceilDiv(batch.maxIds(), ResolvedBatch.USES_PER_PIECE);
        Matrix pieceSums = Matrix.of(batch.pieceSums(), pieces, layout.widestDim());
        Launch.inParts(layout.tables(), (tables, first) -> {
            launch.rows(batch.distinct(), first)
                    .address(batch.useEnds())
                    .address(batch.useGradients())
                    .address(batch.useFactors())
                    .matrix(pieceSums)
                    .word(rates);
            for (int index = 0; index < tables.size(); index++) {
                TableSlice slice = tables.get(index);
                TableSpec table = slice.table();
                launch.word(slice.replicated() ? sums.address(first + index) : 0)
                        .word(RoundingNoise.tableKey(seed, table))
                        .format(slice.format())
                        .integer(slice.columnOffset())
                        .learning(table.optimizer(), table.learningRate(), table.weightDecay());
            }
            Command.Argument argument = launch.take();
            launch.run(Kernel.SUM_PIECES, Launch.blocksForRows(pieces, layout.widestDim()), tables.size(), argument);
            launch.run(kernel, blocksFor(batch.distinct(), tables), tables.size(), argument);
        });
    }

    private Launch newTable(long seed, TableSlice slice) {
        InitialValues values = InitialValues.of(seed, slice.table());
        return launch.word(values.key())
                .real(values.range())
                .integer(slice.columnOffset())
                .format(slice.format());
    }

    private static long blocksForEntries(RowList rows) {
        return Launch.blocksForItems(rows.rows().bytes() / Long.BYTES);
    }

    private static long blocksFor(RowList rows, List<TableSlice> tables) {
        int widest = tables.stream().mapToInt(TableSlice::columns).max().orElseThrow();
        return Launch.blocksForRows(rows.addresses().bytes() / Long.BYTES, widest);
    }
}
