// Lists the rows of a later batch that L1 lacks. A line of the grid takes one feature, as Lookahead lays it out.
#include "cache.cuh"
#include "mapping.cuh"

struct LaterFeature {
  const void* ids;
  int64_t tableRows;
  int idBytes;
  int count;
  int start;
  Mapping mapping;
  int cache;
  int missing;
};

struct LookaheadArguments {
  const Cache* caches;
  LaterFeature* features;
  // For each id, its row if that is missing.
  int64_t* found;
  int64_t* rows;
};

// As for a cache's header.
__device__ inline const LaterFeature& copyOf(const LaterFeature* header) {
  __shared__ LaterFeature copy;
  if (threadIdx.x == 0) {
    copy = *header;
  }
  __syncthreads();
  return copy;
}

// An id outside its table is refused when its step comes.
KERNEL(findMissing, LookaheadArguments) {
  const LaterFeature& feature = copyOf(a.features + blockIdx.y);
  const Cache& cache = copyOf(a.caches + feature.cache);
  for (int64_t place = firstItem(); place < feature.count; place += itemsPerRound()) {
    int64_t row = NO_ROW;
    if (!cache.holdsAll) {
      int64_t id = feature.idBytes == 8 ? static_cast<const int64_t*>(feature.ids)[place] : static_cast<const int*>(feature.ids)[place];
      row = homeRow(feature.mapping, feature.tableRows, id);
    }
    bool missing = row >= 0 && row < feature.tableRows && cache.find(row) == NO_LINE;
    a.found[feature.start + place] = missing ? row : NO_ROW;
  }
}

// For one block to a feature.
KERNEL(listMissing, LookaheadArguments) {
  const LaterFeature& feature = copyOf(a.features + blockIdx.y);
  int missing = pickInOrder(
      feature.start, feature.start + feature.count, feature.count, [&](int place) { return a.found[place] != NO_ROW; },
      [&](int place, int index) { a.rows[feature.start + index] = a.found[place]; });
  if (threadIdx.x == 0) {
    a.features[blockIdx.y].missing = missing;
  }
}
