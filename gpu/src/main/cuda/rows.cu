// Makes, admits and moves whole records, and copies lists of them. A line of the grid takes one table, and a group one row.
#include "precision.cuh"

struct NewTable {
  uint64_t key;
  float range;
  int firstColumn;
  RowFormat format;
};

struct InitArguments {
  RowList rows;
  NewTable tables[ITEMS_PER_LAUNCH];
};

// The group's lanes write a row's first values, and zeros up to a word of its record.
__device__ inline void fillRecord(const NewTable& table, const Group& group, int64_t row, float* record, int endWord) {
  const RowFormat& format = table.format;
  uint64_t rowKey = hashAt(table.key, row);
  float scale = table.range * 0x1p-23f;
  // An odd count of halves is padded with a zero.
  int cells = format.precision == FLOAT32 ? format.columns : 2 * format.stateOffset;
  for (int column = group.lane; column < cells; column += group.lanes) {
    int signed24Bits = int(int64_t(hashAt(rowKey, table.firstColumn + column)) >> 40);
    float value = column < format.columns ? float(signed24Bits) * scale : 0.0f;
    if (format.precision == FLOAT32) {
      record[column] = value;
    } else {
      setHalf(record, column, nearestHalf(format.precision, value));
    }
  }
  for (int word = format.stateOffset + group.lane; word < endWord; word += group.lanes) {
    record[word] = 0.0f;
  }
}

KERNEL(initRows, InitArguments) {
  const NewTable& table = a.tables[blockIdx.y];
  Group group(table.format.columns);
  int start = a.rows.starts[blockIdx.y];
  int end = start + a.rows.counts[blockIdx.y];
  for (int entry = start + group.firstRow(); entry < end; entry += group.rowsPerRound()) {
    fillRecord(table, group, a.rows.rows[entry], a.rows.addresses[entry], table.format.recordWords);
  }
}

// Usage.ADMITTED.
constexpr int ADMITTED = -1;

struct AdmittingTable {
  NewTable fresh;
  // 0 if the table is not exact.
  int minCount;
  int expireAfter;
};

struct AdmitArguments {
  RowList rows;
  const int* uses;
  const uint32_t* lastTurn;
  int learns;
  AdmittingTable tables[ITEMS_PER_LAUNCH];
};

KERNEL(admitRows, AdmitArguments) {
  const AdmittingTable& table = a.tables[blockIdx.y];
  if (table.minCount == 0) {
    return;
  }
  int usesWord = table.fresh.format.recordWords - 2;
  Group group(table.fresh.format.columns);
  int start = a.rows.starts[blockIdx.y];
  int end = start + a.rows.counts[blockIdx.y];
  // The whole block takes each round, since a row's lanes all read its usage before one of them writes it.
  for (int first = start + blockIdx.x * group.count; first < end; first += group.rowsPerRound()) {
    int entry = first + group.index;
    float* record = entry < end ? a.rows.addresses[entry] : nullptr;
    int uses = 0;
    if (record != nullptr) {
      uint32_t stamp = __float_as_int(record[usesWord + 1]);
      bool expired = table.expireAfter > 0 && int(*a.lastTurn - stamp) >= table.expireAfter;
      uses = expired ? 0 : __float_as_int(record[usesWord]);
    }
    __syncthreads();
    if (record == nullptr) {
      continue;
    }
    if (uses != ADMITTED) {
      uses += !a.learns ? 0 : table.minCount > 1 ? a.uses[entry] : 1;
      if (a.learns && uses >= table.minCount) {
        fillRecord(table.fresh, group, a.rows.rows[entry], record, usesWord);
        uses = ADMITTED;
      } else {
        for (int word = group.lane; word < usesWord; word += group.lanes) {
          record[word] = 0.0f;
        }
      }
    }
    if (group.lane == 0) {
      record[usesWord] = __int_as_float(uses);
      if (a.learns) {
        record[usesWord + 1] = __int_as_float(*a.lastTurn + 1);
      }
    }
  }
}

struct MovedTable {
  int64_t recordWords;
};

struct MoveArguments {
  RowList from;
  float* const* to;
  MovedTable tables[ITEMS_PER_LAUNCH];
};

KERNEL(moveRows, MoveArguments) {
  int recordWords = int(a.tables[blockIdx.y].recordWords);
  Group group(recordWords);
  int start = a.from.starts[blockIdx.y];
  int end = start + a.from.counts[blockIdx.y];
  for (int entry = start + group.firstRow(); entry < end; entry += group.rowsPerRound()) {
    const float* source = a.from.addresses[entry];
    float* target = a.to[entry];
    for (int column = group.lane; column < recordWords; column += group.lanes) {
      target[column] = source[column];
    }
  }
}

struct EntriesArguments {
  RowList from;
  WrittenList to;
  int tables[ITEMS_PER_LAUNCH];
};

KERNEL(copyEntries, EntriesArguments) {
  int table = a.tables[blockIdx.y];
  int start = a.from.starts[table];
  int count = a.from.counts[table];
  if (firstItem() == 0) {
    a.to.starts[table] = start;
    a.to.counts[table] = count;
  }
  for (int64_t entry = start + firstItem(); entry < start + count; entry += itemsPerRound()) {
    a.to.rows[entry] = a.from.rows[entry];
    a.to.addresses[entry] = reinterpret_cast<char*>(a.from.addresses[entry]);
  }
}
