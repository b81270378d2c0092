// One pass of a stable radix sort, by eight bits of each key. Each thread of a block keeps the counts of one digit.
#include "scan.cuh"

struct SortArguments {
  Chunks chunks;
  const int* keys;
  // Null in the first pass, where an item's value is its place.
  const int* values;
  int* sortedKeys;
  int* sortedValues;
  // For each chunk, how often it has each digit.
  int* digitCounts;
  int shift;
  // Whether to give each value its sorted place, and not each place its value.
  int inverts;

  __device__ int digitOf(int key) const { return key >> shift & (THREADS - 1); }
};

KERNEL(countDigits, SortArguments) {
  __shared__ int counts[THREADS];
  for (int chunk = blockIdx.x; chunk < a.chunks.count; chunk += gridDim.x) {
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int item = a.chunks.start(chunk) + threadIdx.x, end = a.chunks.start(chunk + 1); item < end; item += THREADS) {
      atomicAdd(&counts[a.digitOf(a.keys[item])], 1);
    }
    __syncthreads();
    a.digitCounts[chunk * THREADS + threadIdx.x] = counts[threadIdx.x];
  }
}

// Where the chunk's first item with this thread's digit goes.
__device__ inline int firstPlaceOfDigit(const SortArguments& a, int chunk) {
  int inAll = 0;
  int inEarlierChunks = 0;
#pragma unroll 8
  for (int other = 0; other < a.chunks.count; other++) {
    int count = a.digitCounts[other * THREADS + threadIdx.x];
    inAll += count;
    inEarlierChunks += other < chunk ? count : 0;
  }
  int64_t total;
  return int(sumBefore(inAll, total)) + inEarlierChunks;
}

KERNEL(scatterDigits, SortArguments) {
  constexpr int WORDS = THREADS / 32;
  __shared__ int nextPlaces[THREADS];
  // For each digit, a bit for each thread that has it in this round. The bits below a thread's own are its rank.
  __shared__ unsigned holders[WORDS][THREADS];
  int ownWord = threadIdx.x / 32;
  unsigned ownBit = 1u << threadIdx.x % 32;
  for (int chunk = blockIdx.x; chunk < a.chunks.count; chunk += gridDim.x) {
    nextPlaces[threadIdx.x] = firstPlaceOfDigit(a, chunk);
    for (int first = a.chunks.start(chunk), end = a.chunks.start(chunk + 1); first < end; first += THREADS) {
      for (int word = 0; word < WORDS; word++) {
        holders[word][threadIdx.x] = 0;
      }
      __syncthreads();
      int item = first + threadIdx.x;
      int key = item < end ? a.keys[item] : 0;
      int digit = a.digitOf(key);
      if (item < end) {
        atomicOr(&holders[ownWord][digit], ownBit);
      }
      __syncthreads();
      if (item < end) {
        int place = nextPlaces[digit] + __popc(holders[ownWord][digit] & (ownBit - 1));
        for (int word = 0; word < ownWord; word++) {
          place += __popc(holders[word][digit]);
        }
        int value = a.values ? a.values[item] : item;
        a.sortedKeys[place] = key;
        a.sortedValues[a.inverts ? value : place] = a.inverts ? place : value;
      }
      __syncthreads();
      for (int word = 0; word < WORDS; word++) {
        nextPlaces[threadIdx.x] += __popc(holders[word][threadIdx.x]);
      }
    }
  }
}
