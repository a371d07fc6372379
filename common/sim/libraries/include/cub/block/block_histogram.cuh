/// @file
/// Counts a block's samples, which are the numbers of their bins. Both algorithms use atomics.
#pragma once

#include <sim/warp_part.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int X, int Items, int Bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT,
          int Y = 1, int Z = 1>
class BlockHistogram {
 public:
  struct TempStorage {};

  BlockHistogram() = default;
  explicit BlockHistogram(TempStorage& /*storage*/) {}

  template <class Counter>
  __device__ void InitHistogram(Counter* histogram) {
    for (int bin = streams_sim::rank_in_block(); bin < Bins; bin += X * Y * Z) histogram[bin] = 0;
  }

  template <class Counter>
  __device__ void Composite(T (&samples)[Items], Counter* histogram) {
    for (const T& sample : samples) atomicAdd(histogram + sample, 1);
  }

  template <class Counter>
  __device__ void Histogram(T (&samples)[Items], Counter* histogram) {
    InitHistogram(histogram);
    __syncthreads();
    Composite(samples, histogram);
  }
};

CUB_NAMESPACE_END
/// @endcond
