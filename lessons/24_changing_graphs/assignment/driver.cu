/// @file
/// The grader's side of "The night camera": the controller, the kernels and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace camera {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

struct Film {
  grade::Inputs input;
  Word key = 0;
  const Word* sensors = nullptr;
  const Word* levels = nullptr;
} film;

__host__ __device__ Word exposed(Word key, Word light, Word gain) {
  return grade::mix(light ^ key) + gain;
}

int passes_of(std::size_t frame) { return frame / 4 % 2 == 0 ? 48 : 64; }

Word gain_after(Word level) { return grade::mix(~level); }

/// The level that comes of one frame's sensor, with any gain and passes.
Word level_of(std::size_t frame, Word gain, int passes) {
  Word level = 0;
  for (unsigned i = 0; i < pixel_count; ++i) {
    Word pixel = exposed(film.key, film.input[frame * pixel_count + i], gain);
    for (int pass = 0; pass < passes; ++pass) pixel = grade::mix(pixel);
    level += pixel;
  }
  return level;
}

/// Names what a graph has kept from an earlier frame, given the right levels.
const char* what_is_stale(const Word* right, std::size_t frames) {
  for (std::size_t frame = 1; frame < frames; ++frame) {
    const Word gain = gain_after(right[frame - 1]);
    if (film.levels[frame - 1] == right[frame]) {
      return "meter() wrote to the level of the frame before: a graph keeps the pointers that it "
             "was instantiated with, until the executable graph is updated.";
    }
    if (film.levels[frame] == right[frame - 1]) {
      return "expose() ran with the sensor and gain of the frame before: a graph keeps the "
             "arguments that it was instantiated with, until the executable graph is updated.";
    }
    if (passes_of(frame) != passes_of(frame - 1) &&
        film.levels[frame] == level_of(frame, gain, passes_of(frame - 1))) {
      return "A frame ran with the passes of the frame before: an update cannot add or remove "
             "nodes, so another number of passes needs another graph.";
    }
  }
  return nullptr;
}

}  // namespace

Frame next_frame(std::size_t index) {
  const Word level = index > 0 ? film.levels[index - 1] : 0;
  return {film.sensors + index * pixel_count, gain_after(level), passes_of(index)};
}

__global__ void expose(const Word* sensor, Word gain, Word* image) {
  image[threadIdx.x] = exposed(grade::secret, sensor[threadIdx.x], gain);
}

__global__ void denoise(Word* image) { image[threadIdx.x] = grade::mix(image[threadIdx.x]); }

__global__ void meter(const Word* image, Word* level) {
  if (threadIdx.x > 0) return;
  Word sum = 0;
  for (unsigned i = 0; i < pixel_count; ++i) sum += image[i];
  *level = sum;
}

}  // namespace camera

void grade::run_trial(Trial& trial) {
  using namespace camera;
  const std::size_t frames = trial.size();
  const Job job{frames, trial.device<Word>(pixel_count), trial.pinned<Word>(frames),
                trial.streams(1)[0]};
  film = {trial.inputs(), load_secret(trial), trial.device_input(frames * pixel_count), job.levels};

  trial.time([&] { trial.contender(solve, reference_solve)(job); });

  Word* right = trial.pageable<Word>(frames);
  for (std::size_t i = 0; i < frames; ++i) {
    right[i] = level_of(i, gain_after(i > 0 ? right[i - 1] : 0), passes_of(i));
  }
  if (const char* stale = what_is_stale(right, frames)) trial.fail(stale);
  trial.expect("levels", job.levels, frames, [=](std::size_t i) { return right[i]; });
}
