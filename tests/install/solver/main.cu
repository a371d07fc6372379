/// @file
/// Fills a matrix with Thrust, and has cuBLAS find its greatest eigenvalue. With an argument, the
/// two work in different streams, and nothing orders them.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include <cstdio>

#include "iteration.hpp"

constexpr int size = 32;

/// Ones, and threes on the diagonal. Each row's sum is an eigenvalue.
struct Entry {
  __device__ float operator()(int index) const { return index / size == index % size ? 3 : 1; }
};

int main(int argc, char** /*argv*/) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  thrust::device_vector<float> matrix(size * size);
  thrust::device_vector<float> vectors(2 * size, 1);
  thrust::tabulate(thrust::cuda::par_nosync.on(streams[0]), matrix.begin(), matrix.end(), Entry{});
  cudaStream_t stream = streams[argc > 1 ? 1 : 0];
  std::printf("eigenvalue %.2f\n",
              greatest_eigenvalue(size, matrix.data().get(), vectors.data().get(), stream));
}
