/// @file
/// Kernels that stand for "some work". They watch a clock, so they take as long on any card.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <cstddef>
#include <vector>

#include "lab/arrays.hpp"
#include "lab/buffers.hpp"
#include "lab/cuda_check.hpp"
#include "lab/variant.hpp"

namespace lab {

/// A duration that device code can read; any `std::chrono` duration converts to it.
struct WorkTime {
  /// Converts on the host, at the launch.
  template <typename Count, typename Unit>
  WorkTime(std::chrono::duration<Count, Unit> length)
      : nanoseconds(std::chrono::duration_cast<std::chrono::nanoseconds>(length).count()) {}

  long long nanoseconds;  ///< The length.
};

namespace detail {

/// The GPU's wall clock in nanoseconds. Unlike `clock64()`, it ignores the card's clock speed.
__device__ inline long long device_nanoseconds() {
  long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

/// Sleeps for at most twice `nanoseconds`; not at all on cards too old to sleep.
__device__ inline void nap([[maybe_unused]] long long nanoseconds) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
  constexpr long long longest = 500'000;
  __nanosleep(static_cast<unsigned>(nanoseconds < longest ? nanoseconds : longest));
#endif
}

}  // namespace detail

/// Keeps the calling GPU thread, and so its block's place on the GPU, occupied for `length`.
__device__ inline void spin_for(WorkTime length) {
  const long long end = detail::device_nanoseconds() + length.nanoseconds;
  for (long long left = length.nanoseconds; left > 0; left = end - detail::device_nanoseconds()) {
    detail::nap((left / 2) + 100);
  }
}

/// Each block works for `length` and then adds one to `*mark`, as proof that it ran.
[[maybe_unused]] static __global__ void work_for(WorkTime length, unsigned* mark) {
  spin_for(length);
  if (threadIdx.x == 0) atomicAdd(mark, 1U);
}

/// The cheapest kernel there is.
[[maybe_unused]] static __global__ void do_nothing() {}

/// Loads `kernel` onto the GPU now. Otherwise its first launch does, and may wait for other work.
template <typename Kernel>
void load(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, kernel));
}

/// Counters in device memory for work_for() to add to.
class Marks {
 public:
  /// Allocates `count` counters.
  explicit Marks(std::size_t count) : counters_(count) {}

  /// The device address of one counter.
  [[nodiscard]] unsigned* at(std::size_t index) const {
    if (index >= counters_.size()) throw Stop(Status::error, "there is no such mark");
    return counters_.data() + index;
  }

  /// Zeroes the counters before each run. After it, each of the first `used` must be `blocks`,
  /// and the rest still 0.
  [[nodiscard]] Check expect(std::size_t used, unsigned blocks = 1) const {
    std::vector<unsigned> expected(counters_.size());
    for (std::size_t i = 0; i < used; ++i) expected.at(i) = blocks;
    unsigned* const data = counters_.data();
    const std::size_t bytes = counters_.bytes();
    return {[data, bytes] { CUDA_CHECK(cudaMemset(data, 0, bytes)); },
            [data, bytes, expected] {
              std::vector<unsigned> actual(expected.size());
              CUDA_CHECK(cudaMemcpy(actual.data(), data, bytes, cudaMemcpyDeviceToHost));
              return compare(actual.data(), expected);
            }};
  }

 private:
  DeviceBuffer<unsigned> counters_;
};

}  // namespace lab
