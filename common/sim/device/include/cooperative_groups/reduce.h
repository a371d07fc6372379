/// @file
/// Reductions over a tile of cooperative groups.
#pragma once

#include <cooperative_groups.h>

/// @cond CUDA
namespace cooperative_groups {

#define STREAMS_SIM_OPERATOR(name, result)            \
  template <class T>                                  \
  struct name {                                       \
    T operator()(T a, T b) const { return (result); } \
  };
STREAMS_SIM_OPERATOR(plus, a + b)
STREAMS_SIM_OPERATOR(less, b < a ? b : a)
STREAMS_SIM_OPERATOR(greater, a < b ? b : a)
STREAMS_SIM_OPERATOR(bit_and, a& b)
STREAMS_SIM_OPERATOR(bit_or, a | b)
STREAMS_SIM_OPERATOR(bit_xor, a ^ b)
#undef STREAMS_SIM_OPERATOR

template <class Tile, class T, class Operator>
T reduce(const Tile& tile, T value, Operator combine) {
  for (unsigned distance = Tile::size() / 2; distance > 0; distance /= 2) {
    value = combine(value, tile.shfl_xor(value, distance));
  }
  return value;
}

}  // namespace cooperative_groups
/// @endcond
