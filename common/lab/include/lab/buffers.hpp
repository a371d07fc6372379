/// @file
/// Owners for device and pinned memory. They allocate and free; copying is the lesson's job.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "lab/cuda_check.hpp"

namespace lab {

/// Where a Buffer lives.
enum class Memory : std::uint8_t {
  device,  ///< From `cudaMalloc`.
  pinned,  ///< From `cudaMallocHost`.
};

/// Owns an array of `T`. Its contents start out undefined.
template <typename T, Memory Kind>
class Buffer {
 public:
  /// Allocates `size` elements.
  explicit Buffer(std::size_t size) : size_(size) {
    if (size > std::numeric_limits<std::size_t>::max() / sizeof(T)) {
      throw Stop(Status::error, "a buffer's size in bytes overflows");
    }
    void* memory = nullptr;
    if constexpr (Kind == Memory::device) {
      CUDA_CHECK(cudaMalloc(&memory, bytes()));
    } else {
      CUDA_CHECK(cudaMallocHost(&memory, bytes()));
    }
    data_ = static_cast<T*>(memory);
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  /// Takes over the memory of `other`.
  Buffer(Buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

  /// Trades memory with `other`.
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  ~Buffer() {
    if (data_ == nullptr) return;
    if constexpr (Kind == Memory::device) {
      cudaFree(data_);
    } else {
      cudaFreeHost(data_);
    }
  }

  /// The first element.
  [[nodiscard]] T* data() const { return data_; }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// The number of bytes.
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  /// An element of a pinned buffer.
  T& operator[](std::size_t index) const {
    static_assert(Kind == Memory::pinned, "the host cannot read or write device memory");
    return data_[index];
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

/// An array in the GPU's memory.
template <typename T>
using DeviceBuffer = Buffer<T, Memory::device>;

/// An array in page-locked host memory.
template <typename T>
using PinnedBuffer = Buffer<T, Memory::pinned>;

}  // namespace lab
