/// @file
/// A benchmark job, and the hand-written ways of running it that the pipeline is compared with.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <lab/lab.hpp>
#include <pipeline/pipeline.hpp>
#include <string>
#include <vector>

namespace bench {

/// A job's arrays, on the host or on the device. `b` is null in a job with one input.
template <class T>
struct Arrays {
  T *a, *b, *c;

  /// Divides `all` into `inputs` inputs and an output of `count` elements each.
  static Arrays within(T* all, std::size_t inputs, std::size_t count) {
    return {all, inputs == 2 ? all + count : nullptr, all + (inputs * count)};
  }
  [[nodiscard]] Arrays from(std::size_t first) const {
    return {a + first, b == nullptr ? b : b + first, c + first};
  }
};

/// Launches a job's kernel on `count` elements.
template <class T>
using Launch = std::function<void(const T* a, const T* b, T* c, std::size_t count, cudaStream_t)>;

/// Equal chunks, as a tutorial would cut them.
struct Uniform {
  std::size_t chunks = 1;
  std::size_t streams = 1;  ///< Chunks take turns on this many; 0 for one stream a stage.

  [[nodiscard]] std::string name() const {
    return lab::count_of(chunks, "chunk") + " on " +
           (streams == 0 ? "stage streams" : lab::count_of(streams, "stream"));
  }
};

/// One or two input arrays, one output array and a kernel.
template <class T>
class Job {
 public:
  /// `count` must be a multiple of 64. The caller fills in the inputs and `expected`.
  Job(std::size_t inputs, std::size_t count, Launch<T> launch)
      : count(count),
        expected(count),
        launch(std::move(launch)),
        pinned_memory_((inputs + 1) * count),
        device_memory_((inputs + 1) * count) {
    pinned = host = Arrays<T>::within(pinned_memory_.data(), inputs, count);
    device = Arrays<T>::within(device_memory_.data(), inputs, count);
  }

  /// From now on the job runs from a pageable copy of its arrays.
  void use_pageable_memory() {
    pageable_memory_.assign(pinned_memory_.data(), pinned_memory_.data() + pinned_memory_.size());
    host = Arrays<T>::within(pageable_memory_.data(), pinned.b == nullptr ? 1 : 2, count);
  }

  /// Runs the job in equal chunks.
  void run(Uniform shape) const {
    const bool by_stage = shape.streams == 0;
    const auto chunks = lab::split(count / 64, shape.chunks);  // Aligned, for the wide loads.
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const auto stream = [&](std::size_t stage) {
        return streams_[by_stage ? stage : i % shape.streams].get();
      };
      const std::size_t size = chunks[i].count * 64;
      const Arrays<T> here = host.from(chunks[i].first * 64);
      const Arrays<T> there = device.from(chunks[i].first * 64);
      copy(there.a, here.a, size, cudaMemcpyHostToDevice, stream(0));
      if (here.b != nullptr) copy(there.b, here.b, size, cudaMemcpyHostToDevice, stream(0));
      if (by_stage) hand_over(stream(0), stream(1));
      launch(there.a, there.b, there.c, size, stream(1));
      if (by_stage) hand_over(stream(1), stream(2));
      copy(here.c, there.c, size, cudaMemcpyDeviceToHost, stream(2));
    }
    const std::size_t last = by_stage ? 3 : std::min(shape.streams, chunks.size());
    for (std::size_t i = by_stage ? 2 : 0; i < last; ++i) {
      CUDA_CHECK(cudaStreamSynchronize(streams_[i].get()));
    }
  }

  /// Runs the job with the pipeline.
  pipeline::Report run(pipeline::Pipeline& pipe) const {
    const auto two = [this](pipeline::Chunk chunk, const T* a, const T* b, T* c) {
      launch(a, b, c, chunk.count, chunk.stream);
    };
    const auto one = [&](pipeline::Chunk chunk, const T* a, T* c) { two(chunk, a, nullptr, c); };
    if (host.b == nullptr) return pipe.run(count, one, pipeline::in(host.a), pipeline::out(host.c));
    return pipe.run(count, two, pipeline::in(host.a), pipeline::in(host.b), pipeline::out(host.c));
  }

