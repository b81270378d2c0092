package dev.sparrow.engine.internal.kernel;

import dev.sparrow.engine.internal.memory.Memory;
import jdk.incubator.vector.VectorMask;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import java.lang.foreign.Arena;
import jdk.incubator.vector.VectorSpecies;
import java.lang.foreign.MemorySegment;
import dev.sparrow.engine.internal.memory.Matrix;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/**
 * Some rows of the left side of a product, over the k of one panel, without their zeros. Behind a ReLU, most activations
 * and gradients are zero, and leaving them out changes no sum. One thread owns it.
 */
final class SparseRows {
  /** Below this width, the processors that we know have no instruction that packs lanes together. */
  static final boolean AVAILABLE = Lanes.COUNT >= 8;

  private static final int[] LINE_OFFSETS =
      IntStream.range(0, Panels.MAX_DEPTH).map(k -> k * Panels.LINE_BYTES).toArray();
  private static final VectorSpecies<Integer> INTS = Lanes.SPECIES.withLanes(int.class);
  private static final int CAPACITY = MatMulKernel.MAX_BLOCK_ROWS * Panels.MAX_DEPTH + Lanes.COUNT;

  /** From a value to where its line lies in a panel. */
  private static final long TO_OFFSET = CAPACITY;

  private static final long TURNED_STRIDE = (long) Panels.MAX_DEPTH * Float.BYTES;
  private static final int TURNED_ROWS = 16;

  private final MemorySegment memory =
      Arena.ofAuto().allocate(TURNED_ROWS * TURNED_STRIDE + 2L * CAPACITY * Float.BYTES, 64);
  private final long turned = memory.address();
  private final long values = turned + TURNED_ROWS * TURNED_STRIDE;
  private final int[] starts = new int[MatMulKernel.MAX_BLOCK_ROWS + 1];
  private int rows;

  void pack(Matrix source, int firstRow, int rows, int firstK, int depth) {
    this.rows = rows;
    long stride = (long) source.stride() * Float.BYTES;
    for (int first = 0; first < rows; first += TURNED_ROWS) {
      int count = Math.min(TURNED_ROWS, rows - first);
      long from = source.address(firstRow + first, firstK);
      if (source.transposed()) {
        Transposer.transpose(from, stride, depth, count, turned, TURNED_STRIDE);
        packRows(turned, TURNED_STRIDE, first, count, depth);
      } else {
        packRows(from, stride, first, count, depth);
      }
    }
  }

  /** Adds these rows times a panel to the sums, or to zero if {@code fresh}, and writes that to the target. */
void multiply(long panel, long sums, long sumStride, boolean fresh, long target, long targetStride) {
    for (int row = 0; row < rows; row++) {
      
      multiplyRow(
          values + (long) starts[row] * Float.BYTES,
          starts[row + 1] - starts[row],
          panel,
          fresh ? Lanes.ZEROS : sums + row * sumStride, target + row * targetStride);
    }
  }

  private void packRows(long from, long stride, int first, int count, int depth) {
    for (int row = 0; row < count; row++) {
      starts[first + row + 1] = packRow(from + row * stride, depth, starts[first + row]);
    }
  }

  private int packRow(long row, int depth, int start) {
    int end = start;
    int k = 0;
    for (; k < Lanes.whole(depth); k += Lanes.COUNT) {
      FloatVector cells = Lanes.load(row, k);
      VectorMask<Float> kept = cells.compare(VectorOperators.NE, 0f);
      Lanes.store(values, end, cells.compress(kept));
      Lanes.store(
          values,
          TO_OFFSET + end,
          IntVector.fromArray(INTS, LINE_OFFSETS, k).reinterpretAsFloats().compress(kept));
      end += kept.trueCount();
    }
    for (; k < depth; k++) {
      float cell = Memory.floatAt(row, k);
      Memory.setFloat(values, end, cell);
      Memory.setInt(values, TO_OFFSET + end, LINE_OFFSETS[k]);
      end += cell == 0 ? 0 : 1;
    }
    return end;
  }

  private static void multiplyRow(long values, int count, long panel, long start, long target) {
    FloatVector s0 = Lanes.load(start, 0);
    FloatVector s1 = Lanes.load(start, Lanes.COUNT);
    FloatVector s2 = Lanes.load(start, 2L * Lanes.COUNT);
    FloatVector s3 = Lanes.load(start, 3L * Lanes.COUNT);
    FloatVector s4 = Lanes.load(start, 4L * Lanes.COUNT);
    FloatVector s5 = Lanes.load(start, 5L * Lanes.COUNT);
    FloatVector s6 = Lanes.load(start, 6L * Lanes.COUNT);
    FloatVector s7 = Lanes.load(start, 7L * Lanes.COUNT);
    for (int i = 0; i < count; i++) {
      long entry = values + (long) i * Float.BYTES;
      FloatVector value = Lanes.all(Memory.floatAt(entry, 0));
      long line = panel + Memory.intAt(entry, TO_OFFSET);
      s0 = value.fma(Lanes.load(line, 0), s0);
      s1 = value.fma(Lanes.load(line, Lanes.COUNT), s1);
      s2 = value.fma(Lanes.load(line, 2L * Lanes.COUNT), s2);
      s3 = value.fma(Lanes.load(line, 3L * Lanes.COUNT), s3);
      s4 = value.fma(Lanes.load(line, 4L * Lanes.COUNT), s4);
      s5 = value.fma(Lanes.load(line, 5L * Lanes.COUNT), s5);
      s6 = value.fma(Lanes.load(line, 6L * Lanes.COUNT), s6);
      s7 = value.fma(Lanes.load(line, 7L * Lanes.COUNT), s7);
    }
    Lanes.store(target, 0, s0);
    Lanes.store(target, Lanes.COUNT, s1);
    Lanes.store(target, 2L * Lanes.COUNT, s2);
    Lanes.store(target, 3L * Lanes.COUNT, s3);
    Lanes.store(target, 4L * Lanes.COUNT, s4);
    Lanes.store(target, 5L * Lanes.COUNT, s5);
    Lanes.store(target, 6L * Lanes.COUNT, s6);
    Lanes.store(target, 7L * Lanes.COUNT, s7);
  }
}
