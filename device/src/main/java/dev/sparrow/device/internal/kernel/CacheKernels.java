package dev.sparrow.device.internal.kernel;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cache.CacheDirectory;
import dev.sparrow.device.internal.cache.Lookahead;
import dev.sparrow.device.internal.cache.RowCache;
import dev.sparrow.device.internal.cache.RowCaches;
import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.hash.Rows;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import java.util.List;
import java.util.function.Consumer;

/** The operations on L1 caches, but for that of {@link LockKernel}. */
final class CacheKernels {
    private CacheKernels() {}

    static void unlock(Op.Unlock op) {
        Memory.setLong(op.caches().unlocked().address(), 0, op.step() + 1);
    }

    static Task redirect(Op.Redirect op) {
        ScratchPad pad = op.pad();
        RowMoves moves = op.traffic().carried();
        RowList carried = moves.from();
        return eachCache(op.caches(), cache -> {
            for (int move = carried.start(cache.table()); move < carried.end(cache.table()); move++) {
                int resident = (int) carried.row(move);
                long state = Memory.longAt(op.traffic().carriedStates().address(), move);
                CacheDirectory.set(state, Memory.intAt(pad.residentState(resident), 0));
                Memory.setInt(pad.residentState(resident), 0, ScratchPad.GONE);
                pad.place(pad.entryOf(resident), moves.target(move), state);
            }
            carried.setCount(cache.table(), 0);
        });
    }

    static Task markDirty(Op.MarkDirty op) {
        ScratchPad pad = op.pad();
        return new Task(op.tables().size(), (part, _) -> {
            int table = op.tables().get(part);
            for (int entry = pad.distinct().start(table), end = pad.distinct().end(table); entry < end; entry++) {
                CacheDirectory.set(pad.stateOf(entry), CacheDirectory.DIRTY);
            }
        });
    }

    /** The time of these lines no longer tells when they were written. */
    static Task listDirty(Op.ListDirty op) {
        RowList distinct = op.pad().distinct();
        return eachCache(op.caches(), cache -> {
            var evictions = new Evictions(cache, op.traffic(), distinct.start(cache.table()));
            for (int entry = distinct.start(cache.table()); entry < distinct.end(cache.table()); entry++) {
                if ((Memory.intAt(op.pad().stateOf(entry), 0) & CacheDirectory.DIRTY) != 0) {
                    evictions.add(cache.lines().find(distinct.row(entry)), false);
                }
            }
            evictions.finish();
        });
    }

    static void listOwed(Op.ListOwed op) {
        op.caches().all().stream().filter(cache -> cache.owedQuota() > 0).forEach(cache -> listOwed(op, cache));
    }

    static void drop(Op.DropRows op) {
        for (RowCache cache : op.caches().all()) {
            for (int entry = op.rows().start(cache.table()); entry < op.rows().end(cache.table()); entry++) {
                cache.setHoldsAll(false);
                long line = cache.lines().find(op.rows().row(entry));
                if (line != CacheDirectory.NONE) {
                    cache.lines().empty(line);
                }
            }
        }
    }

    static Task listMissing(Op.ListMissing op) {
        List<Lookahead.Line> lines = op.lookahead().lines();
        return new Task(lines.size(), (part, _) -> {
            Lookahead.Line line = lines.get(part);
            int missing = 0;
            for (int place = 0; place < line.count() && !line.cache().holdsAll(); place++) {
                long row = rowOf(line.table(), line.id(place));
                if (row != ResolvedBatch.NO_ROW && line.cache().lines().find(row) == CacheDirectory.NONE) {
                    Memory.setLong(op.lookahead().rows().address(), line.start() + missing++, row);
                }
            }
            line.setMissing(missing);
        });
    }

    private static void listOwed(Op.ListOwed op, RowCache cache) {
        CacheDirectory lines = cache.lines();
        int count = 0;
        int next = cache.drained();
        for (int quota = cache.owedQuota(); next < lines.lines() && count < quota; next++) {
            long line = lines.line(next);
            if (Evictions.isOwed(line, cache.snapshotStep())) {
                CacheDirectory.clear(CacheDirectory.state(line), CacheDirectory.DIRTY);
                long target = op.room().address() + (long) count * cache.recordBytes();
                op.moves().set(count++, CacheDirectory.key(line) + RowCache.OWED, lines.record(line), target);
            }
        }
        op.moves().from().setRange(cache.table(), 0, count);
        cache.setDrained(next);
    }

    /** An id outside its table is refused when its step comes. */
    private static long rowOf(TableSpec table, long id) {
        if (table.isCollisionFree() || table.ids() == IdMapping.IDENTITY) {
            return id >= 0 && id < table.rows() ? id : ResolvedBatch.NO_ROW;
        }
        return Rows.home(table, id);
    }

    private static Task eachCache(RowCaches caches, Consumer<RowCache> work) {
        return new Task(
                caches.all().size(), (part, _) -> work.accept(caches.all().get(part)));
    }
}
