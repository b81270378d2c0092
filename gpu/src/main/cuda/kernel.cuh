// What all kernels share. Each takes one struct, which the Java class of the same topic lays out field by field.
// Blocks have THREADS threads, any grid gives the same bits, and threads meet only at barriers: none knows a warp's size.
// Atomics are on integers alone, and their order changes no weight.
#pragma once

#include <stdint.h>

constexpr int THREADS = 256;
// Tables are described in the arguments, which hold 4 KB. So a step uploads no description, and more tables take more launches.
constexpr int ITEMS_PER_LAUNCH = 64;
constexpr int MAX_DIM = 4096;
constexpr int COLUMNS_PER_LANE = 4;

// The stand-in driver brings its own, which also enters the kernel in its module.
// Three blocks to a multiprocessor leave each thread 80 registers. With no such bound, the assembler spills to fit more.
#ifndef KERNEL
#define KERNEL(name, Arguments) \
  extern "C" __global__ void __launch_bounds__(THREADS, 3) name(const __grid_constant__ Arguments a)
#endif

struct Matrix {
  float* values;
  int rows;
  int columns;
  int64_t stride;

  __device__ float* row(int64_t index) const { return values + index * stride; }
};

// The entries of table t are the counts[t] from starts[t] on.
struct RowList {
  const int* starts;
  const int* counts;
  const int64_t* rows;
  float* const* addresses;
};

// The same, for a kernel that writes it.
struct WrittenList {
  int* starts;
  int* counts;
  int64_t* rows;
  char** addresses;
};

// A block cut into groups of neighbouring threads, one group to a row. It depends on the row's width alone.
struct Group {
  int lanes;
  int count;
  int index;
  int lane;

  __device__ explicit Group(int columns) {
    // 32 floats are one line of the GPU's cache.
    int shift = 2;
    while ((1 << shift) < THREADS && ((1 << shift) < min(columns, 32) || (COLUMNS_PER_LANE << shift) < columns)) {
      shift++;
    }
    lanes = 1 << shift;
    count = THREADS >> shift;
    index = threadIdx.x >> shift;
    lane = threadIdx.x & (lanes - 1);
  }

  __device__ int firstRow() const { return blockIdx.x * count + index; }
  __device__ int rowsPerRound() const { return gridDim.x * count; }
};

__device__ inline int64_t firstItem() { return int64_t{blockIdx.x} * THREADS + threadIdx.x; }
__device__ inline int64_t itemsPerRound() { return int64_t{gridDim.x} * THREADS; }

// The first index of a range at which ascending values pass a bound, or else the range's end.
__device__ inline int firstAbove(const int* values, int from, int to, int bound) {
  while (from < to) {
    int middle = from + (to - from) / 2;
    if (values[middle] > bound) {
      to = middle;
    } else {
      from = middle + 1;
    }
  }
  return from;
}

// Hashes.at, which is part of the saved format.
__device__ inline uint64_t hashAt(uint64_t key, uint64_t index) {
  uint64_t z = key + (index + 1) * 0x9e3779b97f4a7c15u;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
  return z ^ (z >> 31);
}

// Why a kernel refused its input. Faults.java turns it into words.
enum Fault : int { TOO_MANY_IDS = 1, WRONG_BAG_COUNT, UNSOUND_LIST, LIST_OUTSIDE_BUFFER, UNFIT_ROW, ID_OUTSIDE_TABLE };

// A device keeps its first fault. The claim lies in its own memory, and the words in the host's.
struct Faults {
  unsigned* claim;
  volatile int64_t* words;

  __device__ void report(Fault fault, int64_t first, int64_t second) const {
    if (atomicCAS(claim, 0u, 1u) == 0) {
      words[1] = first;
      words[2] = second;
      // The host may look at any time.
      __threadfence_system();
      words[0] = fault;
    }
  }
};
