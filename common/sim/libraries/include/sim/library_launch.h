/// @file
/// The two kernels that stand in for all of CUB's and Thrust's.
#pragma once

#include <sim/library_work.h>
#include <thrust/detail/raw_reference_cast.h>
#include <thrust/type_traits/unwrap_contiguous_iterator.h>

#include <algorithm>
#include <cub/util_device.cuh>

/// @cond CUDA
namespace streams_sim {

template <class Iterator>
using ValueOf = thrust::detail::it_value_t<Iterator>;

/// A plain pointer where there is one, since a wrapped one asks at each access where it runs.
template <class Iterator>
auto unwrapped(Iterator iterator) {
  return thrust::try_unwrap_contiguous_iterator(iterator);
}

// ---- A thread for each item

/// `Name` tells the kernels apart in a trace. Iterators cost little only if all is inlined.
template <class Name, class Body>
__global__ __attribute__((flatten)) void for_each(size_t items, Body body) {
  const size_t index = (size_t{blockIdx.x} * library_block_threads) + threadIdx.x;
  if (index < items) body(index);
}

template <class Name, class Body>
cudaError_t launch_for_each(size_t items, cudaStream_t stream, Body body) {
  if (items == 0) return cudaSuccess;
  const auto blocks = static_cast<unsigned>(groups_of(library_block_threads, items));
  for_each<Name><<<blocks, library_block_threads, 0, stream>>>(items, body);
  return cudaPeekAtLastError();
}

// ---- One thread for all items

/// A call in CUB's manner: with no `storage`, it only asks how many bytes that must have.
struct LibraryCall {
  void* storage;
  size_t& storage_bytes;
  cudaStream_t stream;
  size_t items;
  double passes = 1;         ///< See LibraryWork.
  size_t scratch_bytes = 0;  ///< What the body needs for itself.
  bool keeps_state = true;   ///< Whether the real kernel's blocks meet in the storage.
};

template <class Name, class Body>
__global__ __attribute__((flatten)) void device_wide(LibraryWork work, char* state, void* scratch,
                                                     Body body) {
  if (threadIdx.x != 0) return;
  share_out(work);
  if (blockIdx.x != 0) return;
  if (state != nullptr) *state = 0;  // so that calls which share their storage race
  body(scratch);
}

/// `body` gets the address of its scratch bytes.
template <class Name, class Body>
cudaError_t launch_whole(const LibraryCall& call, Body body) {
  constexpr size_t alignment = 256;
  constexpr double operations_for_an_item = 8;
  const size_t needed = alignment + call.scratch_bytes;
  if (call.storage == nullptr) {
    call.storage_bytes = needed;
    return cudaSuccess;
  }
  if (call.storage_bytes < needed) return cudaErrorInvalidValue;

  auto* const state = static_cast<char*>(call.storage);
  void* const scratch = state + alignment - (reinterpret_cast<size_t>(state) % alignment);
  const unsigned blocks = library_blocks(call.items);
  const LibraryWork work{operations_for_an_item * call.passes * call.items / blocks, call.passes};
  device_wide<Name><<<blocks, library_block_threads, 0, call.stream>>>(
      work, call.keeps_state ? state : nullptr, scratch, body);
  return cudaPeekAtLastError();
}

}  // namespace streams_sim
/// @endcond
