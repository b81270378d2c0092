// The fused backward: a segmented sum of each row's uses, then one update. A line of the grid takes one table.
// The order of a sum depends only on its length and the row's width, and there are no atomics.
#include "precision.cuh"
#include "rule.cuh"

// ResolvedBatch.USES_PER_PIECE. A hot row's uses are first summed in pieces of so many, all over the grid.
constexpr int USES_PER_PIECE = 64;
// A row with more terms than this is summed by the whole block.
constexpr int MANY_TERMS = 96;

struct UpdatedTable {
  // Null unless the table is replicated.
  float* replicaSums;
  // RoundingNoise.tableKey.
  uint64_t noiseKey;
  RowFormat format;
  int firstColumn;
  Learning learning;
};

struct UpdateArguments {
  RowList distinct;
  const int* useEnds;
  const float* const* useGradients;
  const float* useFactors;
  // A whole piece has exactly one use whose index is a multiple of its size, and that gives it its row here.
  Matrix pieceSums;
  // Null while the replicas are summed.
  const Rates* rates;
  UpdatedTable tables[ITEMS_PER_LAUNCH];
};

// What a row's gradient is the sum of: its whole pieces, and then the uses that are left.
struct Terms {
  int firstUse;
  int pieces;
  int count;

  __device__ Terms(int from, int to)
      : firstUse(from), pieces((to - from) / USES_PER_PIECE), count(pieces + (to - from) % USES_PER_PIECE) {}
};

__device__ inline int firstUseOf(const UpdateArguments& a, int start, int entry) {
  return entry == start ? start : a.useEnds[entry - 1];
}

__device__ inline int pieceAt(int use) { return (use + USES_PER_PIECE - 1) / USES_PER_PIECE; }

__device__ inline void sumStretch(const UpdateArguments& a, Group group, Terms terms, int from, int to, int columns,
                                  float* target) {
  for (int first = group.lane; first < columns; first += COLUMNS_PER_LANE * group.lanes) {
    float sums[COLUMNS_PER_LANE] = {};
#pragma unroll 4
    for (int term = from; term < to; term++) {
      bool isPiece = term < terms.pieces;
      int use = terms.firstUse + terms.pieces * (USES_PER_PIECE - 1) + term;
      const float* gradient = isPiece ? a.pieceSums.row(pieceAt(terms.firstUse) + term) : a.useGradients[use];
      float factor = isPiece ? 1.0f : a.useFactors[use];
#pragma unroll
      for (int k = 0; k < COLUMNS_PER_LANE; k++) {
        int column = first + k * group.lanes;
        sums[k] = fmaf(column < columns ? gradient[column] : 0.0f, factor, sums[k]);
      }
    }
#pragma unroll
    for (int k = 0; k < COLUMNS_PER_LANE; k++) {
      int column = first + k * group.lanes;
      if (column < columns) {
        target[column] = sums[k];
      }
    }
  }
}

// It comes before both of the other kernels, each time for the tables that that one sums.
KERNEL(sumPieces, UpdateArguments) {
  const UpdatedTable& table = a.tables[blockIdx.y];
  int start = a.distinct.starts[blockIdx.y];
  int end = start + a.distinct.counts[blockIdx.y];
  if (start == end || (table.replicaSums == nullptr) == (a.rates == nullptr)) {
    return;
  }
  Group group(table.format.columns);
  for (int piece = pieceAt(start) + group.firstRow(); piece < pieceAt(a.useEnds[end - 1]); piece += group.rowsPerRound()) {
    int use = piece * USES_PER_PIECE;
    int entry = firstAbove(a.useEnds, start, end, use);
    int from = use - (use - firstUseOf(a, start, entry)) % USES_PER_PIECE;
    if (from + USES_PER_PIECE <= a.useEnds[entry]) {
      // As the uses of a row that has no piece.
      sumStretch(a, group, Terms(from, from), 0, USES_PER_PIECE, table.format.columns, a.pieceSums.row(piece));
    }
  }
}

