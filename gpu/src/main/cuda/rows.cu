// Makes and moves whole records. A line of the grid takes one table, and a group one row.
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

KERNEL(initRows, InitArguments) {
  const NewTable& table = a.tables[blockIdx.y];
  const RowFormat& format = table.format;
  Group group(format.columns);
  int start = a.rows.starts[blockIdx.y];
  int end = start + a.rows.counts[blockIdx.y];
  float scale = table.range * 0x1p-23f;
  for (int entry = start + group.firstRow(); entry < end; entry += group.rowsPerRound()) {
    uint64_t rowKey = hashAt(table.key, a.rows.rows[entry]);
    float* record = a.rows.addresses[entry];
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
    for (int word = format.stateOffset + group.lane; word < format.recordWords; word += group.lanes) {
      record[word] = 0.0f;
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
