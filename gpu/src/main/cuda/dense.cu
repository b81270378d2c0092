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

struct GateArguments {
  Matrix gradient;
  Matrix output;
};

KERNEL(gateByRelu, GateArguments) {
  Group group(a.gradient.columns);
  for (int row = group.firstRow(); row < a.gradient.rows; row += group.rowsPerRound()) {
    for (int column = group.lane; column < a.gradient.columns; column += group.lanes) {
      if (!(a.output.row(row)[column] > 0)) {
        a.gradient.row(row)[column] = 0;
      }
    }
  }
}

struct MultiplyArguments {
  Matrix left;
  Matrix right;
  Matrix addend;
  Matrix result;
  int adds;
};

KERNEL(multiplyCells, MultiplyArguments) {
  Group group(a.result.columns);
  for (int row = group.firstRow(); row < a.result.rows; row += group.rowsPerRound()) {
    for (int column = group.lane; column < a.result.columns; column += group.lanes) {
      float left = a.left.row(row)[column];
      float right = a.right.row(row)[column];
      a.result.row(row)[column] = a.adds ? fmaf(left, right, a.addend.row(row)[column]) : left * right;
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

struct LossArguments {
  const float* logits;
  const float* labels;
  float* gradient;
  float* meanLoss;
  int count;
  int examplesInAll;
};

// For a single block.
KERNEL(loss, LossArguments) {
  __shared__ double parts[THREADS];
  double total = 0;
  for (int example = threadIdx.x; example < a.count; example += THREADS) {
    double logit = a.logits[example];
    double label = a.labels[example] > 0 ? 1 : 0;
    double weight = fabs(double(a.labels[example]));
    double small = exp(-fabs(logit));
    double probability = (logit >= 0 ? 1 : small) / (1 + small);
    total += weight * ((logit < 0 ? 0 : logit) - logit * label + log1p(small));
    a.gradient[example] = float(weight * (probability - label) / a.examplesInAll);
  }
  parts[threadIdx.x] = total;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int part = 1; part < THREADS; part++) {
      total += parts[part];
    }
    *a.meanLoss = float(total / a.examplesInAll);
  }
}

struct DenseUpdateArguments {
  float* weights;
  const float* gradient;
  float* state;
  int64_t count;
  Rule rule;
};

KERNEL(updateDense, DenseUpdateArguments) {
  for (int64_t item = firstItem(); item < a.count; item += itemsPerRound()) {
    a.rule.apply(a.weights + item, a.state + item, a.count, a.gradient[item], 0.0f);
  }
}
