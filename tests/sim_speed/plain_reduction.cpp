/// @file
/// The reduction of kernels.cu as plain C++: a loop over a block's threads stands between barriers.
/// Usage: plain_reduction NAME LAUNCHES, where NAME is ignored.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr unsigned most_threads = 256;

[[gnu::noipa]] void reduction(const float* in, float* out, unsigned blocks, unsigned threads) {
  std::array<float, most_threads> sums{};
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned t = 0; t < threads; ++t) sums[t] = in[(block * threads) + t];
    for (unsigned half = threads / 2; half > 0; half /= 2) {
      for (unsigned t = 0; t < threads; ++t) {
        if (t < half) sums[t] += sums[t + half];
      }
    }
    out[block] = sums[0];
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 1;
  const std::vector<float> in(std::size_t{1} << 20U, 1);
  std::vector<float> out(in.size() / most_threads);
  for (long left = std::strtol(argv[2], nullptr, 10); left > 0; --left) {
    reduction(in.data(), out.data(), out.size(), most_threads);
  }
  std::printf("%g\n", out.back());
}
