// Packs and unpacks rows, to the byte as the CPU does. A group takes one row.
#include <cuda_fp16.h>
#include <float.h>
#include <limits.h>

#include "kernel.cuh"

constexpr float LARGEST_HALF = 65504.0f;

struct PackingArguments {
  char* floats;
  int64_t floatStride;
  uint8_t* packed;
  int64_t packedStride;
  Faults faults;
  int rows;
  int dim;
  int bits;

  __device__ float* floatRow(int row) const { return reinterpret_cast<float*>(floats + row * floatStride); }
  __device__ uint8_t* packedRow(int row) const { return packed + row * packedStride; }
  __device__ int codeBytes() const { return (dim * bits + 7) / 8; }
  // The width of a scale, a bias, or a value that has no code.
  __device__ int numberBytes() const { return bits == 32 || bits == 8 ? 4 : 2; }
};

__device__ inline float toNearestHalf(float value) { return __half2float(__float2half_rn(value)); }

// Byte by byte, since a packed row may start at any address, and a GPU refuses a misaligned word.
__device__ inline void storeNumber(uint8_t* target, int bytes, float value) {
  uint32_t bits = bytes == 4 ? uint32_t(__float_as_int(value)) : __half_as_ushort(__float2half_rn(value));
  for (int at = 0; at < bytes; at++) {
    target[at] = uint8_t(bits >> 8 * at);
  }
}

__device__ inline float loadNumber(const uint8_t* source, int bytes) {
  uint32_t bits = 0;
  for (int at = 0; at < bytes; at++) {
    bits |= uint32_t{source[at]} << 8 * at;
  }
  return bytes == 4 ? __int_as_float(int(bits)) : __half2float(__ushort_as_half(uint16_t(bits)));
}

// A float's bits as an int that sorts like it, with NaN beyond the infinities; and back.
__device__ inline int ordered(int raw) { return raw < 0 ? raw ^ INT_MAX : raw; }

// The whole block calls this.
__device__ inline void findExtremes(Group group, const float* values, int dim, float& lowest, float& highest) {
  __shared__ int lows[THREADS];
  __shared__ int highs[THREADS];
  int low = INT_MAX;
  int high = INT_MIN;
  for (int column = group.lane; column < dim; column += group.lanes) {
    int value = ordered(__float_as_int(values[column]));
    low = min(low, value);
    high = max(high, value);
  }
  lows[threadIdx.x] = low;
  highs[threadIdx.x] = high;
  __syncthreads();
  for (int other = group.index * group.lanes; other < (group.index + 1) * group.lanes; other++) {
    low = min(low, lows[other]);
    high = max(high, highs[other]);
  }
  __syncthreads();
  lowest = __int_as_float(ordered(low));
  highest = __int_as_float(ordered(high));
}

__device__ inline void packCodes(const PackingArguments& a, Group group, int row, float lowest, float highest) {
  float top = float((1 << a.bits) - 1);
  float bias = a.bits == 8 ? lowest : toNearestHalf(lowest);
  float scale = (highest - bias) / top;
  float inverse = top / (highest - bias + 1e-8f);
  if (a.bits < 8) {
    scale = toNearestHalf(scale) == 0 ? 1.0f : toNearestHalf(scale);
    inverse = 1.0f / scale;
  }
  int perByte = 8 / a.bits;
  for (int at = group.lane; at < a.codeBytes(); at += group.lanes) {
    int codes = 0;
    for (int k = 0; k < perByte && at * perByte + k < a.dim; k++) {
      float code = rintf((a.floatRow(row)[at * perByte + k] - bias) * inverse);
      codes |= int(fminf(fmaxf(code, 0.0f), top)) << k * a.bits;
    }
    a.packedRow(row)[at] = uint8_t(codes);
  }
  if (group.lane < 2) {
    storeNumber(a.packedRow(row) + a.codeBytes() + group.lane * a.numberBytes(), a.numberBytes(),
                group.lane == 0 ? scale : bias);
  }
}

KERNEL(quantize, PackingArguments) {
  Group group(a.dim);
  float limit = a.numberBytes() == 4 ? FLT_MAX : LARGEST_HALF;
  for (int row = group.firstRow(); row - group.index < a.rows; row += group.rowsPerRound()) {
    float lowest, highest;
    findExtremes(group, a.floatRow(row), row < a.rows ? a.dim : 0, lowest, highest);
    if (row >= a.rows) {
      continue;
    }
    if (!(lowest >= -limit && highest <= limit) || (a.bits == 8 && highest - lowest > limit)) {
      a.faults.report(UNFIT_ROW, row, 0);
    } else if (a.bits <= 8) {
      packCodes(a, group, row, lowest, highest);
    } else {
      for (int column = group.lane; column < a.dim; column += group.lanes) {
        storeNumber(a.packedRow(row) + column * a.numberBytes(), a.numberBytes(), a.floatRow(row)[column]);
      }
    }
  }
}

KERNEL(dequantize, PackingArguments) {
  Group group(a.dim);
  int bytes = a.numberBytes();
  for (int row = group.firstRow(); row < a.rows; row += group.rowsPerRound()) {
    const uint8_t* packed = a.packedRow(row);
    if (a.bits > 8) {
      for (int column = group.lane; column < a.dim; column += group.lanes) {
        a.floatRow(row)[column] = loadNumber(packed + column * bytes, bytes);
      }
      continue;
    }
    float scale = loadNumber(packed + a.codeBytes(), bytes);
    float bias = loadNumber(packed + a.codeBytes() + bytes, bytes);
    for (int column = group.lane; column < a.dim; column += group.lanes) {
      int code = packed[column * a.bits / 8] >> column * a.bits % 8 & ((1 << a.bits) - 1);
      a.floatRow(row)[column] = fmaf(float(code), scale, bias);
    }
  }
}
