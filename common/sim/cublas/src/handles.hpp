/// @file
/// What a cuBLAS handle holds.
#pragma once

#include <cublas_v2.h>

#include <map>
#include <thread>

/// The simulator's threads take turns, so it needs no lock.
struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  double* workspace = nullptr;  ///< On the device.
  std::map<std::thread::id, std::size_t> slots;

  /// Device memory from which the calling thread downloads a result.
  void* result_slot();
};

namespace streams::sim::blas {

/// Whether a handle was created, and has not been destroyed.
[[nodiscard]] bool is_live(cublasHandle_t handle);

}  // namespace streams::sim::blas
