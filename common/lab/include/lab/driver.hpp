/// @file
/// Lets CUDA_CHECK take the calls of the driver API too. A program that uses them needs `-lcuda`.
#pragma once

#include <cuda.h>

#include <string>

#include "lab/cuda_check.hpp"

namespace lab::detail {

/// The function behind CUDA_CHECK, for a call whose name begins with `cu` and not `cuda`.
inline void check_cuda(CUresult error, const char* call, const char* file, int line) {
  if (error == CUDA_SUCCESS) return;
  const char* name = nullptr;
  if (cuGetErrorName(error, &name) != CUDA_SUCCESS) name = "an unknown error";
  throw Stop(Status::error,
             std::string(file) + ':' + std::to_string(line) + ": " + call + " failed: " + name);
}

}  // namespace lab::detail
