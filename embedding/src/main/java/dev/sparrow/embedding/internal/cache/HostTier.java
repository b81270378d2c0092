package dev.sparrow.embedding.internal.cache;

import dev.sparrow.config.BadInputException;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.device.internal.Device;
import dev.sparrow.device.internal.HostEvent;
import dev.sparrow.device.internal.cache.RowCache;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.RowList;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import dev.sparrow.embedding.internal.batch.RowBlock;
import dev.sparrow.embedding.internal.count.Counters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * L2 and the store of one shard, as batches that run on all stripes at once. Only the prefetch stream calls it, and it
 * waits for each batch's event before the next.
 */
final class HostTier {

    /** The lines of L2 that are drained at once. A step may have to wait for that. */
    private static final int DRAINED_LINES = 1 << 13;

    private static final int MOST_HINTS = 1 << 16;
    private static final int END = -1;

    /** The store compares stamps as ints. */
    private static final long MOST_TURNS = 2_000_000_000;

    /** The stripes of the tables whose records have one size. */
    private record Group(int first, int count) {}

    /** The entries of a row list, chained by stripe. */
    private final class Chains {
        final int[] heads = new int[stripes.size()];
        final long next;
        final long tables;
        long rows;

        Chains(LongFunction<Buffer> memory, long maxRows) {
            next = memory.apply(maxRows * Integer.BYTES).address();
            tables = memory.apply(maxRows * Integer.BYTES).address();
        }

        /** Backwards, so that each chain is in the list's order. */
        void deal(RowList rows) {
            for (int table = groups.length - 1; table >= 0; table--) {
                deal(table, rows.rows(), rows.start(table), rows.end(table));
            }
        }

        void deal(int table, Buffer list, int from, int to) {
            rows = list.address();
            for (int entry = to - 1; entry >= from; entry--) {
                int stripe = stripeOf(table, Memory.longAt(rows, entry) & ~RowCache.OWED);
                Memory.setInt(tables, entry, table);
                Memory.setInt(next, entry, heads[stripe]);
                heads[stripe] = entry;
            }
        }

        void expect(int stripe, HostCache cache) {
            for (int entry = heads[stripe]; entry != END; entry = Memory.intAt(next, entry)) {
                cache.expect(Memory.intAt(tables, entry), Memory.longAt(rows, entry));
            }
        }

        void forEach(int stripe, Visitor visitor) {
            for (int entry = heads[stripe]; entry != END; entry = Memory.intAt(next, entry)) {
                visitor.visit(entry, Memory.intAt(tables, entry), Memory.longAt(rows, entry));
            }
        }
    }

    private interface Visitor {
        void visit(int entry, int table, long row);
    }

    private final ShardLayout layout;
    private final RowStore store;
    private final int[] expiring;
    private final List<StripeQueue> stripes = new ArrayList<>();
    private final Group[] groups;
    private final Chains reads;
    private final Chains writes;
    private final AtomicInteger undrained = new AtomicInteger();
    private final boolean[] drained;
    private int period;

    HostTier(Device device, ShardLayout layout, Backing backing, int maxIds, Counters counters) {

        this.layout = layout;
        store = backing.store();
        expiring = IntStream.range(0, layout.tables().size())
                .filter(table -> expireAfter(table) > 0)
                .toArray();
        Arrays.stream(expiring)
                .forEach(table ->
                        store.stamp(table, layout.tables().get(table).format().stampOffset()));
        Map<Integer, Double> rowsBySize = new TreeMap<>();
        layout.tables().stream()
                .filter(TableSlice::isCached)
                .forEach(slice -> rowsBySize.merge(slice.recordBytes(), (double) slice.rows(), Double::sum));
        Map<Integer, Group> groupsBySize = new HashMap<>();
        rowsBySize.forEach((recordBytes, rows) -> {
            List<RowStore.Stripe> own = store.stripes(recordBytes);
            long room = backing.l2Bytes() / rowsBySize.size() / (recordBytes + HostCache.LINE_BYTES);
            long capacity = (long) Math.min((double) room, 2 * rows) / own.size();
            groupsBySize.put(recordBytes, new Group(stripes.size(), own.size()));
            for (RowStore.Stripe stripe : own) {
                var cache = new HostCache(stripe, recordBytes, capacity, backing.l2Memory(), counters);
                stripes.add(new StripeQueue(cache, backing.io(), Math.clamp(capacity / 2, 1, MOST_HINTS)));
            }
        });
        groups = layout.tables().stream()
                .map(slice -> groupsBySize.getOrDefault(slice.recordBytes(), new Group(0, 0)))
                .toArray(Group[]::new);
        drained = new boolean[stripes.size()];
        reads = new Chains(device::allocateHost, maxIds);
        writes = new Chains(device::allocateHost, Math.max(maxIds, RowBlock.MAX_ROWS));
    }

