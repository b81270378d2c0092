// The operations that take matrices cell by cell.
#include "exponential.cuh"
#include "kernel.cuh"

template <typename Work>
__device__ inline void forEachCell(const Matrix& matrix, Work work) {
  Group group(matrix.columns);
  for (int row = group.firstRow(); row < matrix.rows; row += group.rowsPerRound()) {
    for (int column = group.lane; column < matrix.columns; column += group.lanes) {
      work(row, column);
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
  forEachCell(a.result, [&](int row, int column) {
    float left = a.left.row(row)[column];
    float right = a.right.row(row)[column];
    a.result.row(row)[column] = a.adds ? fmaf(left, right, a.addend.row(row)[column]) : left * right;
  });
}

struct ScaleArguments {
  Matrix input;
  Matrix result;
  float factor;
  float shift;
};

KERNEL(scaleCells, ScaleArguments) {
  forEachCell(a.result, [&](int row, int column) {
    a.result.row(row)[column] = a.input.row(row)[column] * a.factor + a.shift;
  });
}

struct DropoutArguments {
  Matrix input;
  Matrix result;
  const uint64_t* key;
  int firstRow;
  int threshold;
  float rate;
};

KERNEL(dropout, DropoutArguments) {
  float factor = 1 / (1 - a.rate);
  forEachCell(a.result, [&](int row, int column) {
    uint64_t cell = (uint64_t(a.firstRow) + row) * a.result.columns + column;
    bool dropped = int(hashAt(*a.key, cell) >> 40) < a.threshold;
    a.result.row(row)[column] = dropped ? 0.0f : a.input.row(row)[column] * factor;
  });
}

enum Activation : int { RELU, LEAKY_RELU, SIGMOID, TANH, SILU, GELU };

constexpr float LEAK = 0.01f;
// GELU is x * sigmoid(x * (GELU_1 + GELU_3 * x * x)).
constexpr float GELU_1 = 1.5957692f;
constexpr float GELU_3 = 0.07135481f;

// A NaN stays one, so that it reaches the loss.
__device__ inline float activationOf(Activation function, float x) {
  switch (function) {
    case RELU:
      return x < 0 ? 0.0f : x;
    case LEAKY_RELU:
      return x < 0 ? LEAK * x : x;
    case SIGMOID:
      return sigmoid(x);
    case TANH:
      return 2 * sigmoid(2 * x) - 1;
    case SILU:
      return x * sigmoid(x);
    case GELU:
      return x * sigmoid(x * (GELU_1 + GELU_3 * x * x));
  }
  return NAN;
}

__device__ inline float sigmoidSlope(float x) {
  float gate = sigmoid(x);
  return gate * (1 - gate);
}

// That of x * sigmoid(inner).
__device__ inline float gatedSlope(float x, float inner, float innerSlope) {
  float gate = sigmoid(inner);
  return gate + x * gate * (1 - gate) * innerSlope;
}

__device__ inline float activationGradient(Activation function, float x, float upstream) {
  switch (function) {
    case RELU:
      return x > 0 ? upstream : 0.0f;
    case LEAKY_RELU:
      return x > 0 ? upstream : LEAK * upstream;
    case SIGMOID:
      return upstream * sigmoidSlope(x);
    case TANH:
      return upstream * 4 * sigmoidSlope(2 * x);
    case SILU:
      return upstream * gatedSlope(x, x, 1);
    case GELU:
      return upstream * gatedSlope(x, x * (GELU_1 + GELU_3 * x * x), GELU_1 + 3 * GELU_3 * x * x);
  }
  return NAN;
}

struct ActivateArguments {
  Matrix input;
  Matrix result;
  Activation function;
};

KERNEL(activate, ActivateArguments) {
  forEachCell(a.result, [&](int row, int column) {
    a.result.row(row)[column] = activationOf(a.function, a.input.row(row)[column]);
  });
}

struct ActivateBackwardArguments {
  Matrix input;
  Matrix upstream;
  Matrix target;
  Activation function;
};

KERNEL(activateBackward, ActivateBackwardArguments) {
  forEachCell(a.target, [&](int row, int column) {
    a.target.row(row)[column] = activationGradient(a.function, a.input.row(row)[column], a.upstream.row(row)[column]);
  });
}
