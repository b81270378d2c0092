// From an id to its row.
#pragma once

#include "kernel.cuh"

constexpr int64_t NO_ROW = -1;

// In the order of IdMapping.java. The ids of a ZCH table are rows already.
enum Mapping : int { HASH, IDENTITY, ZCH, EXACT };

// Rows.exactRow, which is part of the saved format.
__device__ inline int64_t exactRow(uint64_t id) {
  constexpr uint64_t MASK = (uint64_t{1} << 62) - 1;
  uint64_t bits = (id + (id >> 62) * 0x9e3779b97f4a7c15u) & MASK;
  bits = ((bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9u) & MASK;
  bits = ((bits ^ (bits >> 31)) * 0x94d049bb133111ebu) & MASK;
  return bits ^ (bits >> 31);
}

__device__ inline int64_t homeRow(Mapping mapping, int64_t tableRows, int64_t id) {
  return mapping == HASH ? int64_t(__umul64hi(hashAt(id, 0), tableRows)) : mapping == EXACT ? exactRow(id) : id;
}
