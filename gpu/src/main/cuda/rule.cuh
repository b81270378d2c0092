// The optimizers, on one weight. The operations are the CPU's, in its order, so both round alike.
#pragma once

#include "kernel.cuh"

// In the order of Optimizer.java.
enum Optimizer : int { SGD, ADAGRAD, ROWWISE_ADAGRAD, ADAM };

constexpr float EPSILON = 1e-8f;

__device__ inline float unlessNegligible(float value) { return fabsf(value) < 1e-30f ? 0.0f : value; }

// Rates.java.
struct Rates {
  int64_t update;
  float scale;
  float firstMomentFactor;
  float secondMomentFactor;
};

struct Learning {
  Optimizer optimizer;
  float learningRate;
  float weightDecay;
};

struct Rule {
  Optimizer optimizer;
  float rate;
  // The share of a weight that weight decay leaves.
  float kept;
  float firstMomentFactor;
  float secondMomentFactor;

  __device__ Rule(const Learning& learning, const Rates& rates)
      : optimizer(learning.optimizer),
        rate(learning.learningRate * rates.scale),
        kept(1 - rate * learning.weightDecay),
        firstMomentFactor(rates.firstMomentFactor),
        secondMomentFactor(rates.secondMomentFactor) {}

  // Takes the gradient into the state, and returns what the weight is to lose. Each part of the state lies `stride`
  // floats after the one before. `rowState` is the row-wise optimizer's new sum.
  __device__ float step(float* state, int64_t stride, float g, float rowState) const {
    switch (optimizer) {
      case SGD:
        return g * rate;
      case ROWWISE_ADAGRAD:
        return g * (rate / (sqrtf(rowState) + EPSILON));
      case ADAGRAD: {
        float sum = fmaf(g, g, *state);
        *state = sum;
        return g * rate / (sqrtf(sum) + EPSILON);
      }
      case ADAM: {
        float mean = unlessNegligible(state[0] * 0.9f + g * float(1 - 0.9));
        float meanSquare = unlessNegligible(state[stride] * 0.999f + g * g * float(1 - 0.999));
        state[0] = mean;
        state[stride] = meanSquare;
        return mean * (rate * firstMomentFactor) / (sqrtf(meanSquare * secondMomentFactor) + EPSILON);
      }
    }
    // An optimizer with no case here fails the launch.
    __trap();
    return 0.0f;
  }

  __device__ float decayed(float weight) const { return kept == 1.0f ? weight : unlessNegligible(weight * kept); }
};
