/// @file
/// The grader's side of "The render farm": the kernel, the shots and the check.

#include "grade/driver.hpp"
#include "task.hpp"

namespace farm {

[[gnu::weak]] void reference_solve(const Job& job);

namespace {

unsigned passes_of(std::size_t shot) { return 1 + static_cast<unsigned>((shot * 4 + 3) % 7); }

__host__ __device__ Word refined(Word pixel, unsigned pass, Word secret) {
  return grade::mix((pixel ^ secret) + pass);
}

}  // namespace

__global__ void refine(Word* image, unsigned pass) {
  grade::work_for_microseconds(500);
  image[threadIdx.x] = refined(image[threadIdx.x], pass, grade::secret);
}

}  // namespace farm

void grade::run_trial(Trial& trial) {
  using namespace farm;
  const std::size_t count = trial.size();
  const Word key = load_secret(trial);
  Word* sketches = trial.device_input(count * image_words);
  auto* images = trial.pinned<Word>(count * image_words);
  const cudaStream_t* streams = trial.streams(count);
  auto* shots = trial.pageable<Shot>(count);
  for (std::size_t i = 0; i < count; ++i) {
    shots[i] = {passes_of(i), sketches + i * image_words, images + i * image_words, streams[i]};
  }

  trial.time([&] { trial.contender(solve, reference_solve)({count, shots}); });

  const Inputs sketch = trial.inputs();
  trial.expect("the shots' images", images, count * image_words, [=](std::size_t i) {
    Word pixel = sketch[i];
    for (unsigned pass = 0; pass < passes_of(i / image_words); ++pass) {
      pixel = refined(pixel, pass, key);
    }
    return pixel;
  });
}
