// Gives each of a step's rows a line of its table's L1 cache, or a slot of the pad. The kernels run in the order of this file, and a line of
// the grid takes one cache. Many blocks look the rows up, and one goes through the misses.
//
// The CPU takes the misses one after another, each to the best line that is left. Here all claim their best line at once. A line goes to the
// earliest miss that has claimed it, and the loser goes on to its next choice. In whatever order that happens, it ends as on the CPU.
#include "cache.cuh"

// That of CacheDirectory.
constexpr int REUSE_WEIGHT = 32;

// A slot of a hash table: the number of a line plus one, above the complement of the earliest miss that has claimed it.
using Claim = unsigned long long;

// What lockHits found for an entry.
enum Finding : int { HIT, OWED_HIT, MISS };

struct LockArguments {
  Cache* caches;
  const int64_t* unlocked;
  const int64_t* step;
  Pad pad;
  Pad before;
  Traffic traffic;
  // Two for each entry.
  Claim* claims;
  // Two for each resident of the step before. A slot is 0, or a resident plus one.
  unsigned* residentSlots;
  // At first the finding of each entry, and then the line of each miss.
  int* marks;
  // The entry of each miss.
  int* misses;
};

// The old lines claim new ones by their times, which are 0 until then.
__device__ inline void moveLines(const Cache& cache, const Set* old, int oldLines) {
  for (int line = threadIdx.x; line < cache.lines(); line += THREADS) {
    cache.key(line) = 0;
    cache.tag(line) = {};
  }
  __syncthreads();
  for (int source = threadIdx.x; source < oldLines; source += THREADS) {
    int64_t key = old[source / WAYS].keys[source % WAYS];
    unsigned claim = key == 0 ? 0 : ~unsigned(source);
    for (int line = cache.homeOf(key - 1); claim != 0; line = cache.after(line)) {
      unsigned held = atomicMax(&cache.tag(line).time, claim);
      claim = held < claim ? held : claim;
    }
  }
  __syncthreads();
  for (int line = threadIdx.x; line < cache.lines(); line += THREADS) {
    if (cache.tag(line).time != 0) {
      unsigned source = ~cache.tag(line).time;
      cache.key(line) = old[source / WAYS].keys[source % WAYS];
      cache.tag(line) = old[source / WAYS].tags[source % WAYS];
    }
  }
  __syncthreads();
}

// For one block to a cache. It doubles the sets of one that the step would crowd.
KERNEL(growCaches, LockArguments) {
  Cache& cache = copyOf(a.caches + blockIdx.y);
  int64_t mostRows = int64_t{cache.recordsUsed} + a.pad.distinct.counts[cache.table];
  while (cache.doublingsLeft > 0 && 2 * mostRows > cache.lines()) {
    const Set* old = cache.first;
    int oldSets = cache.sets;
    __syncthreads();
    if (threadIdx.x == 0) {
      cache.doublingsLeft--;
      cache.first = cache.regions[cache.doublingsLeft % 2];
      cache.sets = ((cache.mostSets - 1) >> cache.doublingsLeft) + 1;
      cache.drained = 0;
      a.caches[blockIdx.y] = cache;
    }
    __syncthreads();
    moveLines(cache, old, oldSets * WAYS);
    // The step before may not have ended, and still has to mark its rows.
    int** states = a.before.stateOfEntry + a.before.distinct.starts[cache.table];
    for (int entry = threadIdx.x; entry < a.before.distinct.counts[cache.table]; entry += THREADS) {
      uint64_t offset = uint64_t(states[entry]) - uint64_t(old);
      if (offset < oldSets * sizeof(Set)) {
        int64_t key = old[offset / sizeof(Set)].keys[offset / sizeof(Tag) % WAYS];
        states[entry] = &cache.tag(cache.find(key - 1)).state;
      }
    }
  }
}

KERNEL(lockHits, LockArguments) {
  const Cache& cache = copyOf(a.caches + blockIdx.y);
  int start = a.pad.distinct.starts[cache.table];
  int end = start + a.pad.distinct.counts[cache.table];
  for (int64_t entry = start + firstItem(); entry < end; entry += itemsPerRound()) {
    int line = cache.find(a.pad.distinct.rows[entry]);
    Finding finding = line == NO_LINE ? MISS : cache.isOwed(line) ? OWED_HIT : HIT;
    a.marks[entry] = finding;
    if (line != NO_LINE) {
      Tag& tag = cache.tag(line);
      tag = {unsigned(*a.step), (tag.state | REUSED) & ~(finding == OWED_HIT ? DIRTY : 0)};
      a.pad.place(int(entry), cache.record(line), &tag.state);
    }
  }
}

// The misses of one cache, and their claims. No line changes while they are made.
struct Misses {
  const Cache& cache;
  const int64_t* rows;
  const int* entries;
  int count;
  Claim* claims;
  unsigned step;
  unsigned lockingSteps;

