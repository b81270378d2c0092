// Marks the rows of tables in memory, and hands their changes to a snapshot.
#include "table_bits.cuh"

struct MarkedTable {
  RowBits* bits;
  Word* changedWords;
  int64_t firstRow;
  int64_t place;
};

struct MarkArguments {
  RowList rows;
  int changed;
  MarkedTable tables[ITEMS_PER_LAUNCH];
};

// Many rows share a word, and most find their bit set.
__device__ inline void setBit(Word* word, int64_t index) {
  Word bit = Word{1} << index % 64;
  if (!(*word & bit)) {
    atomicOr(word, bit);
  }
}

KERNEL(markRows, MarkArguments) {
  const MarkedTable& table = a.tables[blockIdx.y];
  const int64_t* rows = a.rows.rows + a.rows.starts[table.place];
  for (int64_t entry = firstItem(), count = a.rows.counts[table.place]; entry < count; entry += itemsPerRound()) {
    int64_t index = rows[entry] - table.firstRow;
    setBit(&table.bits[index / 64].written, index);
    if (a.changed) {
      setBit(&table.bits[index / 64].changed, index);
      setBit(&table.changedWords[index / 64 / 64], index / 64);
    }
  }
}

struct ChangesArguments {
  RowBits* bits;
  Word* changedWords;
  int64_t count;
  // Null if the changes are only forgotten.
  Word* words;
  Word* usedWords;
};

KERNEL(takeChanges, ChangesArguments) {
  for (int64_t item = firstItem(); item < a.count; item += itemsPerRound()) {
    Word changed = a.changedWords[item];
    for (Word left = changed; left != 0; left &= left - 1) {
      int64_t word = item * 64 + __ffsll(left) - 1;
      if (a.words) {
        a.words[word] |= a.bits[word].changed;
      }
      a.bits[word].changed = 0;
    }
    if (a.words && changed != 0) {
      a.usedWords[item] |= changed;
    }
    a.changedWords[item] = 0;
  }
}
