/// @file
/// CUDA_CHECK: no CUDA error goes unnoticed, in any build type.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "lab/status.hpp"

namespace lab::detail {

/// Throws the Stop that describes a failed call.
[[noreturn]] inline void throw_cuda_error(cudaError_t error, const char* call, const char* file,
                                          int line) {
  throw Stop(Status::error, std::string(file) + ':' + std::to_string(line) + ": " + call +
                                " failed: " + cudaGetErrorString(error) + " (" +
                                cudaGetErrorName(error) + ')');
}

/// The function behind CUDA_CHECK.
inline void check_cuda(cudaError_t error, const char* call, const char* file, int line) {
  if (error != cudaSuccess) throw_cuda_error(error, call, file, line);
}

}  // namespace lab::detail

/// Makes a CUDA call. If it fails, ends the lesson with the call's text, file, line and error.
#define CUDA_CHECK(...) ::lab::detail::check_cuda((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
