// The few half-precision conversions that the kernels use.
#pragma once

#include <immintrin.h>

struct __half {
  unsigned short bits;
};

inline __half __float2half_rn(float value) { return {_cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT)}; }
inline float __half2float(__half value) { return _cvtsh_ss(value.bits); }
inline unsigned short __half_as_ushort(__half value) { return value.bits; }
inline __half __ushort_as_half(unsigned short bits) { return {bits}; }
