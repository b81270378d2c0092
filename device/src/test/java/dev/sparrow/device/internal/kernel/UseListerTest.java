package dev.sparrow.device.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.config.internal.IdMapping;
import dev.sparrow.config.internal.Optimizer;
import dev.sparrow.config.internal.Pooling;
import dev.sparrow.config.internal.TableSpec;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import dev.sparrow.device.internal.sparse.Feature;
import dev.sparrow.device.internal.sparse.Gradients;
import dev.sparrow.device.internal.sparse.JaggedBatch;
import dev.sparrow.device.internal.sparse.ResolvedBatch;
import dev.sparrow.device.internal.sparse.ShardLayout;
import dev.sparrow.device.internal.sparse.TableSlice;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UseListerTest {
    private static final int EXAMPLES = 5000;
    private static final int FEATURES = 2;
    private static final int LONGEST_BAG = 4;
    private static final int MAX_IDS = EXAMPLES * FEATURES * LONGEST_BAG;
    private static final int ROWS = 3000;
    private static final int DIM = 4;

    private record Use(long gradient, float factor) {}

    /** The shares lie within a part, across parts, on a part's edges, and past the batch's end. */
    @ParameterizedTest
    @CsvSource({
        "0, 5000, false",
        "100, 200, false",
        "1500, 3000, false",
        "2048, 2048, false",
        "6000, 3000, false",
        "1500, 3000, true",
        "4500, 3000, true"
    })
    void eachRowGetsItsUsesInBatchOrderWhicheverPartRunsFirst(int first, int size, boolean replicated) {
        var table = new TableSpec("t", ROWS, DIM, IdMapping.IDENTITY, Optimizer.SGD, 1, 0.5f);
        var layout = new ShardLayout(
                List.of(new TableSlice(table, 0, 0, ROWS, 0, DIM, replicated, 0)),
                List.of(table),
                List.of(new Feature(0, Pooling.SUM), new Feature(0, Pooling.MEAN)));
        try (var arena = Arena.ofConfined()) {
            LongFunction<Buffer> allocator = bytes -> Buffer.of(arena.allocate(bytes, 8));
            var gradients = new Gradients(
                    first,
                    Matrix.allocate(allocator, size, FEATURES * DIM),
                    Matrix.allocate(allocator, EXAMPLES, FEATURES * DIM));
            var batch = ResolvedBatch.allocate(
                    allocator, 1, EXAMPLES * FEATURES, MAX_IDS, allocator.apply(8), allocator.apply(0));
            drawBags(batch.bags(), new Random(first));
            var workspace = Deduplicator.Workspace.in(allocator.apply(Op.Resolve.workspaceBytes(MAX_IDS)), MAX_IDS);
            var deduplicator = new Deduplicator(layout, gradients, batch, EXAMPLES, workspace);

            deduplicator.partition();
            deduplicator.run(0, new Buffer(0, 0));
            Task listing = new UseLister(layout, gradients, batch, EXAMPLES, workspace).task();
            for (int part = listing.parts() - 1; part >= 0; part--) {
                listing.body().run(part, new Scratch(arena));
            }

            assertThat(listing.parts()).isGreaterThan(2 * FEATURES);
            assertThat(listed(batch)).isNotEmpty().isEqualTo(expected(batch.bags(), gradients, replicated));
        }
    }

    private static void drawBags(JaggedBatch bags, Random random) {
        int id = 0;
        for (int bag = 0; bag < EXAMPLES * FEATURES; bag++) {
            for (int left = random.nextInt(LONGEST_BAG + 1); left > 0; left--) {
                Memory.setLong(
                        bags.ids().address(),
                        id++,
                        random.nextInt(20) == 0 ? ResolvedBatch.NO_ROW : random.nextInt(ROWS));
            }
            Memory.setInt(bags.offsets().address(), bag + 1, id);
        }
    }

    private static Map<Long, List<Use>> expected(JaggedBatch bags, Gradients gradients, boolean replicated) {
        Map<Long, List<Use>> uses = new HashMap<>();
        for (int bag = 0; bag < EXAMPLES * FEATURES; bag++) {
            int example = bag % EXAMPLES;
            int column = bag / EXAMPLES * DIM;
            int inShare = example - gradients.firstOwn();
            boolean own = inShare >= 0 && inShare < gradients.local().rows();
            var use = new Use(
                    own
                            ? gradients.local().address(inShare, column)
                            : gradients.remote().address(example, column),
                    column == 0 ? 1 : 1f / (bags.offset(bag + 1) - bags.offset(bag)));
            for (int id = bags.offset(bag); id < bags.offset(bag + 1); id++) {
                long row = Memory.longAt(bags.ids().address(), id);
                if (row != ResolvedBatch.NO_ROW && (own || !replicated)) {
                    uses.computeIfAbsent(row, _ -> new ArrayList<>()).add(use);
                }
            }
        }
        return uses;
    }

    private static Map<Long, List<Use>> listed(ResolvedBatch batch) {
        Map<Long, List<Use>> uses = new HashMap<>();
        int use = 0;
        for (int entry = 0; entry < batch.distinct().count(0); entry++) {
            for (; use < Memory.intAt(batch.useEnds().address(), entry); use++) {
                uses.computeIfAbsent(batch.distinct().row(entry), _ -> new ArrayList<>())
                        .add(new Use(
                                Memory.longAt(batch.useGradients().address(), use),
                                Memory.floatAt(batch.useFactors().address(), use)));
            }
        }
        return uses;
    }
}
