/// @file
/// Plain C++ that calls cuBLAS.
#include "iteration.hpp"

#include <cublas_v2.h>

#include <utility>

float greatest_eigenvalue(int size, const float* matrix, float* vectors, cudaStream_t stream) {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  float* guess = vectors;
  float* next = vectors + size;
  float length = 1;
  for (int round = 0; round < 20; ++round) {
    const float scale = 1 / length;
    const float zero = 0;
    cublasSgemv(handle, CUBLAS_OP_N, size, size, &scale, matrix, size, guess, 1, &zero, next, 1);
    cublasSnrm2(handle, size, next, 1, &length);
    std::swap(guess, next);
  }
  cublasDestroy(handle);
  return length;
}
