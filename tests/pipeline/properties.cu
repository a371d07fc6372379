/// @file
/// Seeded property tests of the pipeline, for both back ends. Usage: PROGRAM PROPERTY [SEED]

#include <cstdio>
#include <lab/spin.hpp>
#include <map>
#include <pipeline/pipeline.hpp>
#include <set>

#include "host_array.hpp"
#include "properties.hpp"

namespace {

using pipeline::Chunk;
using pipeline::in;
using pipeline::inout;
using pipeline::out;
using pipeline::Pipeline;
using pipeline::Strategy;
using test::any_kind;
using test::HostArray;
using test::Memory;
using test::Random;
using test::throws;
using Words = HostArray<unsigned>;

constexpr std::size_t kibibyte = 1024;
constexpr auto both_kinds = {Memory::pinned, Memory::pageable};

unsigned blocks(Chunk chunk) { return static_cast<unsigned>((chunk.count + 255) / 256); }
__device__ std::size_t position() { return (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x; }

// Depends on the place in the whole array, so that a wrong Chunk::offset shows.
__host__ __device__ unsigned blend(unsigned value, std::size_t index) {
  return (3 * value) + static_cast<unsigned>(index);
}

__global__ void blend_all(const unsigned* x, unsigned* y, Chunk chunk) {
  const std::size_t i = position();
  if (i < chunk.count) y[i] = blend(x[i], chunk.offset + i);
}

__global__ void hold_up() { lab::spin_for_nanoseconds(2'000'000); }

void launch_blend(Chunk chunk, const unsigned* x, unsigned* y) {
  blend_all<<<blocks(chunk), 256, 0, chunk.stream>>>(x, y, chunk);
}

/// Runs y = blend(x), and checks the result and all that the callable is promised.
pipeline::Report run_blend(Pipeline& pipe, std::size_t count, const Words& x, const Words& y) {
  pipeline::ChunkSizes seen;
  std::size_t next = 0;
  const auto launch = [&, caller = std::this_thread::get_id()](Chunk chunk, const unsigned* from,
                                                               unsigned* to) {
    REQUIRE(chunk.offset == next && chunk.count > 0 && from != to);
    REQUIRE(reinterpret_cast<std::uintptr_t>(from) % pipeline::chunk_alignment == 0);
    REQUIRE(reinterpret_cast<std::uintptr_t>(to) % pipeline::chunk_alignment == 0);
    REQUIRE(std::this_thread::get_id() == caller);
    next += chunk.count;
    seen.push_back(chunk.count);
    launch_blend(chunk, from, to);
  };
  pipeline::Report report = pipe.run(count, launch, in(x.data()), out(y.data()));
  REQUIRE(next == count && seen == report.chunks);
  REQUIRE(y.holds(count, [&](std::size_t i) { return blend(x.original(i), i); }));
  REQUIRE(&x == &y || x.untouched());
  return report;
}

void lengths(Random& random) {
  for (const std::size_t budget : {16 * kibibyte, pipeline::Options{}.device_budget}) {
    Pipeline pipe({budget, 3});
    for (const std::size_t count : {0U, 1U, 2U, 61U, 64U, 67U, 257U, 7919U, 30'011U, 3U}) {
      const Words x(random, count, any_kind(random));
      const Words y(random, count, any_kind(random));
      run_blend(pipe, count, x, y);
    }
    pipe.run(0, launch_blend, in<unsigned>(nullptr), out<unsigned>(nullptr));
  }
}

void unaligned(Random& random) {
  Pipeline pipe({64 * kibibyte, 2});
  for (int trial = 0; trial < 8; ++trial) {
    const std::size_t count = random.between(1, 20'000);
    const Words x(random, count, any_kind(random), random.between(1, 255));
    const Words y(random, count, any_kind(random), random.between(1, 255));
    run_blend(pipe, count, x, y);
  }
  // Unaligned pinned arrays must not reach the kernel through zero-copy either.
  const Words x(random, 1000, Memory::pinned, 4);
  const Words y(random, 1000, Memory::pinned);
  while (!run_blend(pipe, 1000, x, y).tuned) {
  }
}

struct Pixel {
  unsigned char red, green, blue;
};
struct Record {
  std::uint64_t sum, before, index;
};

__host__ __device__ Record record_of(Pixel pixel, std::uint8_t tag, std::uint16_t level,
                                     std::size_t index) {
  return {std::uint64_t{pixel.red} + (2U * pixel.green) + (3U * pixel.blue) + tag, level, index};
}

__global__ void mix_types(const Pixel* pixels, Record* records, const std::uint8_t* tags,
                          std::uint16_t* levels, double* halves, Chunk chunk) {
  const std::size_t i = position();
  if (i >= chunk.count) return;
  records[i] = record_of(pixels[i], tags[i], levels[i], chunk.offset + i);
  levels[i] ^= tags[i];
  halves[i] = tags[i] / 2.0;
}

void mixed_types(Random& random) {
  for (int trial = 0; trial < 6; ++trial) {
    const std::size_t count = random.between(1, 6000);
    Pipeline pipe({random.between(16, 400) * kibibyte, 2});
    const HostArray<Pixel> pixels(random, count, any_kind(random));
    const HostArray<Record> records(random, count, any_kind(random));
    const HostArray<std::uint8_t> tags(random, count, any_kind(random));
    const HostArray<std::uint16_t> levels(random, count, any_kind(random));
    const HostArray<double> halves(random, count, any_kind(random));
    const auto launch = [](Chunk chunk, const Pixel* p, Record* r, const std::uint8_t* t,
                           std::uint16_t* l, double* h) {
      mix_types<<<blocks(chunk), 256, 0, chunk.stream>>>(p, r, t, l, h, chunk);
    };
    pipe.run(count, launch, in(pixels.data()), out(records.data()), in(tags.data()),
             inout(levels.data()), out(halves.data()));
    REQUIRE(pixels.untouched() && tags.untouched());
    REQUIRE(records.holds([&](std::size_t i) {
      return record_of(pixels.original(i), tags.original(i), levels.original(i), i);
    }));
    REQUIRE(levels.holds([&](std::size_t i) { return levels.original(i) ^ tags.original(i); }));
    REQUIRE(halves.holds([&](std::size_t i) { return tags.original(i) / 2.0; }));
  }
}

void in_place(Random& random) {
  for (const Memory memory : both_kinds) {
    const std::size_t count = random.between(10'000, 20'000);
    Pipeline pipe({32 * kibibyte, 2});
    Words data(random, count, memory);
    // Every stage of tuning must run the kernel exactly once: twice would show here.
    for (bool tuned = false; !tuned; data.restore()) {
      const auto launch = [](Chunk chunk, unsigned* both) { launch_blend(chunk, both, both); };
      tuned = pipe.run(count, launch, inout(data.data())).tuned;
      REQUIRE(data.holds([&](std::size_t i) { return blend(data.original(i), i); }));
    }
    while (!run_blend(pipe, count, data, data).tuned) data.restore();
  }
}

__global__ void add_to(unsigned* total, const unsigned* x, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) *total = (*total * 31) + x[i];
}

__global__ void number(unsigned* y, Chunk chunk) {
  const std::size_t i = position();
  if (i < chunk.count) y[i] = blend(1, chunk.offset + i);
}

// Inputs alone and outputs alone. The running total is right only if kernels run one at a time, in
// order, after the cudaMemset.
void one_direction(Random& random) {
  const lab::DeviceBuffer<unsigned> total(1);
  for (const Memory memory : both_kinds) {
    const std::size_t count = random.between(10'000, 20'000);
    Pipeline pipe({16 * kibibyte, 2});
    const Words data(random, count, memory);
    const auto add = [&](Chunk chunk, const unsigned* x) {
      add_to<<<1, 1, 0, chunk.stream>>>(total.data(), x, chunk.count);
    };
    hold_up<<<1, 1>>>();
    CUDA_CHECK(cudaMemset(total.data(), 0, total.bytes()));
    pipe.run(count, add, in(data.data()));
    unsigned actual = 0;
    unsigned expected = 0;
    CUDA_CHECK(cudaMemcpy(&actual, total.data(), sizeof actual, cudaMemcpyDeviceToHost));
    for (std::size_t i = 0; i < count; ++i) expected = (expected * 31) + data.original(i);
    REQUIRE(actual == expected);

    const auto fill = [](Chunk chunk, unsigned* y) {
      number<<<blocks(chunk), 256, 0, chunk.stream>>>(y, chunk);
    };
    pipe.run(count, fill, out(data.data()));
    REQUIRE(data.holds([](std::size_t i) { return blend(1, i); }));
  }
}

// The slow kernel lets the uploads run far ahead, so a slot that is reused too soon shows.
void budget(Random& random) {
  for (const Memory memory : both_kinds) {
    for (const std::size_t bytes : {4 * (512 + 8 * 5UL), random.between(4, 64) * kibibyte}) {
      const std::size_t count = bytes < 4 * kibibyte ? 103 : bytes;
      Pipeline pipe({bytes, 2, false});
      const Words x(random, count, memory);
      const Words y(random, count, memory);
      const auto launch = [](Chunk chunk, const unsigned* from, unsigned* to) {
        hold_up<<<1, 1, 0, chunk.stream>>>();
        launch_blend(chunk, from, to);
      };
      const pipeline::Report report = pipe.run(count, launch, in(x.data()), out(y.data()));
      REQUIRE(y.holds([&](std::size_t i) { return blend(x.original(i), i); }));
      REQUIRE(report.chunks.size() > 16 && pipe.device_bytes() > 0 && pipe.device_bytes() <= bytes);
    }
  }
}

// Chunks large enough for the staging threads to share, and more of them than there are slots.
void staging(Random& random) {
  const std::size_t count = random.between(800'000, 900'000);
  const Words x(random, count, Memory::pageable);
  Words y(random, count, Memory::pageable);
  for (const unsigned threads : {1U, 0U}) {
    Pipeline pipe({2560 * kibibyte, threads});
    const pipeline::Report report = run_blend(pipe, count, x, y);
    REQUIRE(report.staged && report.chunks.size() > 8 && pipe.pinned_bytes() < count * 8);
    y.restore();
  }
}

void reuse(Random& random) {
  const std::size_t count = random.between(3000, 5000);
  for (const bool allow_zero_copy : {true, false}) {
    Pipeline pipe({16 * kibibyte, 2, allow_zero_copy});
    const Words x(random, count, Memory::pinned);
    Words y(random, count, Memory::pinned);
    std::set<Strategy> tried;
    int runs = 0;
    for (bool tuned = false; !tuned; y.restore()) {
      const pipeline::Report report = run_blend(pipe, count, x, y);
      tried.insert(report.strategy);
      tuned = report.tuned;
      REQUIRE(++runs <= 10 && !report.staged);
    }
    REQUIRE(tried.count(Strategy::zero_copy) == (allow_zero_copy ? 1 : 0));

    std::set<std::pair<cudaStream_t, const void*>> used;
    const auto launch = [&](Chunk chunk, const unsigned* from, unsigned* to) {
      if (chunk.offset == 0) used.emplace(chunk.stream, from);
      launch_blend(chunk, from, to);
    };
    const auto run = [&] { return pipe.run(count, launch, in(x.data()), out(y.data())); };
    while (!run().tuned) {
    }
    used.clear();
    REQUIRE(run().chunks == run().chunks && used.size() == 1 && pipe.pinned_bytes() == 0);
    pipe.retune();
    REQUIRE(!run().tuned);
  }
}

void throwing(Random& random) {
  struct Interrupted : std::runtime_error {
    using std::runtime_error::runtime_error;
  };
  const std::size_t count = 30'011;
  for (const Memory memory : both_kinds) {
    Pipeline pipe({32 * kibibyte, 3});
    const Words x(random, count, memory);
    Words y(random, count, memory);
    for (const std::size_t fatal : {std::size_t{0}, random.between(1, count - 2), count - 1}) {
      Chunk last;
      const auto launch = [&](Chunk chunk, const unsigned* from, unsigned* to) {
        last = chunk;
        hold_up<<<1, 1, 0, chunk.stream>>>();
        launch_blend(chunk, from, to);
        if (fatal < chunk.offset + chunk.count) throw Interrupted("as planned");
      };
      y.restore();
      REQUIRE(throws<Interrupted>("as planned",
                                  [&] { pipe.run(count, launch, in(x.data()), out(y.data())); }));
      // The legacy stream answers for all blocking streams, and so for the pipeline's.
      REQUIRE(cudaStreamQuery(last.stream) == cudaSuccess);
      REQUIRE(cudaStreamQuery(cudaStreamLegacy) == cudaSuccess);
      REQUIRE(memory == Memory::pageable ||
              y.holds(last.offset, [&](std::size_t i) { return blend(x.original(i), i); }));
      y.restore();
      run_blend(pipe, count, x, y);
    }
  }
}

void launch_blend_slowly(Chunk chunk, const unsigned* x, unsigned* y) {
  hold_up<<<1, 1, 0, chunk.stream>>>();
  launch_blend(chunk, x, y);
}

// What was learnt about a quick kernel, zero-copy above all, must not be used for a slow one.
void identity(Random& random) {
  using Function = std::function<void(Chunk, const unsigned*, unsigned*)>;
  const Words x(random, 1000, Memory::pinned);
  const Words y(random, 1000, Memory::pinned);
  const auto tells_apart = [&](auto&& first, auto&& second) {
    Pipeline pipe;
    const auto tuned = [&](auto&& launch) {
      return pipe.run(1000, launch, in(x.data()), out(y.data())).tuned;
    };
    while (!tuned(first)) {
    }
    const auto copy = first;
    return tuned(copy) && !tuned(second);
  };
  const auto quick = [](Chunk chunk, const unsigned* a, unsigned* b) { launch_blend(chunk, a, b); };
  const auto slow = [](auto... arguments) { launch_blend_slowly(arguments...); };
  REQUIRE(tells_apart(&launch_blend, &launch_blend_slowly));
  REQUIRE(tells_apart(launch_blend, launch_blend_slowly));
  REQUIRE(tells_apart(Function(launch_blend), Function(launch_blend_slowly)));
  REQUIRE(tells_apart(Function(quick), Function(slow)));
  REQUIRE(tells_apart(quick, slow));
}

void moving(Random& random) {
  for (const Memory memory : both_kinds) {
    const Words x(random, 5000, memory);
    Words y(random, 5000, memory);
    std::array<Pipeline, 2> pipes{Pipeline({16 * kibibyte, 2}), Pipeline()};
    run_blend(pipes[0], 5000, x, y);
    pipes[1] = std::move(pipes[0]);
    REQUIRE(pipes[0].device_bytes() == 0 && pipes[0].pinned_bytes() == 0);
    for (Pipeline& pipe : pipes) {
      y.restore();
      run_blend(pipe, 5000, x, y);
      REQUIRE(pipe.device_bytes() > 0 && pipe.device_bytes() <= 16 * kibibyte);
    }
  }
}

// An array with an unpinned end, or a gap between its pinned ends, is staged.
void partly_pinned(Random& random) {
  constexpr std::size_t count = 96 * kibibyte;
  constexpr std::size_t third = count / 3;
  const Words x(random, count, Memory::pageable);
  Words y(random, count, Memory::pageable);
  Pipeline pipe({pipeline::Options{}.device_budget, 2});
  const auto pin = [](unsigned* first) {
    CUDA_CHECK(cudaHostRegister(first, third * sizeof(unsigned), cudaHostRegisterDefault));
  };
  pin(x.data());
  pin(y.data() + (2 * third));
  REQUIRE(run_blend(pipe, count, x, y).staged);
  y.restore();
  pin(x.data() + (2 * third));
  pin(y.data());
  for (int run = 0; run < 10; ++run) {  // Long enough to have tried zero-copy.
    REQUIRE(run_blend(pipe, count, x, y).staged);
    y.restore();
  }
  for (unsigned* first : {x.data(), x.data() + (2 * third), y.data(), y.data() + (2 * third)}) {
    CUDA_CHECK(cudaHostUnregister(first));
  }
  y.restore();
  run_blend(pipe, count, x, y);
}

void bad_arguments(Random& random) {
  using Invalid = std::invalid_argument;
  Pipeline pipe;
  const Words x(random, 1000, Memory::pinned);
  const Words y(random, 1000, Memory::pageable);
  const lab::DeviceBuffer<unsigned> device(1000);
  const auto run = [&](std::size_t count, const unsigned* from, unsigned* to) {
    return [&pipe, count, from, to] { pipe.run(count, launch_blend, in(from), out(to)); };
  };
  REQUIRE(throws<Invalid>("array 2 is a null pointer", run(1000, x.data(), nullptr)));
  REQUIRE(throws<Invalid>("array 1 is in device memory", run(1000, device.data(), y.data())));
  REQUIRE(throws<Invalid>("array 2 overlaps array 1", run(999, y.data(), y.data() + 1)));
  REQUIRE(throws<Invalid>("is the count negative", run(~std::size_t{0}, x.data(), y.data())));
  REQUIRE(throws<Invalid>("overlaps",
                          [&] { pipe.run(9, launch_blend, out(y.data()), out(y.data())); }));
  REQUIRE(throws<Invalid>("need at least 2080", [&] {
    Pipeline({2079}).run(1000, launch_blend, in(x.data()), out(y.data()));
  }));
  REQUIRE(throws<Invalid>("staging_threads", [] { return Pipeline({kibibyte, ~0U}); }));
  void (*const null)(Chunk, const unsigned*) = nullptr;
  const std::function<void(Chunk, const unsigned*)> empty;
  REQUIRE(throws<Invalid>("callable is null", [&] { pipe.run(9, null, in(x.data())); }));
  REQUIRE(throws<Invalid>("callable is null", [&] { pipe.run(9, empty, in(x.data())); }));
  REQUIRE(x.untouched() && y.untouched());

  const auto nested = [&](Chunk, const unsigned*) { run(1, x.data(), y.data())(); };
  REQUIRE(throws<std::logic_error>("own pipeline", [&] { pipe.run(9, nested, in(x.data())); }));
  const auto too_wide = [](Chunk chunk, const unsigned*) {
    hold_up<<<1, 4096, 0, chunk.stream>>>();
  };
  REQUIRE(throws<pipeline::CudaError>("the callable's launch",
                                      [&] { pipe.run(9, too_wide, in(x.data())); }));
  too_wide({}, nullptr);
  REQUIRE(throws<pipeline::CudaError>("before this run", run(1000, x.data(), y.data())));
  run_blend(pipe, 1000, x, y);
}

// Not a property, but a misuse: it shows that the search for races can find one.
void wrong_stream(Random& random) {
  cudaStream_t stranger = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&stranger, cudaStreamNonBlocking));
  const Words x(random, 1000, Memory::pinned);
  const Words y(random, 1000, Memory::pinned);
  const auto launch = [&](Chunk chunk, const unsigned* from, unsigned* to) {
    launch_blend({chunk.offset, chunk.count, stranger}, from, to);
  };
  Pipeline pipe;
  pipe.run(1000, launch, in(x.data()), out(y.data()));
  CUDA_CHECK(cudaStreamSynchronize(stranger));
  CUDA_CHECK(cudaStreamDestroy(stranger));
}

struct Page {
  std::uint64_t words[512];
};

__global__ void stamp(Page* pages, Chunk chunk) {
  const std::size_t i = position();
  if (i < chunk.count) pages[i].words[511] += chunk.offset + i;
}

// More than 2^32 bytes, so that neither a signed nor an unsigned 32-bit offset would do.
void huge(Random& /*random*/) {
  const std::size_t count = (std::size_t{1} << 20U) + 7;
  const auto launch = [](Chunk chunk, Page* pages) {
    stamp<<<blocks(chunk), 256, 0, chunk.stream>>>(pages, chunk);
  };
  const auto check = [&](Page* pages) {
    for (std::size_t i = 0; i < count; ++i) pages[i].words[0] = pages[i].words[511] = 7 * i;
    Pipeline().run(count, launch, inout(pages));
    for (std::size_t i = 0; i < count; ++i) {
      REQUIRE(pages[i].words[0] == 7 * i && pages[i].words[511] == 8 * i);
    }
  };
  check(lab::PinnedBuffer<Page>(count).data());
  check(std::unique_ptr<Page[]>(new Page[count]).get());
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Random&)> properties{{"lengths", lengths},
                                                            {"unaligned", unaligned},
                                                            {"mixed_types", mixed_types},
                                                            {"in_place", in_place},
                                                            {"one_direction", one_direction},
                                                            {"budget", budget},
                                                            {"staging", staging},
                                                            {"reuse", reuse},
                                                            {"throwing", throwing},
                                                            {"identity", identity},
                                                            {"moving", moving},
                                                            {"partly_pinned", partly_pinned},
                                                            {"bad_arguments", bad_arguments},
                                                            {"wrong_stream", wrong_stream},
                                                            {"huge", huge}};
  return test::run_property(argc, argv, properties);
}
