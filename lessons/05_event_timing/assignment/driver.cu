/// @file
/// The grader's side of "The frame profiler": passes whose lengths only the grader knows.

#include <cmath>
#include <cstdio>

#include "grade/driver.hpp"
#include "task.hpp"

namespace profiler {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

constexpr double tolerance_ms = 0.04;
grade::Inputs settings_of;

__host__ __device__ unsigned microseconds_of(Word settings, Word secret) {
  return 100 + static_cast<unsigned>(grade::mix(settings ^ secret) % 1000);
}

__host__ __device__ Word drawn(Word pixel, Word settings, Word secret) {
  return grade::mix(pixel + (settings ^ secret));
}

__global__ void finish_previous_frame() { grade::work_for_microseconds(1000); }

void check_times(grade::Trial& trial, const Job& job, Word key) {
  for (std::size_t pass = 0; pass < job.passes; ++pass) {
    const double actual = microseconds_of(settings_of[pass], key) / 1000.0;
    const double reported = job.milliseconds[pass];
    if (std::abs(reported - actual) <= tolerance_ms) continue;
    char message[300];
    std::snprintf(message, sizeof message,
                  "Pass %zu ran for %.3f ms (simulated), but you reported %.3f ms. %s", pass,
                  actual, reported,
                  reported > actual
                      ? "Your interval holds more than the kernel: earlier work, or the GPU idling "
                        "while the host prepares."
                      : "A launch returns before its kernel has run, so your clock stopped early.");
    trial.fail(message);
    return;
  }
}

}  // namespace

Word prepare(std::size_t pass) {
  grade::wait_microseconds(600);
  return settings_of[pass];
}

__global__ void draw(Word settings, Word* frame) {
  grade::work_for_microseconds(microseconds_of(settings, grade::secret));
  frame[threadIdx.x] = drawn(frame[threadIdx.x], settings, grade::secret);
}

}  // namespace profiler

void grade::run_trial(Trial& trial) {
  using namespace profiler;
  const Word key = load_secret(trial);
  const Inputs input = trial.inputs();
  settings_of = input;
  const Job job{trial.size(), trial.pageable<float>(trial.size()), trial.device_input(frame_words),
                trial.streams(1)[0]};

  // Loading the kernel now keeps that one-off cost out of the first pass's time.
  cudaFuncAttributes attributes{};
  CUDA_CHECK(cudaFuncGetAttributes(&attributes, draw));

  trial.time([&] {
    finish_previous_frame<<<1, 1, 0, job.stream>>>();
    trial.contender(solve, reference_solve)(job);
  });

  // A busy host can put any delay between two calls, so only the simulator can judge the times.
  if (trial.simulated()) check_times(trial, job, key);
  trial.expect("frame", trial.download(job.device_frame, frame_words), frame_words,
               [=](std::size_t i) {
                 Word pixel = input[i];
                 for (std::size_t pass = 0; pass < job.passes; ++pass) {
                   pixel = drawn(pixel, input[pass], key);
                 }
                 return pixel;
               });
}
