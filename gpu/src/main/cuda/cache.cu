// What happens to the lines of L1 caches once a step has locked them, and for snapshots. A line of the grid takes one cache.
#include "cache.cuh"

struct StepArguments {
  const Cache* caches;
  Pad pad;
  Traffic traffic;
};

// For one block to a cache. Only rows that found no line are carried.
KERNEL(redirect, StepArguments) {
  int table = copyOf(a.caches + blockIdx.y).table;
  const WrittenList& carried = a.traffic.carried.from;
  for (int move = carried.starts[table] + threadIdx.x, end = carried.starts[table] + carried.counts[table]; move < end; move += THREADS) {
    int64_t resident = carried.rows[move];
    int* state = a.traffic.carriedStates[move];
    *state |= a.pad.residentStates[resident];
    a.pad.residentStates[resident] = GONE;
    a.pad.place(a.pad.residentEntries[resident], a.traffic.carried.to[move], state);
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    carried.counts[table] = 0;
  }
}

struct DirtyArguments {
  Pad pad;
  int tables[ITEMS_PER_LAUNCH];
};

KERNEL(markDirty, DirtyArguments) {
  int table = a.tables[blockIdx.y];
  int* const* states = a.pad.stateOfEntry + a.pad.distinct.starts[table];
  for (int64_t entry = firstItem(), count = a.pad.distinct.counts[table]; entry < count; entry += itemsPerRound()) {
    *states[entry] |= DIRTY;
  }
}

// This and the next two are for one block to a cache.
KERNEL(listDirty, StepArguments) {
  const Cache& cache = copyOf(a.caches + blockIdx.y);
  const WrittenList& distinct = a.pad.distinct;
  int start = distinct.starts[cache.table];
  int entries = distinct.counts[cache.table];
  int count = pickInOrder(
      start, start + entries, entries, [&](int entry) { return (*a.pad.stateOfEntry[entry] & DIRTY) != 0; },
      [&](int entry, int index) {
        *a.pad.stateOfEntry[entry] &= ~DIRTY;
        a.traffic.evict(cache, start, index, distinct.rows[entry], distinct.addresses[entry]);
      });
  if (threadIdx.x == 0) {
    setRange(a.traffic.evicted.from, cache.table, start, count);
  }
}

struct OwedArguments {
  Cache* caches;
  Moves moves;
  char* room;
};

KERNEL(listOwed, OwedArguments) {
  Cache& header = a.caches[blockIdx.y];
  const Cache& cache = copyOf(&header);
  if (cache.owedQuota == 0) {
    return;
  }
  auto drainTo = [&](int line) {
    header.drained = line;
    header.owes = line < cache.lines();
  };
  int count = pickInOrder(
      cache.drained, cache.lines(), cache.owedQuota, [&](int line) { return cache.isOwed(line); },
      [&](int line, int index) {
        cache.tag(line).state &= ~DIRTY;
        a.moves.set(index, cache.key(line) - 1 + OWED, cache.record(line), a.room + int64_t{index} * cache.recordBytes);
        if (index == cache.owedQuota - 1) {
          drainTo(line + 1);
        }
      });
  if (threadIdx.x == 0) {
    setRange(a.moves.from, cache.table, 0, count);
    if (count < cache.owedQuota) {
      drainTo(cache.lines());
    }
  }
}

struct DropArguments {
  Cache* caches;
  RowList rows;
};

KERNEL(dropRows, DropArguments) {
  const Cache& cache = copyOf(a.caches + blockIdx.y);
  int count = a.rows.counts[cache.table];
  if (threadIdx.x == 0 && count > 0) {
    a.caches[blockIdx.y].holdsAll = false;
  }
  for (int entry = threadIdx.x; entry < count; entry += THREADS) {
    int line = cache.find(a.rows.rows[a.rows.starts[cache.table] + entry]);
    if (line != NO_LINE) {
      // An empty line would end the search for later rows.
      cache.key(line) = cache.grows ? DROPPED : 0;
      cache.tag(line).state &= ~DIRTY;
    }
  }
}
