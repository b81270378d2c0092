package dev.sparrow.embedding.internal.table;

import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Host memory that kernels can reach, and the moves that take rows through it. Only the prefetch stream uses it, for one thing at a time. */
final class Staging {
    private final ShardLayout layout;
    private final RowBlock block;
    private final RowMoves moves;
    private final int capacity;
    private final int rounds;

    /** The table and the entry at which the next round goes on. */
    private int table;

    private int entry;

    /** Says whether an entry of a list takes part. */
    interface Choice {
        boolean takes(int table, int entry);
    }

    Staging(Device device, ShardLayout layout, int maxIds) {
        this.layout = layout;
        block = new RowBlock(device::allocateHost);
        moves = RowMoves.allocate(device::allocateHost, layout.tables().size(), RowBlock.MAX_ROWS);
        int largest =
                layout.tables().stream().mapToInt(TableSlice::recordBytes).max().orElse(1);
        capacity = Math.min(RowBlock.MAX_ROWS, RowBlock.RECORD_ROOM / largest);
        rounds = Math.ceilDiv(maxIds, capacity);
    }

    RowBlock block() {
        return block;
    }

    RowMoves moves() {
        return moves;
    }

    Op move() {
        return new Op.MoveRows(layout.tables(), moves);
    }

    /**
     * Takes some rows of a step through the room, in as many rounds as any step can need. A round lists moves from the rows'
     * addresses to the room, and then runs these operations.
     */
    List<Op> inRounds(RowList rows, IntPredicate tables, Choice choice, List<Op> eachRound) {
        List<Op> ops = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            boolean first = round == 0;
            ops.add(new Op.Host("list rows", () -> list(rows, tables, choice, first)));
            ops.addAll(eachRound);
        }
        return ops;
    }

    private void list(RowList rows, IntPredicate tables, Choice choice, boolean first) {
        if (first) {
            table = 0;
            entry = 0;
        }
        moves.from().clear();
        long place = block.room().address();
        for (int count = 0; table < layout.tables().size(); table++, entry = 0) {
            int start = count;
            int recordBytes = layout.tables().get(table).recordBytes();
            int end = tables.test(table) ? rows.end(table) : 0;
            for (entry = Math.max(entry, rows.start(table)); entry < end && count < capacity; entry++) {
                if (choice.takes(table, entry)) {
                    moves.set(count++, rows.row(entry), rows.address(entry), place);
                    place += recordBytes;
                }
            }
            moves.from().setRange(table, start, count);
            if (entry < end) {
                return;
            }
        }
    }
}
