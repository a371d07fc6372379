/// @file
/// With an argument, the host does not wait for the kernels.
#include <cstdio>

#include <waves.hpp>

#ifndef TITLE
#define TITLE "untitled"
#endif

int main(int argc, char** /*argv*/) {
  int* values = nullptr;
  cudaStream_t stream = nullptr;
  cudaMallocManaged(&values, count * sizeof(int));
  cudaStreamCreate(&stream);
  fill(values, stream);
  scale(values, stream);
  if (argc == 1) cudaStreamSynchronize(stream);
  std::printf("%s: %d\n", TITLE, sum(values, count));
  return cudaDeviceSynchronize();
}
