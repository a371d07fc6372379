/// @file
/// A user's program that needs both of the package's libraries.
#include <cstdio>
#include <exception>
#include <lab/buffers.hpp>
#include <pipeline/pipeline.hpp>

__global__ void twice(const int* x, int* y, size_t count) {
  const size_t i = (size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) y[i] = 2 * x[i];
}

int main() try {
  const lab::PinnedBuffer<int> x(1000);
  const lab::PinnedBuffer<int> y(x.size());
  for (size_t i = 0; i < x.size(); ++i) x[i] = static_cast<int>(i);

  const auto launch = [](pipeline::Chunk chunk, const int* in, int* out) {
    twice<<<(chunk.count + 255) / 256, 256, 0, chunk.stream>>>(in, out, chunk.count);
  };
  pipeline::Pipeline().run(x.size(), launch, pipeline::in(x.data()), pipeline::out(y.data()));
  std::printf("twice 999 is %d\n", y[999]);
} catch (const std::exception& error) {
  std::printf("the consumer could not use a GPU: %s\n", error.what());
}
