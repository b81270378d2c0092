package dev.sparrow.device.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sparrow.device.internal.Activation;
import dev.sparrow.device.internal.Op;
import dev.sparrow.device.internal.Vectors;
import dev.sparrow.device.internal.memory.Buffer;
import dev.sparrow.device.internal.memory.Matrix;
import dev.sparrow.device.internal.memory.Memory;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TileChainTest {
    private static final int ROWS = 100;
    private static final int STRIDE = 48;
    private static final int WIDTH = 12;
    private static final int OPERATIONS = 10;

    @AutoClose
    private final Arena arena = Arena.ofShared();

    private final Kernels kernels = new Kernels(2, arena);
    private final Scratch scratch = new Scratch(arena);

    @Test
    void aLayerAndWhatFollowsItMakeOneTaskOfTiles() {
        Matrix all = matrix(new Random(1), ROWS, STRIDE);
        Matrix hidden = all.columnRange(WIDTH, WIDTH);
        TileChain chain = kernels.newChain();

        assertThat(chain.add(product(
                        all.columnRange(0, WIDTH),
                        matrix(new Random(2), WIDTH, WIDTH).transpose(),
                        hidden)))
                .isTrue();
        assertThat(chain.add(new Op.Activate(Activation.RELU, hidden, hidden))).isTrue();
        assertThat(chain.add(new Op.SumColumns(hidden, all.buffer()))).isFalse();
        assertThat(chain.tasks()).extracting(Task::parts).containsExactly(1, 4);
    }

    @Test
    void operationsOnAnyViewsOfOneBufferGiveTheBitsThatTheyGiveOneByOne() {
        int chains = 0;
        for (int seed = 0; seed < 60; seed++) {
            Matrix alone = matrix(new Random(seed), ROWS + 1, STRIDE);
            operations(new Random(seed), alone)
                    .forEach(op -> kernels.tasksOf(op).forEach(task -> task.run(scratch)));

            Matrix chained = matrix(new Random(seed), ROWS + 1, STRIDE);
            for (Queue<Op> left = new ArrayDeque<>(operations(new Random(seed), chained)); !left.isEmpty(); chains++) {
                TileChain chain = kernels.newChain();
                while (!left.isEmpty() && chain.add(left.peek())) {
                    left.remove();
                }
                chain.tasks().forEach(task -> task.run(scratch));
            }
            assertThat(chained.buffer().onHost().mismatch(alone.buffer().onHost()))
                    .as("seed %d", seed)
                    .isEqualTo(-1);
        }
        assertThat(chains).isBetween(2 * 60, 60 * OPERATIONS * 2 / 3);
    }

    /** Each reads two of the buffer's four bands of columns, and writes a third. Some views lie a row further down. */
    private List<Op> operations(Random random, Matrix all) {
        List<Op> ops = new ArrayList<>();
        while (ops.size() < OPERATIONS) {
            List<Matrix> views = IntStream.range(0, STRIDE / WIDTH)
                    .mapToObj(band ->
                            all.rowRange(random.nextInt(30) == 0 ? 1 : 0, ROWS).columnRange(band * WIDTH, WIDTH))
                    .collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(views, random);
            Matrix one = views.get(0);
            Matrix other = views.get(1);
            Matrix result = views.get(2);
            ops.add(
                    switch (random.nextInt(11)) {
                        case 0 -> product(one, other.firstRows(WIDTH).transpose(), result);
                        case 1 -> product(one, matrix(random, WIDTH, WIDTH), result);
                        case 2 -> product(one, matrix(random, WIDTH, WIDTH).transpose(), result);
                        case 3 -> new Op.MultiplyCells(one, other, Optional.empty(), result);
                        case 4 -> new Op.Normalize(new Vectors(one, 4), result);
                        case 5 -> new Op.Interact(one, 3, false, result.columnRange(0, 6));
                        case 6 -> new Op.Dots(one.columnRange(0, 4), new Vectors(other, 4), result.columnRange(0, 3));
                        case 7 -> new Op.MoveColumns(List.of(new Op.Columns(one, result, true)), ROWS);
                        case 8 -> new Op.SumColumns(one, result.buffer());
                        case 9 -> product(one.transpose(), other, result.firstRows(WIDTH));
                        default -> new Op.Dropout(one, 0.5f, 7, 0, one);
                    });
        }
        return ops;
    }

    private static Op product(Matrix a, Matrix b, Matrix result) {
        return new Op.MatMul(a, b, result, new Op.Epilogue.None());
    }

    private Matrix matrix(Random random, int rows, int columns) {
        Buffer buffer = Buffer.of(arena.allocate((long) rows * columns * Float.BYTES, 64));
        for (int at = 0; at < rows * columns; at++) {
            Memory.setFloat(buffer.address(), at, random.nextFloat(-1, 1));
        }
        return Matrix.of(buffer, rows, columns);
    }
}
