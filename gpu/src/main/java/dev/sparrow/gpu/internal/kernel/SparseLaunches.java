package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.Retention;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Rates;
import dev.sparrow.device.internal.hash.InitialValues;
import dev.sparrow.device.internal.hash.RoundingNoise;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ReplicaSums;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.util.List;

/** The launches that work on tables. Their row counts are not known yet, so grids are sized for the most there can be. */
record SparseLaunches(Launch launch) {
    void init(Op.InitRows op) {
        Launch.inParts(op.layout().tables(), (tables, first) -> {
            launch.rows(op.rows(), first);
            tables.forEach(slice -> newTable(op.seed(), slice));
            launch.run(Kernel.INIT_ROWS, blocksFor(op.rows(), tables), tables.size());
        });
    }

    void admit(Op.AdmitRows op) {
        Launch.inParts(op.layout().tables(), (tables, first) -> {
            launch.rows(op.rows(), first)
                    .address(op.uses())
                    .integer((int) op.lastTurn())
                    .flag(op.learns());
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

    /** The kernel that only sums takes the same argument as the update, and leaves its rules unread. */
    void sumUses(Op.SumUses op) {
        backward(Kernel.SUM_REPLICAS, op.layout(), op.batch(), op.sums(), 0, new Rates(0, 0, 0, 0));
    }

    void update(Op.Update op) {
        backward(Kernel.UPDATE, op.layout(), op.batch(), op.sums(), op.seed(), op.rates());
    }

    private void backward(
            Kernel kernel, ShardLayout layout, ResolvedBatch batch, ReplicaSums sums, long seed, Rates rates) {
        Launch.inParts(layout.tables(), (tables, first) -> {
            launch.rows(batch.distinct(), first)
                    .address(batch.useEnds())
                    .address(batch.useGradients())
                    .address(batch.useFactors());
            for (int index = 0; index < tables.size(); index++) {
                TableSlice slice = tables.get(index);
                TableSpec table = slice.table();
                launch.word(slice.replicated() ? sums.address(first + index) : 0)
                        .word(RoundingNoise.of(seed, table, rates.update()).key())
                        .format(slice.format())
                        .integer(slice.columnOffset())
                        .rule(table.optimizer(), table.learningRate(), table.weightDecay(), rates);
            }
            launch.run(kernel, blocksFor(batch.distinct(), tables), tables.size());
        });
    }

    private Launch newTable(long seed, TableSlice slice) {
        InitialValues values = InitialValues.of(seed, slice.table());
        return launch.word(values.key())
                .real(values.range())
                .integer(slice.columnOffset())
                .format(slice.format());
    }

    private static long blocksFor(RowList rows, List<TableSlice> tables) {
        int widest = tables.stream().mapToInt(TableSlice::columns).max().orElseThrow();
        return Launch.blocksForRows(rows.addresses().bytes() / Long.BYTES, widest);
    }
}
