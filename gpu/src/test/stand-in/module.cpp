// Sparrow's kernels as host code. The compiler makes each of their loads and stores call a check in grid.cpp.
#include <math.h>

#include "grid.h"

#define __device__
// One block runs at a time.
#define __shared__ static
#define __trap() __builtin_trap()
#define __syncthreads() meetAt(__LINE__)
#define KERNEL(name, Arguments)                                                                  \
  static void name(const Arguments& a);                                                          \
  static const Function name##Function(#name, sizeof(Arguments), THREADS, [](const void* bytes) { \
    name(*static_cast<const Arguments*>(bytes));                                                 \
  });                                                                                            \
  static void name(const Arguments& a)

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }
static int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
static float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }

#include "kernels.cu"
