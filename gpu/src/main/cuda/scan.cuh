// Sums over a block's threads, which all have to call them, and the chunks in which a grid scans an array.
#pragma once

#include "kernel.cuh"

// The sum over the threads before this one. The sum over all is left in `total`.
__device__ inline int64_t sumBefore(int64_t own, int64_t& total) {
  __shared__ int64_t sums[THREADS];
  __shared__ int64_t stretchSums[16];
  constexpr int STRETCH = THREADS / 16;
  sums[threadIdx.x] = own;
  __syncthreads();
  int64_t before = 0;
  for (int other = threadIdx.x / STRETCH * STRETCH; other < int(threadIdx.x); other++) {
    before += sums[other];
  }
  if (threadIdx.x % STRETCH == STRETCH - 1) {
    stretchSums[threadIdx.x / STRETCH] = before + own;
  }
  __syncthreads();
  total = 0;
  for (int stretch = 0; stretch < 16; stretch++) {
    before += stretch < int(threadIdx.x / STRETCH) ? stretchSums[stretch] : 0;
    total += stretchSums[stretch];
  }
  return before;
}

__device__ inline int64_t sumOverBlock(int64_t own) {
  int64_t total;
  sumBefore(own, total);
  return total;
}

// An array whose length is known only on the device, cut into at most THREADS chunks. A block takes one at a time.
struct Chunks {
  const int* items;
  int64_t count;

  __device__ int start(int chunk) const { return int(int64_t{*items} * chunk / count); }
};
