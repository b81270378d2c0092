// The fused backward: a segmented sum of each row's uses, then one update. A line of the grid takes one table.
// The order of a sum depends only on its length and the row's width, and there are no atomics.
#include "precision.cuh"
#include "rule.cuh"

// A row with more uses than this is summed by the whole block.
constexpr int MANY_USES = 64;

struct UpdatedTable {
  // Null unless the table is replicated.
  float* replicaSums;
  uint64_t noiseKey;
  RowFormat format;
  int firstColumn;
  Rule rule;
};

struct UpdateArguments {
  RowList distinct;
  const int* useEnds;
  const float* const* useGradients;
  const float* useFactors;
  UpdatedTable tables[ITEMS_PER_LAUNCH];
};

__device__ inline void sumStretch(const UpdateArguments& a, Group group, int from, int to, int columns, float* target) {
  for (int first = group.lane; first < columns; first += COLUMNS_PER_LANE * group.lanes) {
    float sums[COLUMNS_PER_LANE] = {};
#pragma unroll 4
    for (int use = from; use < to; use++) {
      const float* gradient = a.useGradients[use];
      float factor = a.useFactors[use];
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

// The whole block calls this. Each group gets the gradient of its own entry, if it has one, and each lane writes
// only the columns that it later reads.
__device__ inline void sumUses(const UpdateArguments& a, Group group, int start, int entry, bool exists, int columns,
                               float* target) {
  // With more than one group, their columns together are at most this many.
  __shared__ float partSums[COLUMNS_PER_LANE * THREADS];
  __shared__ int froms[THREADS];
  __shared__ int tos[THREADS];
  int from = !exists ? 0 : entry == start ? start : a.useEnds[entry - 1];
  int to = exists ? a.useEnds[entry] : 0;
  bool shares = to - from > MANY_USES && group.count > 1;
  if (group.lane == 0) {
    froms[group.index] = from;
    tos[group.index] = shares ? to : from;
  }
  if (exists && !shares) {
    sumStretch(a, group, from, to, columns, target);
  }
  __syncthreads();
  for (int owner = 0; owner < group.count; owner++) {
    int uses = tos[owner] - froms[owner];
    if (uses == 0) {
      continue;
    }
    int stretch = (uses + group.count - 1) / group.count;
    sumStretch(a, group, froms[owner] + min(uses, group.index * stretch),
               froms[owner] + min(uses, (group.index + 1) * stretch), columns, partSums + group.index * columns);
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
  float* gradient = gradients + group.index * columns;
  for (int first = 0; first + int(blockIdx.x) < count; first += group.rowsPerRound()) {
    int index = first + indexInRound(group);
    bool exists = index < count;
    float* record = exists ? a.distinct.addresses[start + index] : nullptr;
    float* state = exists ? record + table.format.stateOffset : nullptr;
    Precision precision = table.format.precision;
    // The row's number lies on the host, so it is asked for well before it is needed.
    int64_t row = exists && precision != FLOAT32 ? a.distinct.rows[start + index] : 0;
    if (table.replicaSums) {
      for (int column = group.lane; exists && column < columns; column += group.lanes) {
        gradient[column] = table.replicaSums[int64_t{index} * columns + column];
      }
    } else {
      sumUses(a, group, start, start + index, exists, columns, gradient);
    }
    float rowState = table.rule.optimizer == ROWWISE_ADAGRAD ? addMeanSquare(group, gradient, columns, state) : 0.0f;
    uint64_t rowNoise = hashAt(table.noiseKey, row);
    for (int column = group.lane; exists && column < columns; column += group.lanes) {
      float step = table.rule.step(state + column, columns, gradient[column], rowState);
      if (precision == FLOAT32) {
        record[column] = table.rule.decayed(record[column]) - step;
      } else {
        float moved = weightAt(precision, record, column) * table.rule.kept - step;
        setHalf(record, column, stochasticHalf(precision, moved, noiseAt(rowNoise, table.firstColumn + column)));
      }
    }
  }
}
