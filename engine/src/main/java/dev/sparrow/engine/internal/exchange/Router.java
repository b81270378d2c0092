package dev.sparrow.engine.internal.exchange;

import dev.sparrow.engine.internal.batch.Batch;
import dev.sparrow.engine.internal.batch.BatchFormat;
import dev.sparrow.engine.internal.batch.InputLists;
import dev.sparrow.engine.internal.batch.ShardLayout;
import dev.sparrow.engine.internal.batch.TableSlice;
import dev.sparrow.engine.internal.batch.Topology;
import dev.sparrow.engine.internal.hash.Rows;
import dev.sparrow.engine.internal.memory.Buffer;
import dev.sparrow.engine.internal.memory.Memory;
import java.util.function.LongFunction;

/** Cuts a batch into what each device needs: its share of the labels and numbers, and the ids of its shard. For one thread. */
public final class Router {
    private final Topology topology;
    private final Buffer staging;

    public Router(Topology topology, LongFunction<Buffer> hostMemory) {
        this.topology = topology;
        staging = hostMemory.apply(topology.deviceBytes());
    }

    /** The payload for a device. It stays valid until the next call. */
    public Buffer partOf(Batch batch, int device) {
        BatchFormat whole = topology.format();
        BatchFormat part = topology.deviceFormat();
        int examples = batch.examples();
        int first = topology.share(device).from(examples);
        int count = topology.share(device).count(examples);
        copy(whole.labels(batch.payload(), examples).floats(first, count), part.labels(staging, count));
        copy(
                whole.numbers(batch.payload(), examples)
                        .floats((long) first * whole.numbers(), (long) count * whole.numbers()),
                part.numbers(staging, count));

        InputLists lists = whole.lists(batch.payload());
        ShardLayout layout = topology.shards().get(device);
        InputLists.Builder target = part.lists(staging).build(layout.features().size());
        for (ShardLayout.Piece feature : layout.features()) {
            InputLists.Entry list = lists.entry(feature.index());
            TableSlice slice = layout.sliceOf(feature);
            if (slice.hasAllRows()) {
                InputLists.Entry same = target.add(list.form());
                copy(list.ids(), same.ids());
                copy(list.bounds(), same.bounds());
                copy(list.weights(), same.weights());
            } else {
                filter(list, slice, feature.pooling() != feature.modelPooling(), target);
            }
        }
        return staging.slice(0, part.listsOffset() + target.bytes());
    }

    /** Keeps the ids whose rows the slice holds. For a mean, each takes along one over the length of its whole bag. */
    private static void filter(InputLists.Entry list, TableSlice slice, boolean mean, InputLists.Builder target) {
        InputLists.Form form = list.form();
        int held = 0;
        for (int i = 0; i < form.ids(); i++) {
            held += slice.holds(Rows.home(slice.table(), list.id(i))) ? 1 : 0;
        }
        boolean weighted = mean || form.weighted();
        InputLists.Entry kept =
                target.add(new InputLists.Form(form.bags(), held, Long.BYTES, InputLists.Bounds.OFFSETS, weighted));
        int next = 0;
        int from = 0;
        for (int bag = 0; bag < form.bags(); bag++) {
            int to = list.bagEnd(bag, from);
            float scale = mean && to - from > 1 ? 1f / (to - from) : 1;
            Memory.setInt(kept.bounds().address(), bag, next);
            for (; from < to; from++) {
                if (slice.holds(Rows.home(slice.table(), list.id(from)))) {
                    if (weighted) {
                        Memory.setFloat(kept.weights().address(), next, scale * list.weight(from));
                    }
                    Memory.setLong(kept.ids().address(), next++, list.id(from));
                }
            }
        }
    }

    private static void copy(Buffer from, Buffer to) {
        Memory.copy(from.address(), to.address(), to.bytes());
    }
}
