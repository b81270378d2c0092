// Moves and sums what devices exchange.
#include "kernel.cuh"

constexpr int MOVED_ROWS_PER_BLOCK = 16;
constexpr int MAX_TERMS = 480;

struct ColumnMove {
  const float* from;
  float* to;
  int fromStride;
  int toStride;
  int columns;
  int add;
};

struct MoveColumnsArguments {
  int rows;
  int count;
  ColumnMove moves[ITEMS_PER_LAUNCH];
};

// A block takes its rows through all moves, since a later move may add to what an earlier one wrote.
KERNEL(moveColumns, MoveColumnsArguments) {
  for (int first = blockIdx.x * MOVED_ROWS_PER_BLOCK; first < a.rows; first += gridDim.x * MOVED_ROWS_PER_BLOCK) {
    int rows = min(MOVED_ROWS_PER_BLOCK, a.rows - first);
    for (int index = 0; index < a.count; index++) {
      const ColumnMove& move = a.moves[index];
      for (int cell = threadIdx.x; cell < rows * move.columns; cell += THREADS) {
        int64_t row = first + cell / move.columns;
        int column = cell % move.columns;
        float value = move.from[row * move.fromStride + column];
        float* target = move.to + row * move.toStride + column;
        *target = move.add ? *target + value : value;
      }
      __syncthreads();
    }
  }
}

struct SumArguments {
  float* result;
  int64_t floats;
  int count;
  const float* terms[MAX_TERMS];
};

KERNEL(sumTerms, SumArguments) {
  for (int64_t item = firstItem(); item < a.floats; item += itemsPerRound()) {
    float sum = 0;
    for (int term = 0; term < a.count; term++) {
      sum += a.terms[term][item];
    }
    a.result[item] = sum;
  }
}
