/// @file
/// The `kernel` keys. Each kernel here is held back by one thing only, and is run twice with
/// different amounts of it, so that all else drops out of the difference.
#pragma once

#include "measuring.cuh"

namespace streams::calibrate {

constexpr unsigned warp_threads = 32;
constexpr unsigned line_words = 32;

/// From the return of `launch` until its kernel has ended. The call's own time depends on the pause
/// before it, and so on the last kernel.
template <typename Launch>
Seconds running_time(const Bench& bench, Launch launch) {
  return bench.median([&] { return launch(), host_time(drain); });
}

/// How much longer `launch(amount)` takes for each further unit of `amount`.
template <typename Launch>
Seconds per_unit(const Bench& bench, unsigned amount, Launch launch) {
  const Seconds twice = running_time(bench, [&] { launch(2 * amount); });
  return (twice - running_time(bench, [&] { launch(amount); })) / amount;
}

/// Each load needs the one before. The words hold zeros, which the compiler cannot know.
static __global__ void chase(unsigned* words, unsigned step, unsigned count) {
  unsigned at = 0;
  for (unsigned i = 0; i < count; ++i) {
    at += step + __ldcg(words + line_words + at);
    *words = at;
  }
}

/// The same in shared memory.
static __global__ void chase_shared(unsigned* out, unsigned count) {
  __shared__ unsigned words[2];
  words[0] = words[1] = *out;
  unsigned at = 0;
  for (unsigned i = 0; i < count; ++i) {
    at = words[at];
    words[1] = at;
  }
  *out = at;
}

static __global__ void meet(unsigned count) {
  for (unsigned i = 0; i < count; ++i) __syncthreads();
}

/// All lanes of a warp read different words of one bank.
static __global__ void conflict(unsigned* out, unsigned count) {
  __shared__ unsigned words[warp_threads * line_words];
  words[threadIdx.x] = threadIdx.x;
  __syncthreads();
  unsigned sum = 0;
  for (unsigned i = 0; i < count; ++i) {
    sum += words[((threadIdx.x + i) % warp_threads * line_words) + (i / warp_threads % line_words)];
  }
  out[threadIdx.x] = sum;
}

/// Each lane reads or writes a line of its own. `mask` + 1 is the number of words, a power of two.
template <bool writes>
__global__ void scatter(unsigned* words, unsigned mask, unsigned count) {
  constexpr unsigned apart = (33 * line_words) + 8;
  const unsigned first = (blockIdx.x * count * blockDim.x) + threadIdx.x;
  unsigned all = 0;
  for (unsigned i = 0; i < count; ++i) {
    unsigned* const word = words + (((first + (i * blockDim.x)) * apart) & mask);
    if (writes) *word = 0;
    if (!writes) all |= __ldcg(word);
  }
  if (all != 0) *words = all;
}

/// Odd lanes add to a number `apart` from that of the even ones.
template <typename T>
__global__ void contend(T* sums, unsigned apart, unsigned count) {
  for (unsigned i = 0; i < count; ++i) atomicAdd(sums + (threadIdx.x % 2 * apart), T{1});
}

/// Prints how long one thread waits for memory of each kind, and a block at a barrier.
inline void measure_waits(const Bench& bench, unsigned* words, std::size_t count) {
  print_time("kernel.access_latency",
             per_unit(bench, 8192, [&](unsigned n) { chase_shared<<<1, 1>>>(words, n); }));
  print_time("kernel.barrier", per_unit(bench, 2048, [](unsigned n) { meet<<<1, 256>>>(n); }));

  constexpr unsigned step = 9 * line_words;
  constexpr unsigned hops = 1024;
  print_time("kernel.cache_latency",
             per_unit(bench, hops, [&](unsigned n) { chase<<<1, 1>>>(words, step, n); }));
  // Each run takes words that no other has brought into the cache.
  std::size_t used = 2 * hops * step;
  print_time("kernel.memory_latency", per_unit(bench, hops, [&](unsigned n) {
               if (used + (2 * n * step) > count) used = 0;
               chase<<<1, 1>>>(words + used, step, n);
               used += n * step;
             }));
}

/// Prints what a multiprocessor can do in a given time while all others do the same.
inline void measure_rates(const Bench& bench, unsigned* words) {
  const auto blocks = static_cast<unsigned>(attribute(cudaDevAttrMultiProcessorCount));
  constexpr unsigned threads = 1024;
  print_time("kernel.bank_time", per_unit(bench, 64, [&](unsigned n) {
                                   conflict<<<1, threads>>>(words, n);
                                 }) / threads);

  unsigned cached_words = 1;
  while (cached_words * sizeof(unsigned) * 8 < attribute(cudaDevAttrL2CacheSize)) cached_words *= 2;
  const auto each_thread = [&](unsigned amount, auto kernel, auto* data, unsigned layout) {
    return per_unit(bench, amount,
                    [&](unsigned n) { kernel<<<blocks, threads>>>(data, layout, n); }) /
           threads;
  };
  print_time("kernel.sector_load", each_thread(32, scatter<false>, words, cached_words - 1));
  print_time("kernel.sector_store", each_thread(32, scatter<true>, words, cached_words - 1));
  constexpr unsigned sector_words = 8;
  print_time("kernel.atomic_time", each_thread(2, contend<unsigned>, words, sector_words) / blocks);
  print_time("kernel.float_atomic_time",
             each_thread(2, contend<float>, reinterpret_cast<float*>(words), 0) / blocks);
}

/// Prints all that limits a kernel.
inline void measure_kernels(const Bench& bench) {
  const Seconds round_trip = running_time(bench, [] { empty<<<1, 1>>>(); });

  constexpr std::size_t bytes = 256 * mebibyte;  // Several times the largest cache.
  const lab::DeviceBuffer<unsigned> from(bytes / sizeof(unsigned));
  const lab::DeviceBuffer<unsigned> to(bytes / sizeof(unsigned));
  CUDA_CHECK(cudaMemset(from.data(), 0, bytes));
  const Seconds copy = running_time(bench, [&] { copy_by_kernel(to.data(), from.data(), bytes); });
  print_speed("kernel.memory_bandwidth", 2 * bytes, copy - round_trip);
  measure_waits(bench, from.data(), from.size() / 2);
  measure_rates(bench, to.data());

  constexpr unsigned blocks_each = 4096;
  const auto blocks =
      static_cast<unsigned>(blocks_each * attribute(cudaDevAttrMultiProcessorCount));
  const Seconds crowd = running_time(bench, [&] { empty<<<blocks, 1>>>(); });
  print_time("kernel.block_interval", (crowd - round_trip) / blocks_each);
}

}  // namespace streams::calibrate
