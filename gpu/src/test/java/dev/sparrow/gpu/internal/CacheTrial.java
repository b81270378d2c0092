package dev.sparrow.gpu.internal;

import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cache.Lookahead;
import dev.sparrow.device.internal.cache.RowCache;
import dev.sparrow.device.internal.cache.RowCaches;
import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.cache.Traffic;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.RowMoves;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Runs random steps, snapshots and loads on some caches, all in host memory, and writes down what each operation leaves there. */
final class CacheTrial {
    private final Rig rig;
    private final Random random;
    private final int mostRows;
    private final ShardLayout layout;
    private final int tables;
    private final int maxIds;
    private final RowCaches caches;
    private final List<ScratchPad> pads = new ArrayList<>();
    private final Traffic traffic;
    private final RowMoves moves;
    private final Lookahead lookahead;
    private final Buffer ids;
    private final Buffer workspace;
    private final List<Buffer> cacheMemory = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    /** The number of each buffer, by its address. */
    private final NavigableMap<Long, Integer> buffers = new TreeMap<>();

    /** A step has up to {@code mostRows} rows of each table. */
    CacheTrial(Rig rig, Random random, int mostRows) {
        this.rig = rig;
        this.random = random;
        this.mostRows = mostRows;
        // In the order of ResolveContract's kinds of ids, so the fourth and the last are exact.
        long[] cacheRows = {8, mostRows, 2L * mostRows, 2L * mostRows, 0, 0, 0, 40L * mostRows};
        tables = cacheRows.length;
        List<TableSpec> specs =
                IntStream.range(0, tables).mapToObj(ResolveContract::table).toList();
        layout = new ShardLayout(
                IntStream.range(0, tables)
                        .mapToObj(table -> new TableSlice(
                                specs.get(table), table, 0, specs.get(table).rows(), 0, 2, false, cacheRows[table]))
                        .toList(),
                specs,
                IntStream.range(0, tables)
                        .mapToObj(table -> new Feature(table, Pooling.SUM))
                        .toList());
        maxIds = tables * mostRows;
        caches = RowCaches.allocate(
                bytes -> {
                    cacheMemory.add(allocate(bytes));
                    return cacheMemory.getLast();
                },
                this::allocate,
                layout.tables());
        int largest =
                caches.all().stream().mapToInt(RowCache::recordBytes).max().orElseThrow();
        for (int pad = 0; pad < 2; pad++) {
            pads.add(ScratchPad.allocate(
                    this::allocate,
                    this::allocate,
                    RowList.allocate(this::allocate, tables, maxIds),
                    tables,
                    maxIds,
                    largest));
        }
        traffic = Traffic.allocate(this::allocate, this::allocate, tables, maxIds, largest);
        moves = RowMoves.allocate(this::allocate, tables, maxIds);
        lookahead = Lookahead.allocate(this::allocate, layout, caches, maxIds);
        ids = allocate((long) maxIds * Long.BYTES);
        workspace = rig.device.allocate(Op.Resolve.workspaceBytes(maxIds));
    }

    List<String> run(int steps) {
        lock(0);
        for (int step = 0; step < steps; step++) {
            boolean overlaps = step % 4 != 3;
            if (overlaps) {
                lock(step + 1);
            }
            end(step);
            if (!overlaps) {
                drop();
                lock(step + 1);
            }
            if (step % 6 == 1) {
                beginSnapshot(step);
            }
            drain();
            lookAhead();
        }
        return notes;
    }

    private void lock(int step) {
        draw(pad(step).distinct());
        rig.run(new Op.LockRows(caches, step, pad(step), pad(step - 1), traffic, workspace));
        note("wanted", traffic.wanted());
        note("evicted", traffic.evicted());
        note("carried", traffic.carried());
        note(
                "residents",
                new RowMoves(pad(step).residents(), pad(step).residents().addresses()));
        caches.all().forEach(cache -> notes.add(cache.outcome() + " " + cache.holdsAll()));
        noteRowsAndLines(pad(step));
    }

