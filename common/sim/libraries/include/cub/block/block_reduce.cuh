/// @file
/// Reductions across a block. The first thread gets the result.
#pragma once

#include <sim/warp_part.h>
#include <cuda/functional>
#include <cuda/std/functional>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1>
class BlockReduce {
  static constexpr int threads = X * Y * Z;

 public:
  using TempStorage = streams_sim::SharedSlots<T, (threads + 31) / 32>;

  __device__ BlockReduce() : totals_(streams_sim::private_storage<BlockReduce>()) {}
  explicit BlockReduce(TempStorage& storage) : totals_(storage) {}

  template <class Combine>
  __device__ T Reduce(T input, Combine combine, int valid = threads) {
    const int rank = streams_sim::rank_in_block();
    const streams_sim::WarpPart warp(warpSize);
    T total = warp.reduce(input, combine, valid - (rank - warp.lane));
    if (warp.lane == 0) totals_[rank / warpSize] = total;
    __syncthreads();
    if (rank != 0) return total;
    for (int other = 1; other * warpSize < min(valid, threads); ++other)
      total = combine(total, totals_[other]);
    return total;
  }

  template <int Items, class Combine>
  __device__ T Reduce(T (&inputs)[Items], Combine combine) {
    return Reduce(streams_sim::total_of(inputs, combine), combine);
  }

  __device__ T Sum(T input, int valid = threads) {
    return Reduce(input, ::cuda::std::plus<>{}, valid);
  }

  template <int Items>
  __device__ T Sum(T (&inputs)[Items]) {
    return Reduce(inputs, ::cuda::std::plus<>{});
  }

 private:
  TempStorage& totals_;
};

CUB_NAMESPACE_END
/// @endcond
