/// @file
/// Lesson 26: can a kernel start before the one ahead of it ends?
/// Build: nvcc -O2 -arch=sm_90 -Icommon/lab/include lessons/26_dependent_launch/main.cu -o lesson26

#include <lab/lab.hpp>

using namespace std::chrono_literals;

constexpr int layers = 6;

// Each layer prepares by itself, and then computes with the result of the layer before it.
__global__ void layer(lab::WorkTime prepare, lab::WorkTime compute, int* value) {
  lab::spin_for(prepare);                     // Stands for loading its weights, say.
  cudaGridDependencySynchronize();            // Waits until the kernel ahead has ended.
  cudaTriggerProgrammaticLaunchCompletion();  // Lets the kernel behind start.
  const int input = *value;
  lab::spin_for(compute);
  *value = input + 1;
}

void plain(lab::WorkTime prepare, lab::WorkTime compute, int* value, cudaStream_t stream) {
  for (int i = 0; i < layers; ++i) layer<<<1, 1, 0, stream>>>(prepare, compute, value);
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

// The same launches with one attribute, for which <<<...>>> has no place.
void early(lab::WorkTime prepare, lab::WorkTime compute, int* value, cudaStream_t stream) {
  cudaLaunchAttribute may_start_early{};
  may_start_early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  may_start_early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t launch{};
  launch.gridDim = 1;
  launch.blockDim = 1;
  launch.stream = stream;
  launch.attrs = &may_start_early;
  launch.numAttrs = 1;
  for (int i = 0; i < layers; ++i) {
    CUDA_CHECK(cudaLaunchKernelEx(&launch, layer, prepare, compute, value));
  }
  CUDA_CHECK(cudaStreamSynchronize(stream));
}

void teach(lab::Lesson& lesson) {
  lesson.needs(lab::Need::dependent_launch);
  const lab::Stream owner(cudaStreamNonBlocking);
  const lab::DeviceBuffer<int> memory(1);
  cudaStream_t stream = owner.get();
  int* value = memory.data();
  const auto time = lesson.kernel_time();
  const auto section = [&](const char* title) {
    lesson.section(title);
    lesson.check_after_each_run(lab::expect_on_device(value, {layers}));
    lesson.before_each_run(cudaMemset, value, 0, sizeof(int));
  };

  section("Half of each layer is preparation");
  const auto serial = lesson.variant("plain launches", plain, time / 2, time / 2, value, stream);
  const auto ahead = lesson.variant("dependent launches", early, time / 2, time / 2, value, stream);
  section("Nothing to prepare");
  const auto bare = lesson.variant("all compute, plain", plain, 0us, time, value, stream);
  const auto bare_too = lesson.variant("all compute, dependent", early, 0us, time, value, stream);
  bare.without_timeline();
  lesson.claim("a layer prepares while the one ahead computes", lab::faster(ahead, serial, 1.4));
  lesson.claim("what needs the result still waits", lab::no_faster(bare_too, bare));
}

int main(int argc, char** argv) {
  const char* question = "Can a kernel start before the one ahead of it ends?";
  return lab::run_lesson(argc, argv,
                         {"26_dependent_launch", question, lab::kernel_microseconds(2000)}, teach);
}
