/// @file
/// Reductions across the lanes of a warp. The first lane gets the result.
#pragma once

#include <sim/warp_part.h>
#include <cuda/std/functional>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

template <class T, int Lanes = 32>
class WarpReduce {
 public:
  struct TempStorage {};

  explicit WarpReduce(TempStorage& /*storage*/) {}

  template <class Combine>
  __device__ T Reduce(T input, Combine combine, int valid = Lanes) {
    return streams_sim::WarpPart(Lanes).reduce(input, combine, valid);
  }

  __device__ T Sum(T input, int valid = Lanes) {
    return Reduce(input, ::cuda::std::plus<>{}, valid);
  }
};

CUB_NAMESPACE_END
/// @endcond
