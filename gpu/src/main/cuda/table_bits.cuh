// The bits of TableMemory.java.
#pragma once

#include "kernel.cuh"

// The atomics know no uint64_t.
using Word = unsigned long long;

// Those of 64 rows.
struct RowBits {
  Word written;
  Word changed;
};
