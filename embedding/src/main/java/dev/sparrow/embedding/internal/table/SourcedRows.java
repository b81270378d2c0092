package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableMemory;
import dev.sparrow.embedding.internal.batch.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Replaces the first values of a step's new rows with those of a {@link RowSource}. */
final class SourcedRows {
    private static final int PARTS = 8;

    private final ShardLayout layout;
    private final Map<Integer, TableMemory> inMemory;
    private final Staging staging;
    private final RowTransfer.ReadFrom from;

    SourcedRows(ShardLayout layout, Map<Integer, TableMemory> inMemory, Staging staging, RowTransfer.ReadFrom from) {
        this.layout = layout;
        this.inMemory = inMemory;
        this.staging = staging;
        this.from = from;
    }

    /** A table in memory keeps the rows, and any other for as long as its L1 does. */
    List<Op> fetch(MirroredRows unwritten) {
        List<Op> ops = new ArrayList<>(unwritten.download(inMemory.keySet()));
        ops.addAll(staging.inRounds(
                unwritten.onHost(),
                table -> from.tables().contains(layout.tables().get(table).index()),
                (_, _) -> true,
                List.of(
                        new Op.MarkRows(inMemory, staging.moves().from(), false),
                        new Op.Host("read saved rows", PARTS, this::read),
                        new Op.Host("turn moves", this::turn),
                        staging.move())));
        return ops;
    }

    /** A move whose row was never written loses its place in the room. */
    private void read(int part) {
        RowMoves moves = staging.moves();
        for (int table = 0; table < layout.tables().size(); table++) {
            int start = moves.from().start(table);
            int count = moves.from().count(table);
            for (int move = start + count * part / PARTS; move < start + count * (part + 1) / PARTS; move++) {
                if (!from.source().read(layout.tables().get(table), moves.from().row(move), moves.target(move))) {
                    Memory.setLong(moves.to().address(), move, 0);
                }
            }
        }
    }

    private void turn() {
        RowMoves moves = staging.moves();
        RowList rows = moves.from();
        for (int table = 0; table < layout.tables().size(); table++) {
            int kept = rows.start(table);
            for (int move = kept, end = rows.end(table); move < end; move++) {
                if (moves.target(move) != 0) {
                    moves.set(kept++, rows.row(move), moves.target(move), rows.address(move));
                }
            }
            rows.setRange(table, rows.start(table), kept);
        }
    }
}
