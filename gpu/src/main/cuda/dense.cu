// The small operations of the dense model. cuBLAS takes the products.
#include "rule.cuh"

struct BiasArguments {
  Matrix result;
  const float* bias;
  int relu;
};

KERNEL(addBias, BiasArguments) {
  Group group(a.result.columns);
  for (int row = group.firstRow(); row < a.result.rows; row += group.rowsPerRound()) {
    for (int column = group.lane; column < a.result.columns; column += group.lanes) {
      float value = a.result.row(row)[column] + a.bias[column];
      // A comparison, unlike fmaxf, lets a NaN through to the loss.
      a.result.row(row)[column] = a.relu && value < 0 ? 0.0f : value;
    }
  }
}

constexpr int SUMMED_COLUMNS_PER_BLOCK = 8;

struct SumColumnsArguments {
  Matrix matrix;
  float* sums;
};

KERNEL(sumColumns, SumColumnsArguments) {
  __shared__ float parts[THREADS];
  constexpr int WIDTH = SUMMED_COLUMNS_PER_BLOCK;
  for (int first = blockIdx.x * WIDTH; first < a.matrix.columns; first += gridDim.x * WIDTH) {
    int column = first + threadIdx.x % WIDTH;
    bool exists = column < a.matrix.columns;
    float sum = 0;
#pragma unroll 8
    for (int row = threadIdx.x / WIDTH; exists && row < a.matrix.rows; row += THREADS / WIDTH) {
      sum += a.matrix.row(row)[column];
    }
    parts[threadIdx.x] = sum;
    __syncthreads();
    if (exists && threadIdx.x < WIDTH) {
      for (int part = threadIdx.x + WIDTH; part < THREADS; part += WIDTH) {
        sum += parts[part];
      }
      a.sums[column] = sum;
    }
    __syncthreads();
  }
}

struct ClipArguments {
  float* values;
  int64_t count;
  float limit;
};

// For a single block.
KERNEL(clipNorm, ClipArguments) {
  __shared__ double parts[THREADS];
  double squares = 0;
  for (int64_t item = threadIdx.x; item < a.count; item += THREADS) {
    squares += double(a.values[item]) * a.values[item];
  }
  parts[threadIdx.x] = squares;
  __syncthreads();
  squares = 0;
  for (int part = 0; part < THREADS; part++) {
    squares += parts[part];
  }
  double factor = a.limit / (sqrt(squares) + 1e-6);
  for (int64_t item = threadIdx.x; factor < 1 && item < a.count; item += THREADS) {
    a.values[item] *= float(factor);
  }
}

struct DenseUpdateArguments {
  float* weights;
  const float* gradient;
  float* state;
  int64_t count;
  const Rates* rates;
  Learning learning;
};

KERNEL(updateDense, DenseUpdateArguments) {
  Rule rule(a.learning, *a.rates);
  for (int64_t item = firstItem(); item < a.count; item += itemsPerRound()) {
    a.weights[item] = rule.decayed(a.weights[item]) - rule.step(a.state + item, a.count, a.gradient[item], 0.0f);
  }
}
