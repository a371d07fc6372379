/// @file
/// The grader's side of "Motion blur in bands": the kernel, the photograph and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace blur {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

/// A quarter of each of a pixel's four channels.
__host__ __device__ Pixel quarter(Pixel pixel) { return (pixel >> 2U) & 0x3fff3fff3fff3fffULL; }

/// The weights are 1/4, 1/2 and 1/4; the secret dithers the lowest bits of each channel.
__host__ __device__ Pixel blend(Pixel above, Pixel middle, Pixel below, grade::Word secret) {
  const Pixel dither = secret & 0x000f000f000f000fULL;
  return (quarter(above) + 2 * quarter(middle) + quarter(below)) ^ dither;
}

}  // namespace

__global__ void blur_rows(const Pixel* photo, Pixel* blurred, std::size_t rows) {
  const std::size_t i = grade::thread_index();
  if (i >= rows * width) return;
  blurred[i] = blend(photo[i], photo[i + width], photo[i + 2 * width], grade::secret);
}

}  // namespace blur

void grade::run_trial(Trial& trial) {
  using namespace blur;
  const std::size_t rows = trial.size();
  const Word key = load_secret(trial);
  const Job job{rows,
                trial.pinned_input((rows + 2) * width),
                trial.pinned<Pixel>(rows * width),
                trial.device<Pixel>((rows + 2 * max_bands) * width),
                trial.device<Pixel>(rows * width),
                trial.streams(stream_count)};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  const Inputs photo = trial.inputs();
  trial.expect("blurred", job.blurred, rows * width, [=](std::size_t i) {
    return blend(photo[i], photo[i + width], photo[i + 2 * width], key);
  });
}
