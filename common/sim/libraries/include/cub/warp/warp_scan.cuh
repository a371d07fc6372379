/// @file
/// Running totals across the lanes of a warp.
#pragma once

#include <sim/warp_part.h>
#include <cuda/std/functional>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

template <class T, int Lanes = 32>
class WarpScan {
 public:
  struct TempStorage {};

  explicit WarpScan(TempStorage& /*storage*/) {}

  template <class Combine>
  __device__ void InclusiveScan(T input, T& output, Combine combine) {
    output = part_.scan(input, combine);
  }

  template <class Combine>
  __device__ void InclusiveScan(T input, T& output, Combine combine, T& total) {
    InclusiveScan(input, output, combine);
    total = Broadcast(output, Lanes - 1);
  }

  template <class Combine>
  __device__ void ExclusiveScan(T input, T& output, T initial, Combine combine) {
    InclusiveScan(input, input, combine);
    output = shifted(input, initial, combine);
  }

  template <class Combine>
  __device__ void ExclusiveScan(T input, T& output, T initial, Combine combine, T& total) {
    InclusiveScan(input, input, combine, total);
    output = shifted(input, initial, combine);
  }

  template <class... Total>
  __device__ void InclusiveSum(T input, T& output, Total&... total) {
    InclusiveScan(input, output, ::cuda::std::plus<>{}, total...);
  }

  template <class... Total>
  __device__ void ExclusiveSum(T input, T& output, Total&... total) {
    ExclusiveScan(input, output, T{}, ::cuda::std::plus<>{}, total...);
  }

  __device__ T Broadcast(T input, unsigned lane) { return part_.read(input, lane); }

 private:
  template <class Combine>
  __device__ T shifted(T inclusive, T initial, Combine combine) {
    const T earlier = part_.read(inclusive, part_.lane - 1);
    return part_.lane == 0 ? initial : T(combine(initial, earlier));
  }

  streams_sim::WarpPart part_{Lanes};
};

CUB_NAMESPACE_END
/// @endcond
