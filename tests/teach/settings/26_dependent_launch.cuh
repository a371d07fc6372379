/// @file
/// Kernels that trigger and wait, for the questions of lesson 26.
#pragma once

#include "setting.cuh"

__global__ void P(lab::WorkTime before, lab::WorkTime after) {
  lab::spin_for(before);
  cudaTriggerProgrammaticLaunchCompletion();
  lab::spin_for(after);
}

__global__ void Q(lab::WorkTime before, lab::WorkTime after) {
  lab::spin_for(before);
  cudaGridDependencySynchronize();
  lab::spin_for(after);
}

__global__ void set_and_trigger(int* to, int value) {
  *to = value;
  cudaTriggerProgrammaticLaunchCompletion();
  lab::spin_for_nanoseconds(1'000'000);
}

template <typename Kernel, typename... Arguments>
void launch_early(Kernel* kernel, Arguments... arguments) {
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{1, 1, 0, s1, &early, 1};
  lab::load(kernel);
  CUDA_CHECK(cudaLaunchKernelEx(&launch, kernel, arguments...));
}
