/// @file
/// The grader's side of "The upsampler": the kernel, the recording and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace upsampler {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

/// The sample, then the sample again with dither that the secret shapes.
__host__ __device__ Sample phase_of(Sample sample, std::size_t phase, grade::Word secret) {
  return phase == 0 ? sample : sample ^ ((sample * secret >> 8U) & 0x000f000f000f000fULL);
}

}  // namespace

__global__ void upsample(const Sample* input, Sample* output, std::size_t count) {
  const std::size_t i = grade::thread_index();
  if (i >= count) return;
  const Sample sample = input[i];
  output[2 * i] = phase_of(sample, 0, grade::secret);
  output[2 * i + 1] = phase_of(sample, 1, grade::secret);
}

}  // namespace upsampler

void grade::run_trial(Trial& trial) {
  using namespace upsampler;
  const std::size_t samples = trial.size();
  const std::size_t capacity = samples < 4096 ? 1024 : samples / 4;
  const Word key = load_secret(trial);
  const Job job{samples,
                trial.pinned_input(samples),
                trial.pinned<Sample>(2 * samples),
                capacity,
                trial.device<Sample>(capacity),
                trial.device<Sample>(2 * capacity),
                trial.streams(stream_count)};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  const Inputs input = trial.inputs();
  trial.expect("output", job.output, 2 * samples,
               [=](std::size_t i) { return phase_of(input[i / 2], i % 2, key); });
}
