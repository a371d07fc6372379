/// @file
/// A kernel in a static library.
#include <waves.hpp>

__global__ void fill_kernel(int* values) {
  values[threadIdx.x] = value_at(static_cast<int>(threadIdx.x));
}

void fill(int* values, cudaStream_t stream) { fill_kernel<<<1, count, 0, stream>>>(values); }
