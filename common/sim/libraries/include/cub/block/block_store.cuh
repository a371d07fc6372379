/// @file
/// Stores a block's tile of items. A transposing algorithm does what the direct one does.
#pragma once

#include <sim/warp_part.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1>
class BlockStore {
 public:
  struct TempStorage {};

  BlockStore() = default;
  explicit BlockStore(TempStorage& /*storage*/) {}

  template <class Out>
  __device__ void Store(Out out, T (&items)[Items], int valid = X * Y * Z * Items) {
    for (int i = 0; i < Items; ++i) {
      if (place(i) < valid) out[place(i)] = items[i];
    }
  }

 private:
  static int place(int item) {
    return streams_sim::place_in_tile<X * Y * Z, Items>(item, Algorithm == BLOCK_STORE_STRIPED);
  }
};

CUB_NAMESPACE_END
/// @endcond
