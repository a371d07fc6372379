/// @file
/// Kernels that must give the same whether their threads run in batches or one by one. Each case
/// prints what it leaves in memory, and check-batches.sh compares two runs.

#include <cstdint>
#include <random>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "cases.cuh"

// To look for faults in the planner, build with other numbers.
#ifndef FIRST_SEED
#define FIRST_SEED 0
#endif
#ifndef RANDOM_KERNELS
#define RANDOM_KERNELS 48
#endif

namespace streams::sim::executor::batch {
extern std::uint64_t threads_run;
bool has_lane_functions();
}  // namespace streams::sim::executor::batch

namespace {

namespace batch = streams::sim::executor::batch;

constexpr int count = 1 << 15;
constexpr std::size_t array_bytes = count * sizeof(float4);

struct Arrays {
  void* in;
  void* out;
  int width;
};

// Small numbers of several types, and any bits at all, so NaNs too.
Arrays draw_arrays() {
  std::mt19937 random(1);
  std::vector<std::uint32_t> words(array_bytes / sizeof(std::uint32_t));
  for (std::uint32_t& word : words) word = random() >> (random() % 2 == 0 ? 0 : random() % 32);
  Arrays arrays{nullptr, nullptr, 4096};
  for (void** array : {&arrays.in, &arrays.out}) {
    REQUIRE(cudaMalloc(array, array_bytes) == cudaSuccess);
    REQUIRE(cudaMemcpy(*array, words.data(), array_bytes, cudaMemcpyHostToDevice) == cudaSuccess);
  }
  return arrays;
}

__global__ void fold(const std::uint64_t* words, std::uint64_t* hash) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < array_bytes / sizeof sum; ++i)
    sum = (sum ^ sum >> 29 ^ words[i]) * 31;
  *hash = sum;
}

void print(const Arrays& arrays) {
  static auto* const hash = cases::zeroed<std::uint64_t>(1);
  fold<<<1, 1>>>(static_cast<std::uint64_t*>(arrays.out), hash);
  cases::finish();
  std::printf("%llx\n", static_cast<unsigned long long>(*hash));
}

void require_batches(std::uint64_t threads, std::uint64_t at_least) {
  const bool is_on = std::getenv("STREAMSCOPE_BATCHES") == nullptr && batch::has_lane_functions();
  REQUIRE(is_on ? threads >= at_least : threads == 0);
}

__device__ int place() {
  return (((blockIdx.x * blockDim.y) + threadIdx.y) * blockDim.x) + threadIdx.x;
}

// ---- Kernels that a seed makes up

constexpr unsigned mix(unsigned seed, unsigned salt) {
  unsigned bits = (seed + (salt * 0x9e3779b9U)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15U)) * 0x846ca68bU;
  return bits ^ (bits >> 16U);
}

template <unsigned Seed>
using AnyType =
    std::tuple_element_t<Seed % 12,
                         std::tuple<int, int, unsigned, long, unsigned long, short, unsigned char,
                                    signed char, float, float, double, double>>;

template <unsigned Seed>
using IndexType = std::tuple_element_t<Seed % 4, std::tuple<int, int, unsigned, long>>;

template <class T, unsigned Seed, int Depth, bool MayLoad>
__device__ T term(const Arrays& arrays);

template <class T, unsigned Seed, bool MayLoad>
__device__ T leaf(const Arrays& arrays) {
  constexpr unsigned choice = Seed % (MayLoad ? 16 : 8);
  if constexpr (choice >= 8) {
    const auto index = term<IndexType<mix(Seed, 1)>, mix(Seed, 2), choice % 3, false>(arrays);
    const void* const array = choice == 8 ? arrays.out : arrays.in;
    return static_cast<unsigned long>(index) < count ? static_cast<const T*>(array)[index] : T{1};
  }
  if (choice == 0) return static_cast<T>(threadIdx.x);
  if (choice == 1) return static_cast<T>(blockIdx.x - threadIdx.y);
  if (choice == 2) return static_cast<T>(arrays.width);
  if (choice == 3) return static_cast<T>(static_cast<int>(mix(Seed, 3)) >> (mix(Seed, 4) % 32));
  return static_cast<T>(choice == 4 ? (count / 2) - place() : place());
}

