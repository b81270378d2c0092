// From a batch's ids to its distinct rows and their uses, in the order of the CPU's lists. The kernels run in the order of this file.
//
// An id's place is where it would stand if the batch were laid out table by table. A hash table finds the first place of each row,
// a scan numbers those places, and a stable sort by that number puts each row's uses together, in batch order.
#include "mapping.cuh"
#include "scan.cuh"
#include "table_bits.cuh"

constexpr int LINES_PER_LAUNCH = 48;

// What a line of the grid takes: one feature. Lines are in the order of their tables, and a table with no feature has one too.
struct Line {
  int64_t tableRows;
  int64_t firstRow;
  char* records;
  // Null unless the table is in memory.
  const RowBits* bits;
  int recordBytes;
  int table;
  int tableInModel;
  // The lines of its table.
  int firstLine;
  int endLine;
  // Below 0 if there is none.
  int feature;
  int modelColumn;
  int shardColumn;
  Mapping mapping;
  int flags;

  __device__ bool isMean() const { return flags & 1; }
  __device__ bool isReplicated() const { return flags & 2; }
  __device__ bool countsUses() const { return flags & 4; }
};

// All of these are indexed by place.
struct Workspace {
  int64_t* rows;
  // Two for each place. A slot is 0, or the complement of the first place of its row so far.
  unsigned* slots;
  // At first the place's slot, and then the first place of its row. Below 0 if it has no row.
  int* firsts;
  // How many first places stand before it. There is one more, for the end.
  int* ranks;
  int* keys;
  const int* sortedKeys;
  const int* sortedPlaces;
};

struct ResolveArguments {
  const int64_t* ids;
  int* offsets;
  const float* weights;
  const int* weighted;
  WrittenList distinct;
  WrittenList unwritten;
  WrittenList unmarked;
  int* entryOfId;
  int* useEnds;
  const float** useGradients;
  float* useFactors;
  int* uses;
  char* zeros;
  Matrix local;
  Matrix remote;
  Workspace work;
  // The first place of each line, and the end of the last.
  int* linePlaces;
  Faults faults;
  int bags;
  int examples;
  int ownFrom;
  int ownTo;
  int zeroEntry;
  int firstLine;
  int lineCount;
  Line lines[LINES_PER_LAUNCH];
};

static_assert(sizeof(ResolveArguments) <= 4096);

// For a single block. After a fault the bags may be anything, so they are emptied, and no later kernel of the step touches a row.
KERNEL(placeLines, ResolveArguments) {
  for (int bag = threadIdx.x; *a.faults.claim && bag <= a.bags; bag += THREADS) {
    a.offsets[bag] = 0;
  }
  __syncthreads();
  bool exists = int(threadIdx.x) < a.lineCount;
  int feature = exists ? a.lines[threadIdx.x].feature : -1;
  int ids = feature < 0 ? 0 : a.offsets[(feature + 1) * a.examples] - a.offsets[feature * a.examples];
  int64_t total;
  int before = int(sumBefore(ids, total));
  // The first of all stays 0.
  if (exists) {
    a.linePlaces[a.firstLine + threadIdx.x + 1] = a.linePlaces[a.firstLine] + before + ids;
  }
  if (threadIdx.x == 0) {
    a.distinct.addresses[a.zeroEntry] = a.zeros;
  }
}

// The places of this block's line and of its table.
struct Places {
  int from;
  int to;
  int tableStart;
  int tableEnd;
  // An id's index in the batch, less its place.
  int shift;
  // Whether this is the one thread that writes what the table has once.
  bool leads;

  __device__ Places(const ResolveArguments& a, const Line& line) {
    int index = a.firstLine + blockIdx.y;
    from = a.linePlaces[index];
    to = a.linePlaces[index + 1];
    tableStart = a.linePlaces[line.firstLine];
    tableEnd = a.linePlaces[line.endLine];
    shift = line.feature < 0 ? 0 : a.offsets[line.feature * a.examples] - from;
    leads = index == line.firstLine && firstItem() == 0;
  }

  __device__ int first() const { return from + int(firstItem()); }
  __device__ int stride() const { return int(itemsPerRound()); }
};

__device__ inline int64_t rowOf(const ResolveArguments& a, const Line& line, int64_t id) {
  if (line.mapping == IDENTITY && (id < 0 || id >= line.tableRows)) {
    a.faults.report(ID_OUTSIDE_TABLE, id, line.tableInModel);
    return NO_ROW;
  }
  return homeRow(line.mapping, line.tableRows, id);
}

// It also clears what the later kernels add to.
KERNEL(mapIds, ResolveArguments) {
  const Line& line = a.lines[blockIdx.y];
  Places places(a, line);
  if (places.leads) {
    a.distinct.starts[line.table] = places.tableStart;
    a.unwritten.starts[line.table] = places.tableStart;
    a.unwritten.counts[line.table] = 0;
    a.unmarked.counts[line.table] = 0;
  }
  for (int place = places.first(); place < places.to; place += places.stride()) {
    a.work.rows[place] = rowOf(a, line, a.ids[place + places.shift]);
    a.work.slots[2 * place] = 0;
    a.work.slots[2 * place + 1] = 0;
    if (line.countsUses()) {
      a.uses[place] = 0;
    }
  }
}

// Which slot a row gets depends on timing. The least place that ends up in it does not.
__device__ inline int insert(const Workspace& work, const Places& places, int place, int64_t row) {
  int from = 2 * places.tableStart;
  int to = 2 * places.tableEnd;
  unsigned own = ~unsigned(place);
  for (int slot = from + int(__umul64hi(hashAt(row, 0), to - from));; slot = slot + 1 == to ? from : slot + 1) {
    unsigned held = work.slots[slot];
    held = held != 0 ? held : atomicCAS(&work.slots[slot], 0u, own);
    if (held == 0) {
      return slot;
    }
    if (work.rows[~held] == row) {
      if (own > held) {
        atomicMax(&work.slots[slot], own);
      }
      return slot;
    }
  }
}