    /** Reads some rows and writes others. The int in {@code found} for each wanted entry becomes 1 if it was ever written. */
    HostEvent exchange(RowList wanted, Buffer found, RowList leaving) {
        clear();
        reads.deal(wanted);
        writes.deal(leaving);
        return onBusyStripes((cache, stripe) -> {
            reads.expect(stripe, cache);
            writes.expect(stripe, cache);
            reads.forEach(
                    stripe,
                    (entry, table, row) -> cache.read(
                            table, row, wanted.address(entry), found.address() + (long) entry * Integer.BYTES));
            writes.forEach(stripe, (entry, table, row) -> write(cache, table, row, leaving.address(entry)));
        });
    }

    HostEvent write(RowList leaving) {
        clear();
        writes.deal(leaving);
        return onBusyStripes((cache, stripe) ->
                writes.forEach(stripe, (entry, table, row) -> write(cache, table, row, leaving.address(entry))));
    }

    /** {@code saved} rows belong in no snapshot. */
    HostEvent write(int table, RowBlock block, boolean saved) {
        clear();
        writes.deal(table, block.rows(), 0, block.count());
        return onBusyStripes((cache, stripe) -> writes.forEach(
                stripe,
                (entry, _, row) -> cache.write(table, row, block.record(entry), saved ? RowStore.SAVED : period)));
    }

    /** Lets the store forget the ids that had expired when this turn was over. */
    void expire(long turn) {
        for (int table : expiring) {
            if (turn > MOST_TURNS) {
                throw new BadInputException("The table "
                        + Wording.quote(layout.tables().get(table).table().name()) + " has trained for "
                        + Wording.count(turn)
                        + " steps, the most that expire-after can count. Go on from its safetensors, with --init.");
            }
            if (turn >= expireAfter(table)) {
                store.expire(table, (int) turn - expireAfter(table) + 1);
            }
        }
    }

    /** Notes a row for {@link #readAhead}. Any thread of the stream may call it. */
    void hint(int table, long row) {
        stripes.get(stripeOf(table, row)).hint(table, row);
    }

    /** Nothing waits for these reads. */
    void readAhead() {
        stripes.forEach(StripeQueue::start);
    }

    HostEvent beginSnapshot() {
        period++;
        Arrays.fill(drained, false);
        undrained.set(stripes.size());
        return on(_ -> true, (cache, _) -> cache.beginSnapshot());
    }

    /** Once nothing more is owed from above: moves some more of the snapshot's rows from L2 to the store, and after the last hands it over. */
    HostEvent drain(Consumer<RowStore.Snapshot> onWhole) {
        return on(stripe -> !drained[stripe], (cache, stripe) -> {
            drained[stripe] = cache.drain(period, Math.ceilDiv(DRAINED_LINES, stripes.size()));
            if (drained[stripe] && undrained.decrementAndGet() == 0) {
                onWhole.accept(store.snapshot());
            }
        });
    }

    private void write(HostCache cache, int table, long row, long address) {
        cache.write(table, row & ~RowCache.OWED, address, row >= RowCache.OWED ? period - 1 : period);
    }

    private int expireAfter(int table) {
        return layout.tables().get(table).table().retention().expireAfter();
    }

    private int stripeOf(int table, long row) {
        return groups[table].first()
                + (int) Hashes.below(Hashes.at(HostCache.keyOf(table, row), 2), groups[table].count());
    }

    private void clear() {
        Arrays.fill(reads.heads, END);
        Arrays.fill(writes.heads, END);
    }

    private HostEvent onBusyStripes(ObjIntConsumer<HostCache> work) {
        return on(stripe -> reads.heads[stripe] != END || writes.heads[stripe] != END, work);
    }

    /** The event waits for every stripe, even after one has failed, since the others still use the lists. */
    private HostEvent on(IntPredicate chosen, ObjIntConsumer<HostCache> work) {
        var event = new HostEvent();
        var failure = new AtomicReference<@Nullable Throwable>();
        var unfinished = new AtomicInteger(1);
        Consumer<@Nullable Throwable> done = cause -> {
            failure.compareAndSet(null, cause);
            if (unfinished.decrementAndGet() == 0) {
                event.complete(failure.get());
            }
        };
        for (int index = 0; index < stripes.size(); index++) {
            int stripe = index;
            if (chosen.test(stripe)) {
                unfinished.incrementAndGet();
                stripes.get(stripe)
                        .submit(
                                cache -> {
                                    work.accept(cache, stripe);
                                    cache.endBatch();
                                },
                                done);
            }
        }
        done.accept(null);
        return event;
    }
}
