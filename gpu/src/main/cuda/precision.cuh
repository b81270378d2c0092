// Weights of 32 or 16 bits in a record. The conversions give the bits of Halves.java.
#pragma once

#include <cuda_fp16.h>

#include "kernel.cuh"

enum Precision : int { FLOAT32, FLOAT16, BFLOAT16 };

// What RowFormat.java has worked out. Offsets and sizes are in words.
struct RowFormat {
  Precision precision;
  int columns;
  int stateOffset;
  int recordWords;
};

__device__ inline float weightAt(Precision precision, const float* record, int column) {
  if (precision == FLOAT32) {
    return record[column];
  }
  uint16_t half = reinterpret_cast<const uint16_t*>(record)[column];
  return precision == FLOAT16 ? __half2float(__ushort_as_half(half)) : __int_as_float(int(uint32_t{half} << 16));
}

__device__ inline void setHalf(float* record, int column, uint32_t half) {
  reinterpret_cast<uint16_t*>(record)[column] = uint16_t(half);
}

__device__ inline uint32_t nearestHalf(Precision precision, float value) {
  uint32_t bits = __float_as_int(value);
  return precision == FLOAT16 ? __half_as_ushort(__float2half_rn(value)) : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

__device__ inline uint32_t stochasticHalf(Precision precision, float value, uint32_t noise) {
  int bits = __float_as_int(value);
  uint32_t sign = bits >> 16 & 0x8000;
  int size = min(bits & 0x7fffffff, __float_as_int(precision == FLOAT16 ? 65504.0f : 0x1.fep127f));
  if (precision == BFLOAT16) {
    return sign | (size + (noise >> 16)) >> 16;
  }
  size = max(size, __float_as_int(fmaf(__int_as_float(size), 0.5f, 0x1p-15f))) - ((127 - 15) << 23);
  return sign | (size + (noise >> 19)) >> 13;
}

// RoundingNoise.at.
__device__ inline uint32_t noiseAt(uint64_t rowNoise, int column) {
  return uint32_t(rowNoise) + uint32_t(column) * uint32_t(rowNoise >> 32);
}
