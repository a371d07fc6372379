/// @file
/// Seeded property tests of rows, halos, results for each chunk and resident inputs, for both back
/// ends. Usage: PROGRAM PROPERTY [SEED]

#include <numeric>
#include <pipeline/pipeline.hpp>

#include "host_array.hpp"
#include "properties.hpp"

namespace {

using pipeline::Chunk;
using pipeline::in;
using pipeline::out;
using pipeline::per_chunk;
using pipeline::Pipeline;
using pipeline::resident;
using test::any_kind;
using test::Memory;
using test::Random;
using test::throws;
using Words = test::HostArray<unsigned>;

unsigned blocks(std::size_t threads) { return static_cast<unsigned>((threads + 255) / 256); }
__device__ long position() { return (long{blockIdx.x} * blockDim.x) + threadIdx.x; }

struct Stencil {
  long rows, width, before, after;
  bool padded;

  /// A weighted sum down a column, so that a row in the wrong place shows.
  /// `x` points at the row `first`.
  __host__ __device__ unsigned at(const unsigned* x, long first, long index) const {
    const long row = first + (index / width);
    unsigned sum = 0;
    for (long other = row - before; other <= row + after; ++other) {
      const bool exists = padded || (other >= 0 && other < rows);
      sum = (sum * 31) + (exists ? x[index + ((other - row) * width)] : 1);
    }
    return sum;
  }
};

__global__ void blur(const unsigned* x, unsigned* y, Stencil stencil, Chunk chunk) {
  const long i = position();
  if (i >= static_cast<long>(chunk.count) * stencil.width) return;
  y[i] = stencil.at(x, static_cast<long>(chunk.offset), i);
}

// One pipeline and one callable meet many shapes, so nothing may be kept from the last one.
void halos(Random& random) {
  constexpr std::size_t budget = std::size_t{48} << 10U;
  Pipeline pipe({budget, 2});
  std::size_t most_chunks = 0;
  for (int trial = 0; trial < 24; ++trial) {
    const std::size_t rows = trial % 4 == 0 ? random.between(1, 3) : random.between(128, 159);
    const std::size_t width = trial % 3 == 0 ? 1 : random.between(2, 150);
    const std::size_t before = random.between(0, 5);
    const std::size_t after = random.between(0, 5);
    const Stencil stencil{static_cast<long>(rows), static_cast<long>(width),
                          static_cast<long>(before), static_cast<long>(after), trial % 2 == 0};
    const long lead = stencil.padded ? stencil.before * stencil.width : 0;
    const Words x(random, (rows + (stencil.padded ? before + after : 0)) * width, any_kind(random));
    const Words y(random, rows * width, any_kind(random));
    const auto launch = [&](Chunk chunk, const unsigned* from, unsigned* to) {
      REQUIRE(reinterpret_cast<std::uintptr_t>(from) % pipeline::chunk_alignment == 0);
      blur<<<blocks(chunk.count * width), 256, 0, chunk.stream>>>(from, to, stencil, chunk);
    };
    const auto image = in(x.data() + lead).rows(width).halo(before, after);
    const pipeline::Report report =
        pipe.run(rows, launch, stencil.padded ? image.padded() : image, out(y.data()).rows(width));
    most_chunks = std::max(most_chunks, report.chunks.size());
    REQUIRE(pipe.device_bytes() <= budget && x.untouched());
    REQUIRE(y.holds(
        [&](std::size_t i) { return stencil.at(x.data() + lead, 0, static_cast<long>(i)); }));
  }
  REQUIRE(most_chunks > 2 * pipeline::device_slots);

  // Only every 64th of these rows starts at an aligned address.
  const Words wide(random, std::size_t{60} * 20'001, Memory::pinned);
  const auto nothing = [](Chunk, const unsigned*) {};
  REQUIRE(Pipeline().run(60, nothing, in(wide.data()).rows(20'001)).chunks.size() > 1);
}

constexpr unsigned bins = 7;

__global__ void tally(const unsigned* x, unsigned* sum, unsigned* histogram, std::size_t count) {
  const auto i = static_cast<std::size_t>(position());
  if (i >= count) return;
  atomicAdd(sum, x[i]);
  atomicAdd(&histogram[x[i] % bins], 1U);
}

void results(Random& random) {
  Pipeline pipe({std::size_t{32} << 10U, 2});
  std::vector<unsigned> sums{99};
  std::vector<unsigned> histograms;
  const auto launch = [](Chunk chunk, unsigned* sum, const unsigned* x, unsigned* histogram) {
    tally<<<blocks(chunk.count), 256, 0, chunk.stream>>>(x, sum, histogram, chunk.count);
  };
  bool tried_zero_copy = false;
  for (const std::size_t count : {20'011U, 1U, 0U, 20'011U, 20'011U, 20'011U, 20'011U, 20'011U}) {
    const Words x(random, count, count > 1 ? Memory::pinned : Memory::pageable);
    const pipeline::Report report =
        pipe.run(count, launch, per_chunk(sums), in(x.data()), per_chunk(histograms, bins));
    std::vector<unsigned> wanted_sums;
    std::vector<unsigned> wanted_histograms(report.chunks.size() * bins);
    const unsigned* next = x.data();
    for (const std::size_t size : report.chunks) {
      for (std::size_t i = 0; i < size; ++i) {
        ++wanted_histograms[(wanted_sums.size() * bins) + (next[i] % bins)];
      }
      wanted_sums.push_back(std::accumulate(next, next + size, 0U));
      next += size;
    }
    REQUIRE(next == x.data() + count && sums == wanted_sums && histograms == wanted_histograms);
    REQUIRE(count <= 1 || report.chunks.size() > 2 * pipeline::device_slots);
    tried_zero_copy = tried_zero_copy || report.strategy == pipeline::Strategy::zero_copy;
  }
  REQUIRE(tried_zero_copy);
}

__global__ void look_up(const unsigned* table, std::size_t size, unsigned* x, std::size_t count) {
  const auto i = static_cast<std::size_t>(position());
  if (i < count) x[i] = table[x[i] % size];
}

void residents(Random& random) {
  constexpr std::size_t budget = std::size_t{64} << 10U;
  Pipeline pipe({budget, 2});
  for (int trial = 0; trial < 12; ++trial) {
    const std::size_t size = random.between(1, 14'000);
    const std::size_t count = trial % 4 == 0 ? 5 : random.between(16'384, 20'000);
    const Words table(random, size, any_kind(random));
    const Words x(random, count, any_kind(random));
    const lab::DeviceBuffer<unsigned> copy(size);
    CUDA_CHECK(cudaMemcpy(copy.data(), table.data(), size * 4, cudaMemcpyHostToDevice));
    const bool is_there = trial % 3 == 0;
    const auto launch = [&](Chunk chunk, const unsigned* whole, unsigned* values) {
      REQUIRE((whole == copy.data()) == is_there);
      look_up<<<blocks(chunk.count), 256, 0, chunk.stream>>>(whole, size, values, chunk.count);
    };
    pipe.run(count, launch, resident(is_there ? copy.data() : table.data(), size),
             pipeline::inout(x.data()));
    REQUIRE(x.holds([&](std::size_t i) { return table.original(x.original(i) % size); }));
    REQUIRE(pipe.device_bytes() <= budget && table.untouched());
  }
}

void bad_shapes(Random& random) {
  Pipeline pipe({std::size_t{64} << 10U, 2});
  const Words x(random, 20'000, Memory::pageable);
  const Words y(random, 20'000, Memory::pageable);
  const auto refuses = [&](const char* words, auto input, unsigned* output) {
    const auto never = [](Chunk, const unsigned*, unsigned*) { REQUIRE(false); };
    return throws<std::invalid_argument>(words, [&] { pipe.run(2, never, input, out(output)); });
  };
  constexpr auto negative = static_cast<std::size_t>(-3);
  REQUIRE(refuses("array 1 has a width or a size of 0", in(x.data()).rows(0), y.data()));
  REQUIRE(refuses("is the width or the size negative", in(x.data()).rows(negative), y.data()));
  REQUIRE(refuses("is the halo negative", in(x.data()).halo(negative, 3), y.data()));
  REQUIRE(refuses("needs a separate output", in(x.data()).halo(0, 1), x.data()));
  REQUIRE(refuses("needs a separate output", in(x.data()).halo(0, 1).padded(), x.data() + 2));
  REQUIRE(refuses("needs a separate output", resident(x.data(), 100), x.data() + 99));
  REQUIRE(refuses("is too small", resident(x.data(), 20'000), y.data()));
  REQUIRE(refuses("is too small", in(x.data()).rows(5000), y.data()));
  REQUIRE(refuses("is too small", in(x.data()).halo(5000, 0), y.data()));

  std::vector<unsigned> kept{1, 2};
  const auto fails = [](Chunk, const unsigned*, unsigned*) { throw std::runtime_error("mine"); };
  REQUIRE(throws<std::runtime_error>("mine",
                                     [&] { pipe.run(9, fails, in(x.data()), per_chunk(kept)); }));
  REQUIRE(kept == std::vector<unsigned>{1, 2} && x.untouched() && y.untouched());
}

}  // namespace

int main(int argc, char** argv) {
  return test::run_property(argc, argv,
                            {{"halos", halos},
                             {"results", results},
                             {"residents", residents},
                             {"bad_shapes", bad_shapes}});
}