  __device__ int64_t rowOf(int miss) const { return rows[entries[miss]]; }
  __device__ int firstSlotOf(int line) const { return int(__umul64hi(hashAt(line, 0), 2 * count)); }
  __device__ int slotAfter(int slot) const { return slot + 1 == 2 * count ? 0 : slot + 1; }

  __device__ bool isClaimed(int line) const {
    int slot = firstSlotOf(line);
    while (claims[slot] != 0 && int(claims[slot] >> 32) != line + 1) {
      slot = slotAfter(slot);
    }
    return claims[slot] != 0;
  }

  // Returns the miss that is left without the line, or -1.
  __device__ int claim(int line, int miss) const {
    Claim own = Claim(line + 1) << 32 | ~unsigned(miss);
    for (int slot = firstSlotOf(line);; slot = slotAfter(slot)) {
      Claim held = atomicCAS(&claims[slot], Claim{0}, own);
      if (held == 0) {
        return -1;
      }
      if (int(held >> 32) == line + 1) {
        return max(miss, int(~unsigned(atomicMax(&claims[slot], own))));
      }
    }
  }

  // For a cache that grows and has records left. `lost` is the miss's choice before, if it had one.
  __device__ int nextEmpty(int miss, int lost) const {
    int line = lost == NO_LINE ? cache.homeOf(rowOf(miss)) : cache.after(lost);
    while (cache.key(line) != 0) {
      line = cache.after(line);
    }
    return line;
  }

  // How little a line is worth keeping. It is below 0 for one that cannot be taken.
  __device__ int64_t weightOf(int line) const {
    if (cache.key(line) == 0) {
      return cache.grows ? -1 : INT64_MAX;
    }
    Tag tag = cache.tag(line);
    unsigned age = step - tag.time;
    return age < lockingSteps ? -1 : int64_t{age} * (tag.state & REUSED ? 1 : REUSE_WEIGHT);
  }

  // The choices are the lines in which the row would be found: by weight, and then in their order.
  __device__ int nextVictim(int miss, int lost) const {
    int64_t bound = lost == NO_LINE ? INT64_MAX : weightOf(lost);
    bool pastLost = lost == NO_LINE;
    int victim = NO_LINE;
    int64_t worst = -1;
    for (int line = cache.homeOf(rowOf(miss)), seen = 0; cache.grows ? cache.key(line) != 0 || isClaimed(line) : seen < WAYS;
         line = cache.after(line), seen++) {
      int64_t weight = weightOf(line);
      if (weight > worst && (weight < bound || (weight == bound && pastLost))) {
        worst = weight;
        victim = line;
      }
      pastLost |= line == lost;
    }
    return victim;
  }

  __device__ void claimLines(int from, int to, bool evicts) const {
    for (int first = from + threadIdx.x; first < to; first += THREADS) {
      for (int miss = first, line = NO_LINE; miss >= 0;) {
        line = evicts ? nextVictim(miss, line) : nextEmpty(miss, line);
        miss = line == NO_LINE ? -1 : claim(line, miss);
      }
    }
  }

  // Gives each miss its line, or NO_LINE.
  __device__ void choose(int* lines) const {
    for (int miss = threadIdx.x; miss < count; miss += THREADS) {
      claims[2 * miss] = 0;
      claims[2 * miss + 1] = 0;
      lines[miss] = NO_LINE;
    }
    __syncthreads();
    int filling = cache.grows ? min(count, cache.mostRecords - cache.recordsUsed) : 0;
    claimLines(0, filling, false);
    __syncthreads();
    claimLines(filling, count, true);
    __syncthreads();
    for (int slot = threadIdx.x; slot < 2 * count; slot += THREADS) {
      if (claims[slot] != 0) {
        lines[~unsigned(claims[slot])] = int(claims[slot] >> 32) - 1;
      }
    }
    __syncthreads();
  }
};

// Finds a row among one table's residents in the pad of the step before.
struct Residents {
  const int64_t* rows;
  int start;
  int count;
  unsigned* slots;

  __device__ int firstSlotOf(int64_t row) const { return int(__umul64hi(hashAt(row, 3), 2 * count)); }
  __device__ int slotAfter(int slot) const { return slot + 1 == 2 * count ? 0 : slot + 1; }

  __device__ void index() const {
    for (int slot = threadIdx.x; slot < 2 * count; slot += THREADS) {
      slots[slot] = 0;
    }
    __syncthreads();
    for (int resident = start + threadIdx.x; resident < start + count; resident += THREADS) {
      for (int slot = firstSlotOf(rows[resident]); atomicCAS(&slots[slot], 0u, unsigned(resident + 1)) != 0;) {
        slot = slotAfter(slot);
      }
    }
    __syncthreads();
  }

  // Its number as a resident, or -1.
  __device__ int find(int64_t row) const {
    for (int slot = firstSlotOf(row); count > 0 && slots[slot] != 0; slot = slotAfter(slot)) {
      if (rows[slots[slot] - 1] == row) {
        return slots[slot] - 1;
      }
    }
    return -1;
  }
};

