/// @file
/// CUDA's vector types and `dim3`, with the sizes and alignments that they have on a GPU.
#pragma once

#include <sim/specifiers.h>

/// @cond CUDA
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names.
#define STREAMS_SIM_VECTORS(name, T)                                            \
  struct name##1 { T x; };                                                      \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
  constexpr name##1 make_##name##1(T x) { return {x}; }                         \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                 \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }         \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
#define STREAMS_SIM_WIDE_VECTOR(name, T, bytes)                                \
  struct alignas(bytes) name##4_##bytes##a { T x, y, z, w; };                  \
  constexpr name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) { \
    return {x, y, z, w};                                                       \
  }
#define STREAMS_SIM_WIDE_VECTORS(name, T) \
  STREAMS_SIM_VECTORS(name, T)            \
  STREAMS_SIM_WIDE_VECTOR(name, T, 16) STREAMS_SIM_WIDE_VECTOR(name, T, 32)
// NOLINTEND(bugprone-macro-parentheses)

STREAMS_SIM_VECTORS(char, signed char)
STREAMS_SIM_VECTORS(uchar, unsigned char)
STREAMS_SIM_VECTORS(short, short)
STREAMS_SIM_VECTORS(ushort, unsigned short)
STREAMS_SIM_VECTORS(int, int)
STREAMS_SIM_VECTORS(uint, unsigned)
STREAMS_SIM_WIDE_VECTORS(long, long)
STREAMS_SIM_WIDE_VECTORS(ulong, unsigned long)
STREAMS_SIM_WIDE_VECTORS(longlong, long long)
STREAMS_SIM_WIDE_VECTORS(ulonglong, unsigned long long)
STREAMS_SIM_VECTORS(float, float)
STREAMS_SIM_WIDE_VECTORS(double, double)
#undef STREAMS_SIM_WIDE_VECTORS
#undef STREAMS_SIM_WIDE_VECTOR
#undef STREAMS_SIM_VECTORS

struct dim3 {
  unsigned x, y, z;

  // NOLINTBEGIN(google-explicit-constructor): CUDA's conversions are implicit.
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  constexpr dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
  // NOLINTEND(google-explicit-constructor)
};
/// @endcond
