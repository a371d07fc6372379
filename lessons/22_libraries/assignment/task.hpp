/// @file
/// The risk report: what the grader gives you, and the function that you write.
#pragma once

#include <cublas_v2.h>

#include "grade/student.hpp"

/// Makes a cuBLAS call. If it fails, your feedback names the call and its line.
#define CUBLAS_CHECK(call)                                                                     \
  ::grade::check_cuda((call) == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown, #call, \
                      __FILE__, __LINE__)

namespace risk {

inline constexpr int days = 5000;
inline constexpr unsigned threads = 256;
inline constexpr std::size_t desk_count = 4;

/// Room to work on one portfolio.
struct Desk {
  cudaStream_t stream;    ///< Idle and non-blocking.
  cublasHandle_t cublas;  ///< As cublasCreate() leaves it.
  float* gains;           ///< `days` floats on the device.
  float* values;          ///< Likewise.
};

/// One report. Each of its four arrays has a float for each portfolio.
struct Job {
  std::size_t portfolios;
  const Desk* desks;     ///< `desk_count` of them.
  const float* weights;  ///< `days` floats on the device.
  float* device_lows;
  float* device_exposures;
  float* lows;       ///< Pinned. For each portfolio's lowest value.
  float* exposures;  ///< Pinned. For the dot product of its values and the weights.
};

/// Writes a portfolio's gain on each day; its values are their running sum. Launch one block of
/// `threads` threads.
__global__ void simulate(std::size_t portfolio, float* gains);

/// Fills `job.lows` and `job.exposures`. All is finished when it returns.
void solve(const Job& job);

}  // namespace risk
