/// @file
/// What the micro-benchmarks share: kernels, timers, and the printing of a profile's lines.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "lab/buffers.hpp"
#include "lab/cuda_check.hpp"
#include "lab/handles.hpp"
#include "lab/spin.hpp"
#include "lab/statistics.hpp"
#include "lab/transfer.hpp"

namespace streams::calibrate {

using Seconds = std::chrono::duration<double>;
using Clock = std::chrono::steady_clock;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;

/// Does nothing; each `instance` is a kernel of its own to load.
template <int instance = 0>
__global__ void empty() {}

/// Holds a stream up.
static __global__ void hold(lab::WorkTime length) { lab::spin_for(length); }

/// Has a kernel copy `bytes`.
inline void copy_by_kernel(void* to, const void* from, std::size_t bytes) {
  lab::detail::move_by_kernel({to, from, bytes}, nullptr);
}

/// Waits for the device, and reports any launch that failed.
inline void drain() {
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
}

/// How long `action` keeps this thread.
template <typename Action>
Seconds host_time(Action action) {
  const Clock::time_point start = Clock::now();
  action();
  return Clock::now() - start;
}

/// Takes measurements, and prints them as the lines of a profile.
class Bench {
 public:
  /// The simulator gives the same answer every time, so there one round is enough.
  explicit Bench(bool simulated)
      : fewest_rounds_(simulated ? 1 : 3), most_rounds_(simulated ? 1 : 15) {}

  /// A bench for a slow sample that scatters widely.
  [[nodiscard]] Bench patient() const {
    Bench bench = *this;
    bench.fewest_rounds_ = std::min<std::size_t>(7, most_rounds_);
    return bench;
  }

  /// The median of what `sample` returns, on an idle device, after one run as a warm-up.
  /// A quick sample gets more rounds than a slow one.
  template <typename Sample>
  [[nodiscard]] Seconds median(Sample sample) const {
    drain();
    sample();
    const Clock::time_point enough = Clock::now() + std::chrono::milliseconds(30);
    std::vector<double> seconds;
    while (seconds.size() < (Clock::now() < enough ? most_rounds_ : fewest_rounds_)) {
      drain();
      seconds.push_back(Seconds(sample()).count());
    }
    drain();
    return Seconds(lab::Distribution(seconds).median());
  }

  /// From issuing `work` until the device has finished it.
  template <typename Work>
  [[nodiscard]] Seconds until_done(Work work) const {
    return median([&] { return host_time([&] { work(), drain(); }); });
  }

  /// How long one `call` keeps this thread, in a run of `count`.
  template <typename Call>
  [[nodiscard]] Seconds per_call(Call call, int count = 200) const {
    const auto calls = [&] {
      for (int i = 0; i < count; ++i) call();
    };
    return median([&] { return host_time(calls); }) / count;
  }

  /// The device's time for one `step` of a chain in `stream`. The chain is queued behind a kernel
  /// that outlasts its issuing, so the host's speed plays no part.
  template <typename Step>
  [[nodiscard]] Seconds per_step(cudaStream_t stream, Step step, int count = 200) const {
    const lab::Event start(cudaEventDefault);
    const lab::Event end(cudaEventDefault);
    const auto chain = [&](int steps) {
      hold<<<1, 1, 0, stream>>>(std::chrono::milliseconds(steps > 1 ? 10 : 2));
      CUDA_CHECK(cudaEventRecord(start.get(), stream));
      for (int i = 0; i < steps; ++i) step();
      CUDA_CHECK(cudaEventRecord(end.get(), stream));
      drain();
      float milliseconds = 0;
      CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
      return Seconds(std::chrono::duration<float, std::milli>(milliseconds));
    };
    return median([&] { return chain(count + 1) - chain(1); }) / count;
  }

 private:
  std::size_t fewest_rounds_;
  std::size_t most_rounds_;
};

/// Prints a duration. A difference of two measurements can come out below zero: that is "too
/// short to tell", and printed as 1 ns.
inline Seconds print_time(const char* key, Seconds time) {
  if (time <= Seconds{}) time = std::chrono::nanoseconds(1);
  const double nanoseconds = std::chrono::duration<double, std::nano>(time).count();
  std::printf("%s = %.*f ns\n", key, nanoseconds < 10 ? 3 : 1, nanoseconds);
  return time;
}

/// Prints the speed of moving `bytes` in `time`. @return it, in bytes a second.
inline double print_speed(const char* key, std::size_t bytes, Seconds time) {
  const double speed = static_cast<double>(bytes) / time.count();
  std::printf("%s = %.3f GB/s\n", key, speed / 1e9);
  return speed;
}

/// Prints a whole number, with the unit that the key takes, if any.
inline void print_count(const char* key, std::size_t count, const char* unit = "") {
  std::printf("%s = %zu %s\n", key, count, unit);
}

/// An attribute of the first device.
inline std::size_t attribute(cudaDeviceAttr which) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return static_cast<std::size_t>(value);
}

}  // namespace streams::calibrate