  /// Runs the kernel on whatever is in device memory, with no copies.
  void run_kernel_alone() const {
    launch(device.a, device.b, device.c, count, streams_[0].get());
    CUDA_CHECK(cudaStreamSynchronize(streams_[0].get()));
  }

  /// Poisons the output and the device arrays before each run, and checks every element after it.
  void check_runs_of(lab::Lesson& lesson) const {
    lesson.check_after_each_run(lab::poison(device_memory_));
    lesson.check_after_each_run(host.c == pinned.c
                                    ? lab::expect_pinned(lesson, host.c, expected, tolerance)
                                    : lab::expect_on_host(host.c, expected, tolerance));
  }

  /// The job's copies to the device, from pinned memory.
  [[nodiscard]] std::vector<lab::Transfer> uploads() const {
    std::vector<lab::Transfer> transfers{{device.a, pinned.a, count * sizeof(T)}};
    if (pinned.b != nullptr) transfers.push_back({device.b, pinned.b, count * sizeof(T)});
    return transfers;
  }

  /// Its copy back.
  [[nodiscard]] std::vector<lab::Transfer> downloads() const {
    return {{pinned.c, device.c, count * sizeof(T)}};
  }

  std::size_t count;
  std::vector<T> expected;
  double tolerance = 0;
  Launch<T> launch;
  Arrays<T> pinned{}, host{}, device{};

 private:
  static void copy(T* to, const T* from, std::size_t size, cudaMemcpyKind kind,
                   cudaStream_t stream) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, size * sizeof(T), kind, stream));
  }

  void hand_over(cudaStream_t previous, cudaStream_t next) const {
    CUDA_CHECK(cudaEventRecord(event_.get(), previous));
    CUDA_CHECK(cudaStreamWaitEvent(next, event_.get()));
  }

  lab::PinnedBuffer<T> pinned_memory_;
  lab::DeviceBuffer<T> device_memory_;
  std::vector<T> pageable_memory_;
  lab::Streams streams_ = lab::make_streams(20, cudaStreamNonBlocking);
  lab::Event event_{cudaEventDisableTiming};
};

/// The median time of `work` over about 40 ms or 21 runs; on the simulator, where all are alike,
/// one.
inline lab::Milliseconds quick_median(const lab::Lesson& lesson,
                                      const std::function<void()>& work) {
  const std::size_t most_runs = lesson.device().simulated() ? 1 : 21;
  std::vector<double> times;
  const lab::Stopwatch all;
  while (times.size() < most_runs && (times.empty() || all.elapsed() < lab::Milliseconds(40))) {
    const lab::Stopwatch stopwatch;
    work();
    times.push_back(stopwatch.elapsed().count());
  }
  return lab::Milliseconds(lab::Distribution(times).median());
}

/// The serial version, and the shapes that tutorials use.
inline constexpr std::array<Uniform, 4> usual_shapes{{{1, 1}, {4, 4}, {20, 20}, {64, 8}}};

/// Sweeps 1, 2, 3, 4, 6, 8, 12... chunks, on up to 8 streams and on stage streams, until more
/// chunks are clearly worse. The winner is timed afresh later, so that luck here does not count.
template <class T>
Uniform best_uniform(const lab::Lesson& lesson, const Job<T>& job) {
  Uniform best;
  lab::Milliseconds best_time = lab::Milliseconds::max();
  const auto attempt = [&](Uniform shape) {
    const lab::Milliseconds time = quick_median(lesson, [&] { job.run(shape); });
    if (time < best_time) {
      best = shape;
      best_time = time;
    }
    return time;
  };
  for (const bool by_stage : {false, true}) {
    for (const std::size_t chunks : {1U, 2U, 3U, 4U, 6U, 8U, 12U, 16U, 24U, 32U, 48U, 64U, 96U,
                                     128U, 192U, 256U, 384U, 512U}) {
      const auto time = attempt({chunks, by_stage ? 0 : std::min<std::size_t>(chunks, 8)});
      if (chunks > 2 * best.chunks && time > 1.3 * best_time) break;
    }
  }
  attempt(Uniform{20, 20});  // The one usual shape that the sweep does not pass through.
  return best;
}

}  // namespace bench
