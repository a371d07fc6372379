/// @file
/// Pairs of launches that do the same number of accesses, and that a GPU takes unequal times for.
#include <cmath>

#include "cases.cuh"

constexpr unsigned block = 256;
constexpr unsigned threads = 1U << 20U;

static unsigned* words(std::size_t count) {
  unsigned* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, count * sizeof *memory) == cudaSuccess);
  REQUIRE(cudaMemset(memory, 0, count * sizeof *memory) == cudaSuccess);
  return memory;
}

/// The time of a launch that follows one like it.
template <class... Argument>
static float time_of(void (*kernel)(Argument...), unsigned blocks, Argument... arguments) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  kernel<<<blocks, block>>>(arguments...);
  cudaEventRecord(start);
  kernel<<<blocks, block>>>(arguments...);
  cudaEventRecord(end);
  cases::finish();
  float milliseconds = 0;
  REQUIRE(cudaEventElapsedTime(&milliseconds, start, end) == cudaSuccess);
  return milliseconds;
}

__device__ unsigned place() { return (blockIdx.x * blockDim.x) + threadIdx.x; }

// An odd step reaches every word once.
__global__ void store(unsigned* out, unsigned step) { out[place() * step % threads] = 1; }

static void strided_stores() {
  unsigned* const out = words(threads);
  REQUIRE(time_of(store, threads / block, out, 33U) > 2 * time_of(store, threads / block, out, 1U));
}

__global__ void read_columns(unsigned* out, unsigned width) {
  __shared__ unsigned tile[32 * 33];
  for (unsigned i = threadIdx.x; i < 32 * 33; i += block) tile[i] = i;
  __syncthreads();
  unsigned sum = 0;
  for (unsigned i = 0; i < 4096; ++i) sum += tile[(threadIdx.x + i) % 32 * width];
  out[threadIdx.x] = sum;
}

static void bank_conflicts() {
  unsigned* const out = words(block);
  REQUIRE(time_of(read_columns, 1, out, 32U) > 5 * time_of(read_columns, 1, out, 33U));
}

__global__ void place_shared(unsigned* out) {
  __shared__ char odd[3];
  __shared__ float first[5];
  __shared__ float second[5];
  odd[0] = 0;
  *out =
      (reinterpret_cast<std::size_t>(first) | reinterpret_cast<std::size_t>(second)) % 16 + odd[0];
}

static void shared_arrays_start_where_wide_loads_can() {
  unsigned* const out = words(1);
  place_shared<<<1, 1>>>(out);
  unsigned misalignment = 1;
  REQUIRE(cudaMemcpy(&misalignment, out, sizeof(unsigned), cudaMemcpyDeviceToHost) == cudaSuccess);
  REQUIRE(misalignment == 0);
}

__global__ void count(unsigned* bins, unsigned mask) { atomicAdd(&bins[place() & mask], 1U); }

static void contended_atomics() {
  unsigned* const bins = words(threads);
  const auto with_mask = [&](unsigned mask) { return time_of(count, threads / block, bins, mask); };
  REQUIRE(with_mask(1) > 10 * with_mask(threads - 1));
  REQUIRE(with_mask(1) > 10 * with_mask(0));  // One lane counts for its warp.
}

__global__ void read_lines(const unsigned* in, unsigned* out, unsigned mask) {
  out[place()] = in[place() * 32 & mask];
}

static void the_cache() {
  unsigned* const out = words(threads);
  const auto within = [&](unsigned count) {
    return time_of<const unsigned*>(read_lines, threads / block, words(count), out, count - 1);
  };
  REQUIRE(within(32 * threads) > 1.5 * within(threads));
}

__global__ void follow(unsigned* next) {
  unsigned at = 0;
  for (unsigned i = 0; i < 2000; ++i) at = next[at];
  next[threads] = at;
}

__global__ void add_up(unsigned* next) {
  unsigned sum = 0;
  for (unsigned i = 0; i < 2000; ++i) sum += next[i * 32];
  next[threads] = sum;
}

__global__ void link_up(unsigned* next) { next[place()] = ((place() * 21) + 1) % threads; }

static void chains_of_loads() {
  unsigned* const next = words(threads + 1);
  link_up<<<threads / block, block>>>(next);
  REQUIRE(time_of(follow, 1, next) > 3 * time_of(add_up, 1, next));
}

__forceinline__ __device__ void mix(unsigned* out, const unsigned* in) {
  for (unsigned i = 0; i < 8; ++i) {
    out[place()] += in[i] + in[blockIdx.x] + in[(place() + i) * 33 % threads] + in[place() + i];
  }
}
__device__ __attribute__((noipa)) void mix_apart(unsigned* out, const unsigned* in) {
  mix(out, in);
}
__global__ void mix_in_kernel(unsigned* out, unsigned* in) { mix(out, in); }
__global__ void mix_in_function(unsigned* out, unsigned* in) { mix_apart(out, in); }

// The simulator has quicker code for the accesses in a kernel's own body.
static void accesses_in_a_function() {
  unsigned* const out = words(threads);
  unsigned* const in = words(threads);
  const float own = time_of(mix_in_kernel, 2048, out, in);
  REQUIRE(std::fabs((time_of(mix_in_function, 2048, out, in) / own) - 1) < 0.001);
}

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(strided_stores), CASE(bank_conflicts), CASE(contended_atomics),
                     CASE(shared_arrays_start_where_wide_loads_can), CASE(the_cache),
                     CASE(chains_of_loads), CASE(accesses_in_a_function)});
}
