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

// Calls `take` with each item of a range that `test` picks, and with the number of those before it. Returns how many there are, but stops at `most`.
template <typename Test, typename Take>
__device__ inline int pickInOrder(int from, int to, int most, Test test, Take take) {
  constexpr int LONGEST_RUN = 16;
  int run = min(LONGEST_RUN, (to - from + THREADS - 1) / THREADS);
  int done = 0;
  for (int round = from; round < to && done < most; round += run * THREADS) {
    int first = round + threadIdx.x * run;
    unsigned picked = 0;
    for (int item = first; item < min(to, first + run); item++) {
      picked |= unsigned(test(item)) << (item - first);
    }
    int64_t total;
    for (int place = done + int(sumBefore(__popc(picked), total)); picked != 0 && place < most; picked &= picked - 1) {
      take(first + __ffsll(picked) - 1, place++);
    }
    done += int(total);
  }
  return min(done, most);
}

// An array whose length is known only on the device, cut into at most THREADS chunks. A block takes one at a time.
struct Chunks {
  const int* items;
  int64_t count;

  __device__ int start(int chunk) const { return int(int64_t{*items} * chunk / count); }
};