    private void end(int step) {
        List<Integer> written = caches.all().stream()
                .map(RowCache::table)
                .filter(_ -> random.nextInt(5) > 0)
                .toList();
        rig.run(
                new Op.Unlock(caches, step),
                new Op.Redirect(caches, pad(step), traffic),
                new Op.MarkDirty(written, pad(step)));
        noteRowsAndLines(pad(step));
        note("left", traffic.carried());
        pad(step).residents().clear();
    }

    private void beginSnapshot(int lastStep) {
        ScratchPad next = pad(lastStep + 1);
        caches.all().forEach(cache -> next.listDirty(cache.table(), moves.from()));
        rig.run(new Op.ListDirty(caches, next, traffic));
        note("dirty", traffic.evicted());
        caches.all().forEach(cache -> cache.beginSnapshot(lastStep));
    }

    private void drain() {
        RowCache chosen = caches.all().get(random.nextInt(caches.all().size()));
        caches.all().forEach(cache -> cache.setOwedQuota(0));
        chosen.setOwedQuota(chosen.owes() ? random.nextInt(1, mostRows) : 0);
        moves.from().clear();
        rig.run(new Op.ListOwed(caches, moves, traffic.evictedRecords()));
        note("owed", moves);
        notes.add(chosen.drained() + " " + chosen.owes());
    }

    /** It spares the largest cache, which so goes on holding all of its rows. */
    private void drop() {
        draw(moves.from());
        moves.from().setCount(tables - 1, 0);
        rig.run(new Op.DropRows(caches, moves.from()));
    }

    /** Some ids lie outside their tables. */
    private void lookAhead() {
        for (Lookahead.Line line : lookahead.lines()) {
            int start = line.feature() * mostRows;
            long own = ids.address() + (long) start * Long.BYTES;
            boolean wide = random.nextBoolean();
            for (int place = 0; place < mostRows; place++) {
                if (wide) {
                    Memory.setLong(own, place, random.nextInt(-1, 2 * mostRows));
                } else {
                    Memory.setInt(own, place, random.nextInt(-1, 2 * mostRows));
                }
            }
            line.setIds(own, wide ? Long.BYTES : Integer.BYTES, random.nextInt(mostRows), start);
        }
        rig.run(new Op.ListMissing(caches, lookahead, workspace));
        for (Lookahead.Line line : lookahead.lines()) {
            IntStream.range(0, line.missing())
                    .forEach(place -> notes.add(
                            "missing " + Memory.longAt(lookahead.rows().address(), line.start() + place)));
        }
    }

    private void draw(RowList rows) {
        for (int table = 0; table < tables; table++) {
            int own = table;
            rows.setRange(table, table * mostRows, table * mostRows);
            IntStream.generate(() -> random.nextInt(1 + random.nextInt(6 * mostRows)))
                    .limit(random.nextInt(8) == 0 ? 0 : mostRows)
                    .distinct()
                    .forEach(row -> rows.append(own, row, 0));
        }
    }

    private void note(String kind, RowMoves listed) {
        RowList from = listed.from();
        for (RowCache cache : caches.all()) {
            for (int entry = from.start(cache.table()); entry < from.end(cache.table()); entry++) {
                notes.add(kind + " " + entry + " " + from.row(entry) + place(from.address(entry))
                        + place(listed.target(entry)));
            }
        }
    }

    private void noteRowsAndLines(ScratchPad pad) {
        for (RowCache cache : caches.all()) {
            for (int entry = pad.distinct().start(cache.table());
                    entry < pad.distinct().end(cache.table());
                    entry++) {
                long state = pad.stateOf(entry);
                notes.add("row" + place(pad.distinct().address(entry)) + place(state) + " " + Memory.intAt(state, 0));
            }
        }
        cacheMemory.forEach(
                lines -> notes.add("lines " + Arrays.hashCode(lines.onHost().toArray(ValueLayout.JAVA_INT))));
    }

    private String place(long address) {
        Map.Entry<Long, Integer> buffer = buffers.floorEntry(address);
        return " " + buffer.getValue() + "+" + (address - buffer.getKey());
    }

    private Buffer allocate(long bytes) {
        Buffer buffer = rig.device.allocateHost(bytes);
        buffers.put(buffer.address(), buffers.size());
        return buffer;
    }

    private ScratchPad pad(int step) {
        return pads.get(Math.floorMod(step, pads.size()));
    }
}
