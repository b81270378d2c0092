// Sparrow's kernels as host code. The compiler makes each of their loads and stores call a check in grid.cpp.
#include <math.h>
#include <stdint.h>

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
static int __popc(unsigned bits) { return __builtin_popcount(bits); }
static int __ffsll(long long bits) { return __builtin_ffsll(bits); }
static uint64_t __umul64hi(uint64_t a, uint64_t b) { return uint64_t(__uint128_t{a} * b >> 64); }
static void __threadfence_system() {}

// Other threads may run just before an atomic, so what a thread has read until then may be out of date.
template <typename T, typename Change>
static T atomically(T* address, Change change) {
  giveWay();
  T before = *address;
  *address = change(before);
  return before;
}
static int atomicAdd(int* address, int value) { return atomically(address, [=](int old) { return old + value; }); }
template <typename T>
static T atomicOr(T* address, T bits) { return atomically(address, [=](T old) { return old | bits; }); }
template <typename T>
static T atomicMax(T* address, T value) { return atomically(address, [=](T old) { return old > value ? old : value; }); }
template <typename T>
static T atomicCAS(T* address, T expected, T value) {
  return atomically(address, [=](T old) { return old == expected ? value : old; });
}

#include "kernels.cu"
