/// @file
/// How the pipeline reports a failed CUDA call.
/// @see @ref guide-pipeline
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace pipeline {

/// A CUDA call or launch failed. Wrong arguments throw `std::invalid_argument` instead.
/// @see @ref guide-pipeline
class CudaError : public std::runtime_error {
 public:
  /// Words the error for `what()`.
  /// @param code What CUDA returned.
  /// @param action What failed, as in "allocating device memory".
  CudaError(cudaError_t code, const std::string& action)
      : std::runtime_error("pipeline: " + action + " failed: " + cudaGetErrorString(code) + " (" +
                           cudaGetErrorName(code) + ")"),
        code_(code) {}

  /// Tells one failure from another.
  /// @return What CUDA returned.
  [[nodiscard]] cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

namespace detail {

inline void check(cudaError_t code, const char* action) {
  if (code == cudaSuccess) return;
  // CUDA also remembers the error, and would hand it to the next launch that is checked.
  static_cast<void>(cudaGetLastError());
  throw CudaError(code, action);
}

}  // namespace detail
}  // namespace pipeline
