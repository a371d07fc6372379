/// @file
/// Owners of the streams, events and memory that a pipeline keeps between runs.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

#include "pipeline/error.hpp"

namespace pipeline::detail {

struct DestroyStream {
  void operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }
};
struct DestroyEvent {
  void operator()(cudaEvent_t event) const noexcept { cudaEventDestroy(event); }
};
using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, DestroyStream>;
using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, DestroyEvent>;

/// A blocking stream, so that a table or counter set up by `cudaMemcpy` or `cudaMemset` just before
/// a run is ready when the first kernel starts.
inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamDefault), "creating a stream");
  return Stream(stream);
}

inline Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return Event(event);
}

struct DeviceMemory {
  static void allocate(void** memory, std::size_t bytes) {
    check(cudaMalloc(memory, bytes), "allocating device memory (try a smaller device_budget)");
  }
  void operator()(void* memory) const noexcept { cudaFree(memory); }
};

struct PinnedMemory {
  static void allocate(void** memory, std::size_t bytes) {
    check(cudaMallocHost(memory, bytes), "allocating pinned memory for staging");
  }
  void operator()(void* memory) const noexcept { cudaFreeHost(memory); }
};

/// The bytes in one slot of a Ring.
struct SlotSize {
  std::size_t needed = 0;  ///< For this run's largest chunk.
  std::size_t most = 0;    ///< For the largest chunk that is allowed.
};

/// Equal slots that chunks use in turn. The memory only ever grows, because freeing it waits for
/// the whole device.
template <class Memory>
class Ring {
 public:
  /// Lays out `slots` slots, after a head of `head_bytes`. Nothing may be using the old ones.
  void arrange(std::size_t slots, SlotSize size, std::size_t head_bytes = 0) {
    if (head_bytes + (slots * size.needed) > capacity_) {
      memory_.reset();  // First, or old and new together could pass the budget.
      capacity_ = 0;
      // With room to spare, a slightly different plan next time needs no new memory.
      const std::size_t bytes =
          head_bytes + (slots * std::min(size.needed + size.needed / 4, size.most));
      void* memory = nullptr;
      Memory::allocate(&memory, bytes);
      memory_.reset(memory);
      capacity_ = bytes;
    }
    head_bytes_ = head_bytes;
    slots_ = slots;
    slot_bytes_ = size.needed;
  }

  [[nodiscard]] std::byte* head() const { return static_cast<std::byte*>(memory_.get()); }

  /// The slot of the chunk with this index.
  [[nodiscard]] std::byte* slot(std::size_t index) const {
    return head() + head_bytes_ + (index % slots_ * slot_bytes_);
  }

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  std::unique_ptr<void, Memory> memory_;
  std::size_t capacity_ = 0;
  std::size_t head_bytes_ = 0;
  std::size_t slots_ = 1;
  std::size_t slot_bytes_ = 0;
};

}  // namespace pipeline::detail