// How many misses did each of these things. Those of one round fit one word, so that one scan numbers them all.
struct Tally {
  int stayed;
  int evicted;
  int tookRecord;
  int carried;
  int foundNoEmpty;

  __device__ int64_t packed() const {
    return stayed | evicted << 12 | int64_t{tookRecord} << 24 | int64_t{carried} << 36 | int64_t{foundNoEmpty} << 48;
  }

  __device__ Tally plus(int64_t packed) const {
    auto field = [=](int index) { return int(packed >> 12 * index) & 0xfff; };
    return {stayed + field(0), evicted + field(1), tookRecord + field(2), carried + field(3), foundNoEmpty + field(4)};
  }
};

// `earlier` counts the misses before this one.
__device__ inline void placeMiss(const LockArguments& a, const Cache& cache, int start, int miss, int line, int resident, const Tally& earlier) {
  int entry = a.misses[start + miss];
  int64_t row = a.pad.distinct.rows[entry];
  char* slot = a.pad.slots + a.traffic.offsetOf(cache, start, miss);
  char* record = slot;
  int* state;
  if (line == NO_LINE) {
    int own = start + earlier.stayed;
    a.pad.residents.rows[own] = row;
    a.pad.residents.addresses[own] = slot;
    a.pad.residentEntries[own] = entry;
    state = &a.pad.residentStates[own];
    *state = 0;
  } else {
    Tag& tag = cache.tag(line);
    if (tag.state & DIRTY) {
      a.traffic.evict(cache, start, earlier.evicted, cache.key(line) - 1 + (cache.isOwed(line) ? OWED : 0), cache.record(line));
    }
    unsigned number = numberOf(tag.state);
    tag = {unsigned(*a.step), int((number != 0 ? number : cache.recordsUsed + earlier.tookRecord + 1u) << FLAG_BITS)};
    cache.key(line) = row + 1;
    record = cache.record(line);
    state = &tag.state;
  }
  a.pad.place(entry, record, state);
  if (resident < 0) {
    a.traffic.wanted.set(start + miss - earlier.carried, row, slot, record);
  } else {
    a.traffic.carriedStates[start + earlier.carried] = state;
    a.traffic.carried.set(start + earlier.carried, resident, a.before.residents.addresses[resident], record);
  }
}

// For one block to a cache.
KERNEL(placeMisses, LockArguments) {
  Cache& header = a.caches[blockIdx.y];
  const Cache& cache = copyOf(&header);
  const WrittenList& distinct = a.pad.distinct;
  int start = distinct.starts[cache.table];
  int entries = distinct.counts[cache.table];
  Tally done = {};
  done.evicted = pickInOrder(
      start, start + (cache.owes ? entries : 0), entries, [&](int entry) { return a.marks[entry] == OWED_HIT; },
      [&](int entry, int index) { a.traffic.evict(cache, start, index, distinct.rows[entry] + OWED, distinct.addresses[entry]); });
  int count = pickInOrder(
      start, start + entries, entries, [&](int entry) { return a.marks[entry] == MISS; },
      [&](int entry, int miss) { a.misses[start + miss] = entry; });

  if (count > 0) {
    Misses misses = {cache, distinct.rows, a.misses + start, count, a.claims + 2 * start, unsigned(*a.step), unsigned(*a.step + 1 - *a.unlocked)};
    misses.choose(a.marks + start);
    int firstResident = a.before.residents.starts[cache.table];
    Residents residents = {a.before.residents.rows, firstResident, a.before.residents.counts[cache.table], a.residentSlots + 2 * firstResident};
    residents.index();
    for (int first = 0; first < count; first += THREADS) {
      int miss = first + threadIdx.x;
      int line = NO_LINE;
      int resident = -1;
      Tally own = {};
      if (miss < count) {
        line = a.marks[start + miss];
        resident = residents.find(misses.rowOf(miss));
        bool stays = line == NO_LINE;
        int state = stays ? 0 : cache.tag(line).state;
        own = {stays, state & DIRTY, !stays && numberOf(state) == 0, resident >= 0, stays || cache.key(line) != 0};
      }
      int64_t total;
      int64_t before = sumBefore(own.packed(), total);
      if (miss < count) {
        placeMiss(a, cache, start, miss, line, resident, done.plus(before));
      }
      done = done.plus(total);
    }
  }

  if (threadIdx.x == 0) {
    int wanted = count - done.carried;
    setRange(a.traffic.wanted.from, cache.table, start, cache.holdsAll ? 0 : wanted);
    setRange(a.traffic.evicted.from, cache.table, start, done.evicted);
    setRange(a.traffic.carried.from, cache.table, start, done.carried);
    setRange(a.pad.residents, cache.table, start, done.stayed);
    header.recordsUsed = cache.recordsUsed + done.tookRecord;
    header.holdsAll = cache.holdsAll && done.foundNoEmpty == 0;
    header.hits = entries - count;
    header.carried = done.carried;
    header.knownNew = cache.holdsAll ? wanted : 0;
  }
}
