/// @file
/// Kernels that stand for "some work". They take a set time on any card, and leave a mark.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <vector>

#include "lab/arrays.hpp"
#include "lab/buffers.hpp"
#include "lab/cuda_check.hpp"
#include "lab/handles.hpp"
#include "lab/spin.hpp"
#include "lab/variant.hpp"

namespace lab {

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

/// Set-up for a variant that times mere calls: brings the driver's code back into the CPU's caches.
/// Without it a launch takes up to three times as long, depending on what ran before.
inline void rehearse_calls(cudaStream_t stream) {
  const Event event(cudaEventDisableTiming);
  for (int i = 0; i < 20; ++i) {
    CUDA_CHECK(cudaEventRecord(event.get(), stream));
    CUDA_CHECK(cudaStreamWaitEvent(stream, event.get()));
    do_nothing<<<1, 1, 0, stream>>>();
  }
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
