package dev.sparrow.gpu.internal.kernel;

import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.cache.Lookahead;
import dev.sparrow.device.internal.cache.RowCaches;
import dev.sparrow.device.internal.cache.ScratchPad;
import dev.sparrow.device.internal.cache.Traffic;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.sparse.RowMoves;
import java.util.List;
import java.util.function.Consumer;

/** The launches of {@code lock.cu}, {@code cache.cu} and {@code lookahead.cu}. A line of the grid takes one cache, or one feature. */
record CacheLaunches(Launch launch, Variables variables, Consumer<Command> commands) {
    void lock(Op.LockRows op) {
        RowCaches caches = op.caches();
        launch.address(caches.headers()).address(caches.unlocked()).word(variables.add(op.step()));
        addPad(op.pad());
        addPad(op.before());
        addTraffic(op.traffic());
        // In ints for each id: four of claims, two of the slots that find residents, one of marks and one of misses.
        for (int skipped : List.of(0, 4, 6, 7)) {
            launch.address(op.workspace().from((long) skipped * op.maxIds() * Integer.BYTES));
        }
        Command.Argument argument = launch.take();
        int lines = caches.all().size();
        if (caches.all().stream().anyMatch(cache -> cache.lines().grows())) {
            launch.run(Kernel.GROW_CACHES, 1, lines, argument);
        }
        launch.run(Kernel.LOCK_HITS, Launch.blocksForItems(op.maxIds()), lines, argument);
        launch.run(Kernel.PLACE_MISSES, 1, lines, argument);
    }

    void unlock(Op.Unlock op) {
        commands.accept(new Command.Copy(
                new Buffer(variables.add(op.step() + 1), Long.BYTES),
                op.caches().unlocked()));
    }

    void redirect(Op.Redirect op) {
        onStep(Kernel.REDIRECT, op.caches(), op.pad(), op.traffic());
    }

    void listDirty(Op.ListDirty op) {
        onStep(Kernel.LIST_DIRTY, op.caches(), op.pad(), op.traffic());
    }

    void markDirty(Op.MarkDirty op) {
        Launch.inParts(op.tables(), (tables, _) -> {
            addPad(op.pad());
            tables.forEach(launch::integer);
            launch.run(
                    Kernel.MARK_DIRTY,
                    Launch.blocksForItems(op.pad().stateOfEntry().bytes() / Long.BYTES),
                    tables.size());
        });
    }

    void listOwed(Op.ListOwed op) {
        launch.address(op.caches().headers());
        addMoves(op.moves());
        launch.address(op.room()).run(Kernel.LIST_OWED, 1, op.caches().all().size());
    }

    void drop(Op.DropRows op) {
        launch.address(op.caches().headers())
                .rows(op.rows(), 0)
                .run(Kernel.DROP_ROWS, 1, op.caches().all().size());
    }

    void listMissing(Op.ListMissing op) {
        Lookahead lookahead = op.lookahead();
        int lines = lookahead.lines().size();
        if (lines > 0) {
            Command.Argument argument = launch.address(op.caches().headers())
                    .address(lookahead.headers())
                    .address(op.workspace())
                    .address(lookahead.rows())
                    .take();
            launch.run(Kernel.FIND_MISSING, Launch.blocksForItems(lookahead.maxIds()), lines, argument);
            launch.run(Kernel.LIST_MISSING, 1, lines, argument);
        }
    }

    private void onStep(Kernel kernel, RowCaches caches, ScratchPad pad, Traffic traffic) {
        launch.address(caches.headers());
        addPad(pad);
        addTraffic(traffic);
        launch.run(kernel, 1, caches.all().size());
    }

    private void addPad(ScratchPad pad) {
        launch.rows(pad.distinct(), 0)
                .address(pad.slots())
                .rows(pad.residents(), 0)
                .address(pad.residentEntries())
                .address(pad.residentStates())
                .address(pad.stateOfEntry());
    }

    private void addTraffic(Traffic traffic) {
        addMoves(traffic.wanted());
        addMoves(traffic.evicted());
        launch.address(traffic.evictedRecords()).word(traffic.largestRecord());
        addMoves(traffic.carried());
        launch.address(traffic.carriedStates());
    }

    private void addMoves(RowMoves moves) {
        launch.rows(moves.from(), 0).address(moves.to());
    }
}