// The whole block calls this. Each group gets the gradient of its own entry, if it has one, and each lane writes
// only the columns that it later reads.
__device__ inline void sumUses(const UpdateArguments& a, Group group, int start, int entry, bool exists, int columns,
                               float* target) {
  // With more than one group, their columns together are at most this many.
  __shared__ float partSums[COLUMNS_PER_LANE * THREADS];
  __shared__ int froms[THREADS];
  __shared__ int tos[THREADS];
  int from = exists ? firstUseOf(a, start, entry) : 0;
  int to = exists ? a.useEnds[entry] : 0;
  Terms own(from, to);
  bool shares = own.count > MANY_TERMS && group.count > 1;
  if (group.lane == 0) {
    froms[group.index] = from;
    tos[group.index] = shares ? to : from;
  }
  if (exists && !shares) {
    sumStretch(a, group, own, 0, own.count, columns, target);
  }
  __syncthreads();
  for (int owner = 0; owner < group.count; owner++) {
    Terms terms(froms[owner], tos[owner]);
    if (terms.count == 0) {
      continue;
    }
    int stretch = (terms.count + group.count - 1) / group.count;
    sumStretch(a, group, terms, min(terms.count, group.index * stretch), min(terms.count, (group.index + 1) * stretch),
               columns, partSums + group.index * columns);
    __syncthreads();
    for (int column = group.lane; owner == group.index && column < columns; column += group.lanes) {
      float sum = 0;
      for (int part = 0; part < group.count; part++) {
        sum += partSums[part * columns + column];
      }
      target[column] = sum;
    }
    __syncthreads();
  }
  __syncthreads();
}

// The whole block calls this. It returns the row's new state, and stores it.
__device__ inline float addMeanSquare(Group group, const float* gradient, int columns, float* state) {
  __shared__ float squares[THREADS];
  float own = 0;
  for (int column = group.lane; state && column < columns; column += group.lanes) {
    own = fmaf(gradient[column], gradient[column], own);
  }
  squares[threadIdx.x] = own;
  float before = state ? *state : 0.0f;
  __syncthreads();
  float sum = 0;
  for (int lane = 0; lane < group.lanes; lane++) {
    sum += squares[group.index * group.lanes + lane];
  }
  float after = before + sum / float(columns);
  if (state && group.lane == 0) {
    *state = after;
  }
  __syncthreads();
  return after;
}

// Rows are listed as they first occur, so the most used ones stand together. Neighbours go to different blocks.
__device__ inline int indexInRound(Group group) { return group.index * gridDim.x + blockIdx.x; }

KERNEL(sumReplicas, UpdateArguments) {
  const UpdatedTable& table = a.tables[blockIdx.y];
  Group group(table.format.columns);
  int start = a.distinct.starts[blockIdx.y];
  int count = table.replicaSums ? a.distinct.counts[blockIdx.y] : 0;
  for (int first = 0; first + int(blockIdx.x) < count; first += group.rowsPerRound()) {
    int index = first + indexInRound(group);
    sumUses(a, group, start, start + index, index < count, table.format.columns,
            table.replicaSums + int64_t{index} * table.format.columns);
  }
}

KERNEL(update, UpdateArguments) {
  __shared__ float gradients[MAX_DIM];
  const UpdatedTable& table = a.tables[blockIdx.y];
  int columns = table.format.columns;
  Group group(columns);
  int start = a.distinct.starts[blockIdx.y];
  int count = a.distinct.counts[blockIdx.y];
  Rule rule(table.learning, *a.rates);
  uint64_t noiseKey = hashAt(table.noiseKey, a.rates->update);
  float* gradient = gradients + group.index * columns;
  for (int first = 0; first + int(blockIdx.x) < count; first += group.rowsPerRound()) {
    int index = first + indexInRound(group);
    bool exists = index < count;
    float* record = exists ? a.distinct.addresses[start + index] : nullptr;
    float* state = exists ? record + table.format.stateOffset : nullptr;
    Precision precision = table.format.precision;
    int64_t row = exists && precision != FLOAT32 ? a.distinct.rows[start + index] : 0;
    if (table.replicaSums) {
      for (int column = group.lane; exists && column < columns; column += group.lanes) {
        gradient[column] = table.replicaSums[int64_t{index} * columns + column];
      }
    } else {
      sumUses(a, group, start, start + index, exists, columns, gradient);
    }
    float rowState = rule.optimizer == ROWWISE_ADAGRAD ? addMeanSquare(group, gradient, columns, state) : 0.0f;
    uint64_t rowNoise = hashAt(noiseKey, row);
    for (int column = group.lane; exists && column < columns; column += group.lanes) {
      float step = rule.step(state + column, columns, gradient[column], rowState);
      if (precision == FLOAT32) {
        record[column] = rule.decayed(record[column]) - step;
      } else {
        float moved = weightAt(precision, record, column) * rule.kept - step;
        setHalf(record, column, stochasticHalf(precision, moved, noiseAt(rowNoise, table.firstColumn + column)));
      }
    }
  }
}
