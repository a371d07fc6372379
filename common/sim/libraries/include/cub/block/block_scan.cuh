/// @file
/// Running totals across a block, of one item or several for each thread.
#pragma once

#include <sim/warp_part.h>
#include <cuda/functional>
#include <cuda/std/functional>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/// A last argument is either a `T`, which gets the block's total, or a function that the first warp
/// calls with that total, and that returns what comes before the block.
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
class BlockScan {
  static constexpr int warps = ((X * Y * Z) + 31) / 32;

 public:
  using TempStorage = streams_sim::SharedSlots<T, warps + 1>;

  __device__ BlockScan() : totals_(streams_sim::private_storage<BlockScan>()) {}
  explicit BlockScan(TempStorage& storage) : totals_(storage) {}

  template <int Items, class Combine, class... Last>
  __device__ void InclusiveScan(T (&inputs)[Items], T (&outputs)[Items], Combine combine,
                                Last&... last) {
    Prefix prefix = before_thread({}, streams_sim::total_of(inputs, combine), combine, last...);
    for (int i = 0; i < Items; ++i) outputs[i] = prefix.add(inputs[i], combine);
  }

  template <int Items, class Combine, class... Last>
  __device__ void ExclusiveScan(T (&inputs)[Items], T (&outputs)[Items], T initial, Combine combine,
                                Last&... last) {
    Prefix prefix =
        before_thread({true, initial}, streams_sim::total_of(inputs, combine), combine, last...);
    for (int i = 0; i < Items; ++i) {
      const T before = prefix.value;
      prefix.add(inputs[i], combine);
      outputs[i] = before;
    }
  }

  template <class Combine, class... Last>
  __device__ void InclusiveScan(T input, T& output, Combine combine, Last&... last) {
    output = before_thread({}, input, combine, last...).add(input, combine);
  }

  template <class Combine, class... Last>
  __device__ void ExclusiveScan(T input, T& output, T initial, Combine combine, Last&... last) {
    output = before_thread({true, initial}, input, combine, last...).value;
  }

  template <class In, class Out, class... Last>
  __device__ void InclusiveSum(In&& input, Out& output, Last&... last) {
    InclusiveScan(input, output, ::cuda::std::plus<>{}, last...);
  }

  template <class In, class Out, class... Last>
  __device__ void ExclusiveSum(In&& input, Out& output, Last&... last) {
    ExclusiveScan(input, output, T{}, ::cuda::std::plus<>{}, last...);
  }

 private:
  /// The total of some items, of which there may be none.
  struct Prefix {
    bool exists = false;
    T value{};

    template <class Combine>
    __device__ T add(const T& item, Combine& combine) {
      value = exists ? T(combine(value, item)) : item;
      exists = true;
      return value;
    }
  };

  template <class Combine, class... Last>
  __device__ Prefix before_thread(Prefix prefix, T own, Combine combine, Last&... last) {
    const streams_sim::WarpPart warp(warpSize);
    const int own_warp = streams_sim::rank_in_block() / warpSize;
    const T in_warp = warp.scan(own, combine);
    const T before_lane = warp.read(in_warp, warp.lane - 1);
    if (warp.lane == warp.lanes - 1) totals_[own_warp] = in_warp;
    __syncthreads();
    (give_total(prefix, combine, last), ...);
    for (int other = 0; other < own_warp; ++other) prefix.add(totals_[other], combine);
    if (warp.lane > 0) prefix.add(before_lane, combine);
    return prefix;
  }

  template <class Combine, class Last>
  __device__ void give_total(Prefix& prefix, Combine combine, Last& last) {
    Prefix total;
    for (int other = 0; other < warps; ++other) total.add(totals_[other], combine);
    if constexpr (std::is_same_v<Last, T>) {
      last = total.value;
    } else {
      const unsigned rank = streams_sim::rank_in_block();
      const T before_block = rank < warpSize ? T(last(total.value)) : T{};
      if (rank == 0) totals_[warps] = before_block;
      __syncthreads();
      prefix = {true, totals_[warps]};
    }
  }

  TempStorage& totals_;
};

CUB_NAMESPACE_END
/// @endcond