template <unsigned Choice, class T>
__device__ T combine(T a, T b, int width) {
  if constexpr (std::is_integral_v<T>) {
    if (Choice == 0) return a & b;
    if (Choice == 1) return a | ~b;
    if (Choice == 2) return a ^ b;
    if (Choice == 3) return (a >> 10) + (b << 3);
    if (Choice == 4) return (a / width) - (b % width);
    if (Choice == 5) return (a % 1000) + (b & 511);
    if (Choice == 6) return -(a >> 1);
  } else {
    if (Choice == 0) return a / b;
    if (Choice == 1) return std::fabs(a) * -b;
    if (Choice == 2) return std::fmax(a, b);
    if (Choice == 3) return std::exp(a) - std::cos(b);
    if (Choice == 4) return a < b ? a : b;
  }
  return Choice % 3 == 0 ? a * b : (Choice % 3 == 1 ? a + b : a - b);
}

template <class T, unsigned Seed, int Depth, bool MayLoad>
__device__ T term(const Arrays& arrays) {
  constexpr unsigned choice = Seed % 16;
  if constexpr (Depth == 0) {
    return leaf<T, mix(Seed, 1), MayLoad>(arrays);
  } else if constexpr (choice >= 13) {
    return static_cast<T>(term<AnyType<mix(Seed, 2)>, mix(Seed, 1), Depth - 1, MayLoad>(arrays));
  } else {
    const T a = term<T, mix(Seed, 1), Depth - 1, MayLoad>(arrays);
    const T b = term<T, mix(Seed, 2), Depth - 1, MayLoad>(arrays);
    if constexpr (choice >= 11) {
      using Index = IndexType<mix(Seed, 3)>;
      const auto left = term<Index, mix(Seed, 4), 1, false>(arrays);
      const auto right = term<Index, mix(Seed, 5), 0, false>(arrays);
      return (choice == 11 ? left <= right : left != right) ? a : b;
    }
    return combine<choice>(a, b, arrays.width);
  }
}

template <unsigned Seed>
__global__ void made_up(Arrays arrays) {
  using T = AnyType<mix(Seed, 1)>;
  const long index = Seed % 4 == 0 ? term<int, mix(Seed, 2), 1, false>(arrays) : place();
  if (index < 0 || index >= count) return;
  static_cast<T*>(arrays.out)[index] = term<T, mix(Seed, 3), 1 + (Seed % 3), true>(arrays);
}

template <unsigned... Seed>
void launch_made_up(std::integer_sequence<unsigned, Seed...> /*seeds*/) {
  const Arrays arrays = draw_arrays();
  for (const auto kernel : {made_up<FIRST_SEED + Seed>...}) {
    for (const dim3 block : {dim3(256), dim3(100), dim3(24, 12), dim3(16, 8, 2)}) {
      kernel<<<count / (block.x * block.y) + 1, block>>>(arrays);
      print(arrays);
    }
  }
}

void random_kernels() {
  launch_made_up(std::make_integer_sequence<unsigned, RANDOM_KERNELS>());
  require_batches(batch::threads_run, std::uint64_t{RANDOM_KERNELS} * count / 2);
}

// ---- Kernels as people write them

template <class Body>
__global__ void for_each(Body body) {
  body(place());
}

// Returns how many threads ran in batches.
template <class Body>
std::uint64_t launch(const Arrays& arrays, Body body, dim3 block = 256) {
  const std::uint64_t before = batch::threads_run;
  for_each<<<count / (block.x * block.y), block>>>(body);
  print(arrays);
  return batch::threads_run - before;
}

__device__ __noinline__ float laplace(const float* in, int i, int width) {
  return in[i - width] + in[i - 1] + in[i + 1] + in[i + width] - (4 * in[i]);
}