KERNEL(findFirsts, ResolveArguments) {
  Places places(a, a.lines[blockIdx.y]);
  for (int place = places.first(); place < places.to; place += places.stride()) {
    int64_t row = a.work.rows[place];
    a.work.firsts[place] = row == NO_ROW ? -1 : insert(a.work, places, place, row);
  }
}

struct RankArguments {
  Chunks chunks;
  Workspace work;
  int* chunkCounts;
};

KERNEL(countFirsts, RankArguments) {
  for (int chunk = blockIdx.x; chunk < a.chunks.count; chunk += gridDim.x) {
    int own = 0;
    for (int place = a.chunks.start(chunk) + threadIdx.x, end = a.chunks.start(chunk + 1); place < end; place += THREADS) {
      int slot = a.work.firsts[place];
      int first = slot < 0 ? -1 : int(~a.work.slots[slot]);
      a.work.firsts[place] = first;
      own += first == place;
    }
    int count = int(sumOverBlock(own));
    if (threadIdx.x == 0) {
      a.chunkCounts[chunk] = count;
    }
  }
}

KERNEL(rankFirsts, RankArguments) {
  for (int chunk = blockIdx.x; chunk < a.chunks.count; chunk += gridDim.x) {
    int64_t done = sumOverBlock(int(threadIdx.x) < chunk ? a.chunkCounts[threadIdx.x] : 0);
    int end = a.chunks.start(chunk + 1);
    for (int first = a.chunks.start(chunk); first < end; first += THREADS) {
      int place = first + threadIdx.x;
      int64_t total;
      int64_t before = sumBefore(place < end && a.work.firsts[place] == place, total);
      if (place < end) {
        a.work.ranks[place] = int(done + before);
      }
      done += total;
    }
    if (chunk == a.chunks.count - 1 && threadIdx.x == 0) {
      a.work.ranks[end] = int(done);
    }
  }
}

// The order of these two lists depends on timing, and nothing that reads them depends on their order.
__device__ inline void locate(const ResolveArguments& a, const Line& line, int tableStart, int entry, int64_t row) {
  int64_t index = row - line.firstRow;
  char* record = line.records + index * line.recordBytes;
  a.distinct.addresses[entry] = record;
  const RowBits& bits = line.bits[index / 64];
  if (!(bits.written >> index % 64 & 1)) {
    int next = tableStart + atomicAdd(&a.unwritten.counts[line.table], 1);
    a.unwritten.rows[next] = row;
    a.unwritten.addresses[next] = record;
  }
  if (!(bits.changed >> index % 64 & 1)) {
    a.unmarked.rows[tableStart + atomicAdd(&a.unmarked.counts[line.table], 1)] = row;
  }
}

// A replica sums the gradients of its own examples alone.
__device__ inline bool takesGradient(const ResolveArguments& a, const Line& line, int id) {
  const int* offsets = a.offsets + line.feature * a.examples;
  return !line.isReplicated() || (id >= offsets[a.ownFrom] && id < offsets[a.ownTo]);
}

// A use's key is its entry. An id that is no use gets its table's end, and adding the table's number keeps that from the next table's first.
KERNEL(listRows, ResolveArguments) {
  const Line& line = a.lines[blockIdx.y];
  Places places(a, line);
  int firstRank = a.work.ranks[places.tableStart];
  if (places.leads) {
    a.distinct.counts[line.table] = a.work.ranks[places.tableEnd] - firstRank;
  }
  for (int place = places.first(); place < places.to; place += places.stride()) {
    int id = place + places.shift;
    int first = a.work.firsts[place];
    int entry = first < 0 ? a.zeroEntry : places.tableStart + a.work.ranks[first] - firstRank;
    a.entryOfId[id] = entry;
    a.work.keys[place] = line.table + (first >= 0 && takesGradient(a, line, id) ? entry : places.tableEnd);
    if (first >= 0 && line.countsUses()) {
      atomicAdd(&a.uses[entry], 1);
    }
    if (first == place) {
      a.distinct.rows[entry] = a.work.rows[place];
      if (line.bits) {
        locate(a, line, places.tableStart, entry, a.work.rows[place]);
      }
    }
  }
}

// After the sort. There are no more entries than places, so the thread of a place also takes the entry with that number.
KERNEL(listUses, ResolveArguments) {
  const Line& line = a.lines[blockIdx.y];
  Places places(a, line);
  int entriesEnd = places.tableStart + a.distinct.counts[line.table];
  bool weighted = *a.weighted;
  for (int place = places.first(); place < places.to; place += places.stride()) {
    if (place < entriesEnd) {
      a.useEnds[place] = firstAbove(a.work.sortedKeys, places.tableStart, places.tableEnd, line.table + place);
    }
    int id = place + places.shift;
    if (a.work.firsts[place] >= 0 && takesGradient(a, line, id)) {
      const int* offsets = a.offsets + line.feature * a.examples;
      int example = firstAbove(offsets, 0, a.examples, id) - 1;
      float scale = line.isMean() ? 1.0f / float(offsets[example + 1] - offsets[example]) : 1.0f;
      int use = a.work.sortedPlaces[place];
      a.useGradients[use] = example >= a.ownFrom && example < a.ownTo ? a.local.row(example - a.ownFrom) + line.modelColumn
                                                                      : a.remote.row(example) + line.shardColumn;
      a.useFactors[use] = weighted ? scale * a.weights[id] : scale;
    }
  }
}
