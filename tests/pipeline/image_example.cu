/// @file
/// The second example of docs/pipeline.md: a blur down the columns of an image, and its brightness.

#include <cstdio>
#include <numeric>
#include <pipeline/pipeline.hpp>
#include <vector>

//! [kernel]
__global__ void blur(const int* image, const int* weights, int* blurred, unsigned long long* sum,
                     pipeline::Chunk chunk, long width, long height) {
  const long i = long{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= static_cast<long>(chunk.count) * width) return;
  const long row = static_cast<long>(chunk.offset) + i / width;
  const int above = row > 0 ? image[i - width] : 0;  // The first row has no halo before it.
  const int below = row < height - 1 ? image[i + width] : 0;
  blurred[i] = weights[0] * above + weights[1] * image[i] + weights[2] * below;
  atomicAdd(sum, static_cast<unsigned long long>(blurred[i]));
}
//! [kernel]

int main() try {
  const long width = 1001;
  const long height = 500;
  const std::vector<int> image(width * height, 1);
  const std::vector<int> weights{1, 2, 1};
  std::vector<int> blurred(image.size());
  pipeline::Pipeline pipe;

  //! [run]
  const auto launch = [&](pipeline::Chunk chunk, const int* from, const int* table, int* to,
                          unsigned long long* sum) {
    const auto blocks = static_cast<unsigned>((chunk.count * width + 255) / 256);
    blur<<<blocks, 256, 0, chunk.stream>>>(from, table, to, sum, chunk, width, height);
  };
  std::vector<unsigned long long> sums;
  pipe.run(height, launch, pipeline::in(image.data()).rows(width).halo(1, 1),
           pipeline::resident(weights.data(), weights.size()),
           pipeline::out(blurred.data()).rows(width), pipeline::per_chunk(sums));
  const auto brightness = std::accumulate(sums.begin(), sums.end(), 0ULL);
  //! [run]

  std::printf("brightness %llu in %zu chunks\n", brightness, sums.size());
  return brightness == width * (4 * height - 2) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
