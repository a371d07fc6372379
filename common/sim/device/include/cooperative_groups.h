/// @file
/// Cooperative groups: the grid, a block, and tiles of a warp.
#pragma once

#include <sim/device_threads.h>

/// @cond CUDA
namespace cooperative_groups {

/// A block, or a tile of at most 32 consecutive threads.
class thread_group {
 public:
  explicit thread_group(unsigned tile_size) : tile_size_(tile_size) {}

  unsigned num_threads() const {
    return tile_size_ != 0 ? tile_size_ : blockDim.x * blockDim.y * blockDim.z;
  }
  unsigned size() const { return num_threads(); }
  unsigned thread_rank() const { return streams_sim::rank_in_block() % num_threads(); }
  void sync() const { tile_size_ != 0 ? __syncwarp(mask()) : __syncthreads(); }

 protected:
  unsigned first_lane() const { return streams_sim::lane() - thread_rank(); }
  unsigned mask() const { return (~0U >> (warpSize - tile_size_)) << first_lane(); }

 private:
  unsigned tile_size_;  ///< 0 for the whole block.
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(0) {}

  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public thread_group {
  static_assert(Size >= 1 && Size <= warpSize && (Size & (Size - 1)) == 0,
                "the simulator supports tiles of 1, 2, 4, 8, 16 or 32 threads");

 public:
  explicit thread_block_tile(const thread_group& parent)
      : thread_group(Size),
        index_(parent.thread_rank() / Size),
        count_((parent.size() + Size - 1) / Size) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
  unsigned meta_group_rank() const { return index_; }
  unsigned meta_group_size() const { return count_; }

  template <class T>
  T shfl(T value, int source) const {
    return __shfl_sync(mask(), value, source, Size);
  }
  template <class T>
  T shfl_up(T value, unsigned delta) const {
    return __shfl_up_sync(mask(), value, delta, Size);
  }
  template <class T>
  T shfl_down(T value, unsigned delta) const {
    return __shfl_down_sync(mask(), value, delta, Size);
  }
  template <class T>
  T shfl_xor(T value, unsigned lane_mask) const {
    return __shfl_xor_sync(mask(), value, static_cast<int>(lane_mask), Size);
  }
  int any(int predicate) const { return __any_sync(mask(), predicate); }
  int all(int predicate) const { return __all_sync(mask(), predicate); }
  unsigned ballot(int predicate) const { return __ballot_sync(mask(), predicate) >> first_lane(); }

 private:
  unsigned index_;
  unsigned count_;
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  using thread_block_tile<Size, void>::thread_block_tile;
};

class grid_group {
 public:
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return blockIdx.x + (gridDim.x * (blockIdx.y + (1ULL * gridDim.y * blockIdx.z)));
  }
  static unsigned long long num_threads() { return num_blocks() * thread_block().size(); }
  static unsigned long long size() { return num_threads(); }
  static unsigned long long thread_rank() {
    return (block_rank() * thread_block().size()) + thread_block().thread_rank();
  }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 block_index() { return blockIdx; }
  static bool is_valid() { return streams_sim::is_cooperative(); }
  static void sync() { streams_sim::wait_for_grid(); }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }

STREAMS_SIM_UNAVAILABLE("the simulator does not support coalesced_threads")
thread_group coalesced_threads();

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

inline thread_group tiled_partition(const thread_group& /*parent*/, unsigned size) {
  if (size == 0 || size > warpSize || (size & (size - 1)) != 0) __trap();
  return thread_group(size);
}

template <class Group>
void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
/// @endcond
