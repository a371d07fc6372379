/// @file
/// Bytes to be moved, and a kernel that moves them as fast as it can.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "lab/arrays.hpp"

namespace lab {

/// One of a job's copies, between pinned and device memory.
struct Transfer {
  void* to;           ///< The destination, which gets overwritten.
  const void* from;   ///< The source.
  std::size_t bytes;  ///< The length.
};

namespace detail {

/// Copies 16 bytes a thread.
[[maybe_unused]] static __global__ void move_words(int4* to, const int4* from, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) to[i] = from[i];
}

/// Has a kernel move as many bytes as `transfer` does, less the few that lie before and after
/// whole aligned words. They may land a few bytes off: only the time matters.
inline void move_by_kernel(const Transfer& transfer, cudaStream_t stream) {
  constexpr unsigned block_size = 256;
  const auto lead = [](const void* address) {
    return (sizeof(int4) - (reinterpret_cast<std::uintptr_t>(address) % sizeof(int4))) %
           sizeof(int4);
  };
  const std::size_t skipped = std::max(lead(transfer.to), lead(transfer.from));
  if (transfer.bytes < skipped + sizeof(int4)) return;
  const std::size_t count = (transfer.bytes - skipped) / sizeof(int4);
  move_words<<<blocks_for(count, block_size), block_size, 0, stream>>>(
      reinterpret_cast<int4*>(static_cast<char*>(transfer.to) + lead(transfer.to)),
      reinterpret_cast<const int4*>(static_cast<const char*>(transfer.from) + lead(transfer.from)),
      count);
}

}  // namespace detail

}  // namespace lab
