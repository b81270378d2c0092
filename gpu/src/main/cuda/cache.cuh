// An L1 cache and the lists around it, as CacheDirectory, RowCache, ScratchPad and Traffic lay them out. A line is known by its number.
#pragma once

#include "scan.cuh"

constexpr int WAYS = 8;
constexpr int NO_LINE = -1;
constexpr int64_t DROPPED = -1;
constexpr int64_t OWED = int64_t{1} << 62;

// The flags of a line, below the number of its record. A resident of a pad has DIRTY or GONE.
constexpr int DIRTY = 1;
constexpr int GONE = 2;
constexpr int REUSED = 4;
constexpr int FLAG_BITS = 3;

// The number of a line's record. The largest reaches the sign bit.
__device__ inline int numberOf(int state) { return int(unsigned(state) >> FLAG_BITS); }

struct Tag {
  unsigned time;
  int state;
};

struct Set {
  // A row plus one, or 0 in an empty line.
  int64_t keys[WAYS];
  Tag tags[WAYS];
};

struct Cache {
  Set* first;
  Set* regions[2];
  char* records;
  int sets;
  int mostSets;
  int mostRecords;
  int recordBytes;
  int recordsUsed;
  int doublingsLeft;
  int grows;
  int unusedByDirectory;

  int table;
  int holdsAll;
  int owes;
  unsigned snapshotStep;
  int drained;
  int owedQuota;
  int hits;
  int carried;
  int knownNew;
  int unused[7];

  __device__ int lines() const { return sets * WAYS; }
  __device__ int64_t& key(int line) const { return first[line / WAYS].keys[line % WAYS]; }
  __device__ Tag& tag(int line) const { return first[line / WAYS].tags[line % WAYS]; }
  __device__ char* record(int line) const { return records + int64_t{numberOf(tag(line).state) - 1} * recordBytes; }
  __device__ int homeOf(int64_t row) const { return int(__umul64hi(hashAt(row, 1), sets)) * WAYS; }
  __device__ int after(int line) const { return line + 1 == lines() ? 0 : line + 1; }

  // In a cache that grows, a row whose set is full lies in a later one.
  __device__ int find(int64_t row) const {
    for (int set = homeOf(row);; set = after(set + WAYS - 1)) {
      int found = NO_LINE;
#pragma unroll
      for (int way = 0; way < WAYS; way++) {
        found = first[set / WAYS].keys[way] == row + 1 ? set + way : found;
      }
      if (found != NO_LINE || !grows || key(set + WAYS - 1) == 0) {
        return found;
      }
    }
  }

  // The time comes first: a step may be setting the flags of its own lines meanwhile.
  __device__ bool isOwed(int line) const { return owes && int(snapshotStep - tag(line).time) >= 0 && (tag(line).state & DIRTY); }
};

static_assert(sizeof(Cache) == 128);

// A header lies in host memory, so a block reads it once. All of its threads have to call this, and only once.
__device__ inline Cache& copyOf(const Cache* header) {
  __shared__ Cache copy;
  if (threadIdx.x == 0) {
    copy = *header;
  }
  __syncthreads();
  return copy;
}

struct Moves {
  WrittenList from;
  char** to;

  __device__ void set(int entry, int64_t row, char* source, char* target) const {
    from.rows[entry] = row;
    from.addresses[entry] = source;
    to[entry] = target;
  }
};

__device__ inline void setRange(const WrittenList& list, int table, int start, int count) {
  list.starts[table] = start;
  list.counts[table] = count;
}

struct Pad {
  WrittenList distinct;
  char* slots;
  WrittenList residents;
  int* residentEntries;
  int* residentStates;
  int** stateOfEntry;

  __device__ void place(int entry, char* record, int* state) const {
    distinct.addresses[entry] = record;
    stateOfEntry[entry] = state;
  }
};

struct Traffic {
  Moves wanted;
  Moves evicted;
  char* evictedRecords;
  int64_t largestRecord;
  Moves carried;
  int** carriedStates;

  // Of a table's record in a pad's slots, or among the evicted ones.
  __device__ int64_t offsetOf(const Cache& cache, int start, int index) const {
    return start * largestRecord + int64_t{index} * cache.recordBytes;
  }

  __device__ void evict(const Cache& cache, int start, int index, int64_t row, char* record) const {
    evicted.set(start + index, row, record, evictedRecords + offsetOf(cache, start, index));
  }
};
