/// @file
/// Loads a block's tile of items. A transposing algorithm does what the direct one does.
#pragma once

#include <sim/warp_part.h>

/// @cond CUDA
CUB_NAMESPACE_BEGIN

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

template <class T, int X, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1>
class BlockLoad {
 public:
  struct TempStorage {};

  BlockLoad() = default;
  explicit BlockLoad(TempStorage& /*storage*/) {}

  template <class In>
  __device__ void Load(In in, T (&items)[Items], int valid = X * Y * Z * Items) {
    for (int i = 0; i < Items; ++i) {
      if (place(i) < valid) items[i] = in[place(i)];
    }
  }

  template <class In, class Default>
  __device__ void Load(In in, T (&items)[Items], int valid, Default otherwise) {
    for (T& item : items) item = otherwise;
    Load(in, items, valid);
  }

 private:
  static int place(int item) {
    return streams_sim::place_in_tile<X * Y * Z, Items>(item, Algorithm == BLOCK_LOAD_STRIPED);
  }
};

CUB_NAMESPACE_END
/// @endcond