void independent_threads() {
  const Arrays arrays = draw_arrays();
  const auto* const in = static_cast<const float*>(arrays.in);
  auto* const out = static_cast<float*>(arrays.out);
  auto* const points = static_cast<float4*>(arrays.out);
  const int width = arrays.width;
  const auto check = [&](auto body) {
    require_batches(launch(arrays, body), count * 3 / 4);
    require_batches(launch(arrays, body, dim3(32, 8)), count / 2);
  };
  check([=] __device__(int i) { out[i] = (2 * in[i]) + out[i]; });
  check([=] __device__(int i) { out[count - 1 - i] = in[3 * i]; });
  check([=] __device__(int i) { out[i] = fminf(0 * in[i], 0 * in[i + 1]); });
  check([=] __device__(int i) { out[i] = fmaxf(0 * in[i], 0 * in[i + 1]); });
  check([=] __device__(int i) { out[(i % width * 8) + (i / width)] = in[i]; });
  check([=] __device__(int i) { points[i].x = points[i].y * points[i].w; });
  check([=] __device__(int i) { points[i] = reinterpret_cast<const float4*>(in)[i]; });
  check([=] __device__(int i) {
    const float old = out[i];
    out[i] = in[0];
    out[count + i] = old;
  });
  check([=] __device__(int i) {
    for (int j = i; j < (3 * count) + 1000; j += blockDim.x * blockDim.y * gridDim.x) out[j] += 1;
  });
  check([=] __device__(int i) {
    const bool is_inside = i >= width && i % width > 0 && i % width < width - 1;
    out[i] = is_inside ? laplace(in, i, width) : in[i];
  });
}

void threads_that_depend_on_their_order() {
  const Arrays arrays = draw_arrays();
  auto* const out = static_cast<unsigned*>(arrays.out);
  const auto check = [&](auto body) { REQUIRE(launch(arrays, body) == 0); };
  check([=] __device__(int i) { out[i + 1] += out[i]; });
  check([=] __device__(int i) { out[i] += out[i + 1]; });
  check([=] __device__(int i) { out[0] += i; });
  check([=] __device__(int i) { out[out[i] % count] = i; });
  check([=] __device__(int i) { reinterpret_cast<uint2*>(out + i)->y = out[i] + 1; });
  launch(arrays, [=] __device__(int i) { out[i] += out[count / 2]; });
  launch(arrays, [=] __device__(int i) { out[i] += out[count - i]; });
}

// ---- Faults in the middle of what could be a batch

template <class Body>
void require_fault(cudaError_t error, Body body) {
  for_each<<<count / 256, 256>>>(body);
  REQUIRE(cudaDeviceSynchronize() == error);
  require_batches(batch::threads_run, count / 4);
}

int* new_array() {
  int* array = nullptr;
  REQUIRE(cudaMalloc(&array, count * sizeof *array) == cudaSuccess);
  return array;
}

void past_the_end() {
  require_fault(cudaErrorIllegalAddress,
                [out = new_array()] __device__(int i) { out[i + 999] = i; });
}

void before_the_start() {
  require_fault(cudaErrorIllegalAddress,
                [out = new_array()] __device__(int i) { out[9999 - i] = i; });
}

void division_by_zero() {
  require_fault(cudaErrorLaunchFailure, [out = new_array(), zero = 0] __device__(int i) {
    out[i] = i < 9999 ? i : i / zero;
  });
}

void unwritten_read() {
  int* const in = new_array();
  REQUIRE(cudaMemset(in, 0, 9999 * sizeof *in) == cudaSuccess);
  require_fault(cudaSuccess, [in, out = new_array()] __device__(int i) { out[i] = in[i]; });
}

}  // namespace

int main(int argc, char** argv) {
  return cases::run(
      argc, argv,
      {CASE(random_kernels), CASE(independent_threads), CASE(threads_that_depend_on_their_order),
       CASE(past_the_end), CASE(before_the_start), CASE(division_by_zero), CASE(unwritten_read)});
}
