/// @file
/// Waiting in device code. It watches a clock, so it takes as long on any card.
#pragma once

#include <cuda_runtime.h>

#include <chrono>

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

/// Keeps the calling GPU thread, and so its block's place on the GPU, occupied for that long.
__device__ inline void spin_for_nanoseconds(long long nanoseconds) {
  const long long end = detail::device_nanoseconds() + nanoseconds;
  for (long long left = nanoseconds; left > 0; left = end - detail::device_nanoseconds()) {
    detail::nap((left / 2) + 100);
  }
}

/// The same, for a length that the host passed in.
__device__ inline void spin_for(WorkTime length) { spin_for_nanoseconds(length.nanoseconds); }

}  // namespace lab
