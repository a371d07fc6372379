/// @file
/// The smallest useful program built on the pipeline: it squares a million floats.
/// Build: nvcc -std=c++17 -O2 -Icommon/pipeline/include tests/pipeline/example.cu -o example

//! [example]
#include <cstdio>
#include <numeric>
#include <pipeline/pipeline.hpp>
#include <vector>

__global__ void square(const float* x, float* y, size_t count) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) y[i] = x[i] * x[i];
}

int main() try {
  std::vector<float> x(1'000'000);
  std::vector<float> y(x.size());
  std::iota(x.begin(), x.end(), 1.0F);

  pipeline::Pipeline pipe;
  const auto launch = [](pipeline::Chunk chunk, const float* x_chunk, float* y_chunk) {
    square<<<(chunk.count + 255) / 256, 256, 0, chunk.stream>>>(x_chunk, y_chunk, chunk.count);
  };
  pipe.run(x.size(), launch, pipeline::in(x.data()), pipeline::out(y.data()));

  size_t right = 0;
  for (size_t i = 0; i < x.size(); ++i) right += y[i] == x[i] * x[i] ? 1 : 0;
  std::printf("%zu of %zu squares are right\n", right, x.size());
  return right == x.size() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
//! [example]
