/// @file
/// cuBLAS's copies of vectors and matrices, which are the runtime's.

#include <cublas_v2.h>

#include <optional>

namespace streams::sim::blas {
namespace {

/// A column-major matrix. With no stream, it is copied as by `cudaMemcpy`.
cublasStatus_t transfer(int rows, int columns, int size, const void* from, int from_step, void* to,
                        int to_step, cudaMemcpyKind kind, std::optional<cudaStream_t> stream) {
  if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  if (rows == 0 || columns == 0) return CUBLAS_STATUS_SUCCESS;
  const auto bytes = [&](int count) { return static_cast<size_t>(count) * size; };
  cudaError_t error = cudaSuccess;
  if (from_step == rows && to_step == rows) {
    const size_t all = bytes(rows) * columns;
    error =
        stream ? cudaMemcpyAsync(to, from, all, kind, *stream) : cudaMemcpy(to, from, all, kind);
  } else {
    error = stream ? cudaMemcpy2DAsync(to, bytes(to_step), from, bytes(from_step), bytes(rows),
                                       columns, kind, *stream)
                   : cudaMemcpy2D(to, bytes(to_step), from, bytes(from_step), bytes(rows), columns,
                                  kind);
  }
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace
}  // namespace streams::sim::blas

// A vector is a matrix of one row.
#define STREAMS_TRANSFERS(name, suffix, kind, stream, ...)                                        \
  cublasStatus_t name##Matrix##suffix(int rows, int columns, int size, const void* from,          \
                                      int from_step, void* to, __VA_ARGS__) {                     \
    return streams::sim::blas::transfer(rows, columns, size, from, from_step, to, to_step, kind,  \
                                        stream);                                                  \
  }                                                                                               \
  cublasStatus_t name##Vector##suffix(int n, int size, const void* from, int from_step, void* to, \
                                      __VA_ARGS__) {                                              \
    return streams::sim::blas::transfer(1, n, size, from, from_step, to, to_step, kind, stream);  \
  }

STREAMS_TRANSFERS(cublasSet, , cudaMemcpyHostToDevice, std::nullopt, int to_step)
STREAMS_TRANSFERS(cublasGet, , cudaMemcpyDeviceToHost, std::nullopt, int to_step)
STREAMS_TRANSFERS(cublasSet, Async, cudaMemcpyHostToDevice, stream, int to_step,
                  cudaStream_t stream)
STREAMS_TRANSFERS(cublasGet, Async, cudaMemcpyDeviceToHost, stream, int to_step,
                  cudaStream_t stream)
