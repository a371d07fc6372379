/// @file
/// A kernel in a shared library, which calls CUDA before main().
#include <waves.hpp>

__constant__ int device_factor;
const cudaError_t uploaded = cudaMemcpyToSymbol(device_factor, &factor, sizeof factor);

__global__ void reverse_and_scale(int* values) {
  __shared__ int copy[count];
  copy[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = copy[count - 1 - threadIdx.x] * device_factor;
}

void scale(int* values, cudaStream_t stream) {
  if (uploaded == cudaSuccess) reverse_and_scale<<<1, count, 0, stream>>>(values);
}
