package dev.sparrow.embedding.internal.cache;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cache.Lookahead;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.InputLists;
import java.util.List;

/** Has L2 read the rows of later batches that L1 lacks. The device finds those, so the host goes through ids only to look in an id map. */
public final class ReadAhead {
    /** Gives the row that an id of a collision-free table has as things stand, or {@link ResolvedBatch#NO_ROW}. */
    @FunctionalInterface
    public interface MappedRows {
        long rowOf(int table, long id);
    }

    private final Op.ListMissing listMissing;
    private final Lookahead lookahead;
    private final HostTier below;

    ReadAhead(Op.ListMissing listMissing, HostTier below) {
        this.listMissing = listMissing;
        this.below = below;
        lookahead = listMissing.lookahead();
    }

    /** They change no result. */
    public List<Op> opsFor(InputLists lists, MappedRows mapped) {
        List<Lookahead.Line> lines = lookahead.lines();
        return List.of(
                new Op.Host("find lists", () -> findLists(lists, mapped)),
                listMissing,
                new Op.Host("hint", lines.size(), part -> hint(lines.get(part))),
                new Op.Host("read ahead", below::readAhead));
    }

    /** A batch with too many ids is refused when its step comes. */
    private void findLists(InputLists lists, MappedRows mapped) {
        int start = 0;
        for (Lookahead.Line line : lookahead.lines()) {
            InputLists.Entry list = lists.entry(line.feature());
            int count = Math.min(list.form().ids(), lookahead.maxIds() - start);
            if (line.table().isCollisionFree()) {
                long rows = lookahead.rows().address() + (long) start * Long.BYTES;
                for (int place = 0; place < count; place++) {
                    Memory.setLong(rows, place, mapped.rowOf(line.cache().table(), list.id(place)));
                }
                line.setIds(rows, Long.BYTES, count, start);
            } else {
                line.setIds(list.ids().address(), list.form().idBytes(), count, start);
            }
            start += count;
        }
    }

    private void hint(Lookahead.Line line) {
        for (int place = line.start(), end = place + line.missing(); place < end; place++) {
            below.hint(line.cache().table(), Memory.longAt(lookahead.rows().address(), place));
        }
    }
}
