/// @file
/// What every assignment's task.hpp gives a student. It is kept tiny, so that grading is quick.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace grade {

/// The unit of most assignments' data.
using Word = std::uint64_t;

/// Unless `error` is `cudaSuccess`, tells the grader and ends the run. Any thread may call it.
void check_cuda(cudaError_t error, const char* call, const char* file, int line);

}  // namespace grade

#undef CUDA_CHECK
/// Makes a CUDA call. If it fails, your feedback names the call, its line and the error.
#define CUDA_CHECK(...) ::grade::check_cuda((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
