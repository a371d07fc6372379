/// @file
/// The functions of 16-bit numbers that the toolkit writes in PTX. Here they compute in a wider
/// type, and round once.
#pragma once

#include <vector_types.h>

/// @cond CUDA
// The toolkit's headers include their own of these, from beside them.
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__

#ifdef __CUDACC__
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names.
#define STREAMS_SIM_SHORT_MATH(T, Pair, word, name, result) \
  inline T h##name(T value) {                               \
    const float x = __##word##2float(value);                \
    return __float2##word(result);                          \
  }                                                         \
  inline Pair h2##name(Pair pair) { return {h##name(pair.x), h##name(pair.y)}; }

#define STREAMS_SIM_SHORT_ROUNDING(T, word, Integer, name)                                 \
  inline Integer __##word##2##name##_rn(T x) { return __##word##2##name##_rz(hrint(x)); }  \
  inline Integer __##word##2##name##_rd(T x) { return __##word##2##name##_rz(hfloor(x)); } \
  inline Integer __##word##2##name##_ru(T x) { return __##word##2##name##_rz(hceil(x)); }

#define STREAMS_SIM_SHORT_ATOMIC(T, add)                                                  \
  [[gnu::always_inline]] inline T atomicAdd(T* address, T value) {                        \
    unsigned long long word = streams_sim::begin_atomic(address, sizeof(T));              \
    T old;                                                                                \
    ::memcpy(static_cast<void*>(&old), &word, sizeof old);                                \
    const T sum = add(old, value);                                                        \
    ::memcpy(&word, &sum, sizeof sum);                                                    \
    streams_sim::end_atomic(address, sizeof(T), word, streams_sim::Atomic::Count, false); \
    return old;                                                                           \
  }

#define STREAMS_SIM_SHORT_FLOAT(T, Pair, word)                                           \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, sqrt, sqrtf(x))                                  \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, rsqrt, rsqrtf(x))                                \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, rcp, 1 / x)                                      \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, log, logf(x))                                    \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, log2, log2f(x))                                  \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, log10, log10f(x))                                \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, exp, expf(x))                                    \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, exp2, exp2f(x))                                  \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, exp10, exp10f(x))                                \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, sin, sinf(x))                                    \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, cos, cosf(x))                                    \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, tanh, tanhf(x))                                  \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, trunc, truncf(x))                                \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, ceil, ceilf(x))                                  \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, floor, floorf(x))                                \
  STREAMS_SIM_SHORT_MATH(T, Pair, word, rint, rintf(x))                                  \
  STREAMS_SIM_SHORT_ROUNDING(T, word, int, int)                                          \
  STREAMS_SIM_SHORT_ROUNDING(T, word, unsigned, uint)                                    \
  STREAMS_SIM_SHORT_ROUNDING(T, word, short, short)                                      \
  STREAMS_SIM_SHORT_ROUNDING(T, word, unsigned short, ushort)                            \
  STREAMS_SIM_SHORT_ROUNDING(T, word, long long, ll)                                     \
  STREAMS_SIM_SHORT_ROUNDING(T, word, unsigned long long, ull)                           \
  inline T __hfma(T a, T b, T c) {                                                       \
    return __double2##word(fma(double{__##word##2float(a)}, double{__##word##2float(b)}, \
                               double{__##word##2float(c)}));                            \
  }                                                                                      \
  inline Pair __hfma2(Pair a, Pair b, Pair c) {                                          \
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};                               \
  }                                                                                      \
  STREAMS_SIM_SHORT_ATOMIC(T, __hadd)                                                    \
  STREAMS_SIM_SHORT_ATOMIC(Pair, __hadd2)
// NOLINTEND(bugprone-macro-parentheses)
#else
#define STREAMS_SIM_SHORT_FLOAT(T, Pair, word)
#endif
/// @endcond
