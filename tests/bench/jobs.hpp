/// @file
/// The benchmark's jobs: their kernels, inputs and expected outputs.
#pragma once

#include <cmath>
#include <numeric>

#include "baselines.hpp"

namespace bench {

inline constexpr unsigned block_size = 256;

inline __device__ std::size_t thread_index() {
  return (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
}

static __global__ void average(const int4* a, const int4* b, int4* c, std::size_t quads) {
  const std::size_t i = thread_index();
  if (i >= quads) return;
  const int4 p = a[i];
  const int4 q = b[i];
  c[i] = make_int4((p.x + q.x) / 2, (p.y + q.y) / 2, (p.z + q.z) / 2, (p.w + q.w) / 2);
}

inline __host__ __device__ float sum_of_exponentials(float x) {
  float sum = 0;
  for (int term = 1; term <= 22; ++term) sum += expf(-x * static_cast<float>(term));
  return sum;
}

static __global__ void exponentials(const float* x, float* y, std::size_t count) {
  const std::size_t i = thread_index();
  if (i < count) y[i] = sum_of_exponentials(x[i]);
}

// One-to-one, so that different inputs stay different, and not linear, so that the compiler cannot
// fold rounds together.
inline __host__ __device__ unsigned stir(unsigned value, unsigned rounds) {
  for (unsigned round = 0; round < rounds; ++round) value = (value ^ (value >> 15U)) * 0x2c1b3c6dU;
  return value;
}

static __global__ void grind(const unsigned* x, unsigned* y, std::size_t count, unsigned rounds,
                             lab::WorkTime wait) {
  const std::size_t i = thread_index();
  if (i >= count) return;
  const unsigned value = stir(x[i], rounds);
  if (wait.nanoseconds > 0 && threadIdx.x == 0) lab::spin_for(wait);
  y[i] = value;
}

/// Repeats the first `period` elements of an array to its end. With a prime period the host
/// computes few results, and a wrong offset still shows.
template <class T>
void repeat(T* array, std::size_t period, std::size_t count) {
  for (std::size_t first = period; first < count; first += period) {
    std::copy_n(array, std::min(period, count - first), array + first);
  }
}

/// Fills the input and the expected output of a one-input job.
template <class T, class Input, class Function>
void fill_periodic(Job<T>& job, std::size_t period, Input input, Function function) {
  for (std::size_t i = 0; i < std::min(period, job.count); ++i) {
    job.pinned.a[i] = input(i);
    job.expected[i] = function(job.pinned.a[i]);
  }
  repeat(job.pinned.a, period, job.count);
  repeat(job.expected.data(), period, job.count);
}

inline Job<int> average_job(std::size_t input_bytes) {
  Job<int> job(2, input_bytes / (2 * sizeof(int)),
               [](const int* a, const int* b, int* c, std::size_t count, cudaStream_t stream) {
                 average<<<lab::blocks_for(count / 4, block_size), block_size, 0, stream>>>(
                     reinterpret_cast<const int4*>(a), reinterpret_cast<const int4*>(b),
                     reinterpret_cast<int4*>(c), count / 4);
               });
  const std::size_t period = std::min<std::size_t>(65'521, job.count);
  const std::vector<int> input = lab::make_input(2 * period, 1);
  for (std::size_t i = 0; i < period; ++i) {
    job.pinned.a[i] = input[i];
    job.pinned.b[i] = input[period + i];
    job.expected[i] = (job.pinned.a[i] + job.pinned.b[i]) / 2;
  }
  for (int* array : {job.pinned.a, job.pinned.b, job.expected.data()})
    repeat(array, period, job.count);
  return job;
}

inline Job<float> exponentials_job(std::size_t input_bytes) {
  Job<float> job(
      1, input_bytes / sizeof(float),
      [](const float* x, const float*, float* y, std::size_t count, cudaStream_t stream) {
        exponentials<<<lab::blocks_for(count, block_size), block_size, 0, stream>>>(x, y, count);
      });
  constexpr std::size_t period = 65'521;
  const auto input = [](std::size_t i) { return static_cast<float>(i * 40'503 % period) / period; };
  fill_periodic(job, period, input, sum_of_exponentials);
  job.tolerance = 1e-5;
  return job;
}

/// A job whose kernel takes three times as long as its upload and download together.
inline Job<unsigned> slow_kernel_job(const lab::Lesson& lesson, std::size_t input_bytes) {
  Job<unsigned> job(1, input_bytes / sizeof(unsigned), {});
  // The simulator would need hours for the arithmetic, so there each block waits on a clock.
  const bool waits = lesson.device().simulated();
  const auto rounds_of = [waits](double effort) {
    return waits ? 2U : static_cast<unsigned>(effort);
  };
  const auto set_effort = [&](double effort) {
    const std::chrono::duration<double, std::nano> wait(waits ? effort * 20 : 0);
    job.launch = [rounds = rounds_of(effort), wait](const unsigned* x, const unsigned*, unsigned* y,
                                                    std::size_t count, cudaStream_t stream) {
      grind<<<lab::blocks_for(count, block_size), block_size, 0, stream>>>(x, y, count, rounds,
                                                                           wait);
    };
  };
  set_effort(0);
  job.run(Uniform{});
  const auto kernel_time = [&] { return quick_median(lesson, [&] { job.run_kernel_alone(); }); };
  const auto copies = quick_median(lesson, [&] { job.run(Uniform{}); }) - kernel_time();
  double effort = 1000;
  for (int attempt = 0; attempt < 3; ++attempt) {
    set_effort(effort);
    effort *= 3 * copies / kernel_time();
  }
  set_effort(effort);
  fill_periodic(
      job, 4093, [](std::size_t i) { return static_cast<unsigned>(i) * 0x9e3779b1U; },
      [rounds = rounds_of(effort)](unsigned value) { return stir(value, rounds); });
  return job;
}

inline constexpr long blur_reach = 2;  ///< Rows above and below.

inline __host__ __device__ int blurred(const int* pixel, long row, long width, long height) {
  int sum = 0;
  for (long step = -blur_reach; step <= blur_reach; ++step) {
    if (row + step >= 0 && row + step < height) sum += pixel[step * width] / 8;
  }
  return sum;
}

static __global__ void blur(const int* image, int* result, pipeline::Chunk rows, long width,
                            long height) {
  const auto i = static_cast<long>(thread_index());
  if (i >= static_cast<long>(rows.count) * width) return;
  result[i] = blurred(image + i, static_cast<long>(rows.offset) + (i / width), width, height);
}

/// A vertical blur of an image whose rows have an odd length, so that no chunk is aligned.
class Blur {
 public:
  explicit Blur(std::size_t input_bytes)
      : height_(static_cast<long>(input_bytes / sizeof(int)) / width),
        arrays_(1, static_cast<std::size_t>(height_ * width), {}) {
    const std::vector<int> input = lab::make_input(65'521, 2);
    std::copy(input.begin(), input.end(), arrays_.pinned.a);
    repeat(arrays_.pinned.a, input.size(), arrays_.count);
    for (long i = 0; i < height_ * width; ++i) {
      arrays_.expected[static_cast<std::size_t>(i)] =
          blurred(arrays_.pinned.a + i, i / width, width, height_);
    }
  }

  pipeline::Report run(pipeline::Pipeline& pipe) const {
    const auto launch = [this](pipeline::Chunk rows, const int* image, int* result) {
      blur<<<lab::blocks_for(rows.count * width, block_size), block_size, 0, rows.stream>>>(
          image, result, rows, width, height_);
    };
    return pipe.run(static_cast<std::size_t>(height_), launch,
                    pipeline::in(arrays_.pinned.a).rows(width).halo(blur_reach, blur_reach),
                    pipeline::out(arrays_.pinned.c).rows(width));
  }

  void check_runs_of(lab::Lesson& lesson) const { arrays_.check_runs_of(lesson); }
  [[nodiscard]] std::vector<lab::Transfer> uploads() const { return arrays_.uploads(); }
  [[nodiscard]] std::vector<lab::Transfer> downloads() const { return arrays_.downloads(); }

 private:
  static constexpr long width = 6007;
  long height_;
  Job<int> arrays_;
};

static __global__ void add_up(const unsigned* values, std::size_t count, unsigned long long* sum) {
  unsigned long long mine = 0;
  for (std::size_t i = thread_index(); i < count; i += std::size_t{gridDim.x} * blockDim.x) {
    mine += values[i];
  }
  for (unsigned lanes = 16; lanes > 0; lanes /= 2) mine += __shfl_down_sync(~0U, mine, lanes);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, mine);
}

/// The sum of an array, of which only a result for each chunk comes back.
class Sum {
 public:
  explicit Sum(std::size_t input_bytes)
      : pinned_(input_bytes / sizeof(unsigned)), device_(pinned_.size()) {
    for (std::size_t i = 0; i < pinned_.size(); ++i) {
      pinned_.data()[i] = stir(static_cast<unsigned>(i), 1);
      expected_[0] += pinned_.data()[i];
    }
  }

  pipeline::Report run(pipeline::Pipeline& pipe) const {
    const auto launch = [](pipeline::Chunk chunk, const unsigned* values, unsigned long long* sum) {
      add_up<<<lab::blocks_for(chunk.count, 16 * block_size), block_size, 0, chunk.stream>>>(
          values, chunk.count, sum);
    };
    std::vector<unsigned long long> sums;
    pipeline::Report report =
        pipe.run(pinned_.size(), launch, pipeline::in(pinned_.data()), pipeline::per_chunk(sums));
    total_ = std::accumulate(sums.begin(), sums.end(), 0ULL);
    return report;
  }

  void check_runs_of(lab::Lesson& lesson) const {
    lesson.check_after_each_run(lab::expect_on_host(&total_, expected_));
  }
  [[nodiscard]] std::vector<lab::Transfer> uploads() const {
    return {{device_.data(), pinned_.data(), pinned_.bytes()}};
  }
  [[nodiscard]] static std::vector<lab::Transfer> downloads() { return {}; }

 private:
  lab::PinnedBuffer<unsigned> pinned_;
  lab::DeviceBuffer<unsigned> device_;
  std::vector<unsigned long long> expected_{0};
  mutable unsigned long long total_ = 0;
};

}  // namespace bench
