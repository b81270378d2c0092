// Op.SampledSoftmax. A block takes a row at a time.
#include "exponential.cuh"
#include "kernel.cuh"

constexpr int CANDIDATE_FLOATS = 2;
constexpr float UNOPPOSED_MARGIN = 60;

struct SampledSoftmaxArguments {
  Matrix scores;
  Matrix candidates;
  Matrix margins;

  __device__ const float* candidate(int column) const {
    return candidates.row(column % scores.rows) + column / scores.rows * CANDIDATE_FLOATS;
  }
};

// Joins one value of each thread in a fixed tree, and gives all of them the result.
template <typename Join>
__device__ inline float joinInBlock(float* values, float own, Join join) {
  __syncthreads();
  values[threadIdx.x] = own;
  for (unsigned half = THREADS / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) {
      values[threadIdx.x] = join(values[threadIdx.x], values[threadIdx.x + half]);
    }
  }
  __syncthreads();
  return values[0];
}

KERNEL(sampledSoftmax, SampledSoftmaxArguments) {
  __shared__ float values[THREADS];
  for (int row = blockIdx.x; row < a.scores.rows; row += gridDim.x) {
    float* scores = a.scores.row(row);
    float ownKey = a.candidate(row)[0];
    float own = 0;
    float most = -INFINITY;
    for (int column = threadIdx.x; column < a.scores.columns; column += THREADS) {
      const float* candidate = a.candidate(column);
      float score = scores[column] - candidate[1];
      own = column == row ? score : own;
      scores[column] = candidate[0] == ownKey ? -INFINITY : score;
      most = fmaxf(most, scores[column]);
    }
    most = joinInBlock(values, most, [](float left, float right) { return fmaxf(left, right); });
    bool opposed = most != -INFINITY;
    float sum = 0;
    for (int column = threadIdx.x; column < a.scores.columns; column += THREADS) {
      scores[column] = opposed ? exponential(scores[column] - most) : 0.0f;
      sum += scores[column];
    }
    sum = joinInBlock(values, sum, [](float left, float right) { return left + right; });
    for (int column = threadIdx.x; column < a.scores.columns && opposed; column += THREADS) {
      scores[column] = column == row ? 1.0f : scores[column] * (-1 / sum);
    }
    if (row % THREADS == int(threadIdx.x)) {
      a.margins.row(row)[0] = opposed ? own - most - logf(sum) : fmaf(own, 0.0f, UNOPPOSED_MARGIN);
    }
  }
}
