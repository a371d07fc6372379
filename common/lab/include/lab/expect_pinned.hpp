/// @file
/// A quick check for large pinned arrays. A CPU core needs many times longer to poison and compare
/// such an array than the GPU needs to fill it, and leaves its caches in the next run's way.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "lab/arrays.hpp"
#include "lab/buffers.hpp"
#include "lab/cuda_check.hpp"
#include "lab/expect.hpp"
#include "lab/handles.hpp"
#include "lab/lesson.hpp"

namespace lab {
namespace detail {

/// Sets `*differs` unless the two arrays hold the same words.
[[maybe_unused]] static __global__ void find_difference(const std::uint32_t* one,
                                                        const std::uint32_t* other,
                                                        std::size_t count, int* differs) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count && one[i] != other[i]) *differs = 1;
}

/// A copy, in device memory, of an output that the host has found to be right.
class KnownGood {
 public:
  /// Holds no copy yet.
  KnownGood(const void* output, std::size_t bytes)
      : output_(static_cast<const std::uint32_t*>(output)), copy_(bytes / sizeof *output_) {}

  /// Copies the output as it is now.
  void remember() {
    CUDA_CHECK(
        cudaMemcpyAsync(copy_.data(), output_, copy_.bytes(), cudaMemcpyDefault, stream_.get()));
    CUDA_CHECK(cudaStreamSynchronize(stream_.get()));
    filled_ = true;
  }

  /// Whether the output is now, bit for bit, what was remembered.
  [[nodiscard]] bool matches() const {
    if (!filled_) return false;
    constexpr unsigned block_size = 256;
    differs_[0] = 0;
    find_difference<<<blocks_for(copy_.size(), block_size), block_size, 0, stream_.get()>>>(
        output_, copy_.data(), copy_.size(), differs_.data());
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaStreamSynchronize(stream_.get()));
    return differs_[0] == 0;
  }

 private:
  const std::uint32_t* output_;
  DeviceBuffer<std::uint32_t> copy_;
  PinnedBuffer<int> differs_{1};
  Stream stream_{cudaStreamNonBlocking};  // It waits for no other, so it hides no missing sync.
  bool filled_ = false;
};

/// The GPU poisons `output` and compares it with the last right one. If they differ, the host
/// judges.
template <typename T>
Check expect_through_gpu(T* output, const std::vector<T>& expected, double tolerance) {
  static_assert(alignof(T) % sizeof(std::uint32_t) == 0, "elements must be whole 32-bit words");
  const std::size_t bytes = expected.size() * sizeof(T);
  const auto known_good = std::make_shared<KnownGood>(output, bytes);
  return {[output, bytes] { CUDA_CHECK(cudaMemset(output, poison_byte, bytes)); },
          [output, &expected, tolerance, known_good] {
            if (known_good->matches()) return Mismatch();
            Mismatch mismatch = compare(output, expected, tolerance);
            if (!mismatch) known_good->remember();
            return mismatch;
          }};
}

}  // namespace detail

/// Like expect_on_host(), for an array in a PinnedBuffer and an `expected` that never changes.
/// It takes as much device memory as the array has bytes, so let the variants share one.
template <typename T>
Check expect_pinned(const Lesson& lesson, T* output, const std::vector<T>& expected,
                    double tolerance = 0) {
  // The simulator's GPU is this same CPU.
  if (lesson.device().simulated()) return expect_on_host(output, expected, tolerance);
  return detail::expect_through_gpu(output, expected, tolerance);
}

/// A temporary would be gone before the check runs.
template <typename T>
Check expect_pinned(const Lesson& lesson, T* output, const std::vector<T>&& expected,
                    double tolerance = 0) = delete;

}  // namespace lab
