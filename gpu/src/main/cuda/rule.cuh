// The four optimizers, on one weight. The operations are the CPU's, in its order, so both round alike.
#pragma once

#include "kernel.cuh"

enum Optimizer : int { SGD, ADAGRAD, ROWWISE_ADAGRAD, ADAM };

constexpr float EPSILON = 1e-8f;

__device__ inline float unlessNegligible(float value) { return fabsf(value) < 1e-30f ? 0.0f : value; }

struct Rule {
  int optimizer;
  float rate;
  // The share of a weight that weight decay leaves.
  float kept;
  float firstMomentFactor;
  float secondMomentFactor;

  // Each part of the state lies `stride` floats after the one before. `rowState` is the row-wise optimizer's new sum.
  __device__ void apply(float* weight, float* state, int64_t stride, float g, float rowState) const {
    float w = kept == 1.0f ? *weight : unlessNegligible(*weight * kept);
    if (optimizer == SGD) {
      *weight = w - g * rate;
    } else if (optimizer == ROWWISE_ADAGRAD) {
      *weight = w - g * (rate / (sqrtf(rowState) + EPSILON));
    } else if (optimizer == ADAGRAD) {
      float sum = fmaf(g, g, *state);
      *state = sum;
      *weight = w - g * rate / (sqrtf(sum) + EPSILON);
    } else {
      float mean = unlessNegligible(state[0] * 0.9f + g * float(1 - 0.9));
      float meanSquare = unlessNegligible(state[stride] * 0.999f + g * g * float(1 - 0.999));
      state[0] = mean;
      state[stride] = meanSquare;
      *weight = w - mean * (rate * firstMomentFactor) / (sqrtf(meanSquare * secondMomentFactor) + EPSILON);
    }
  }
};
