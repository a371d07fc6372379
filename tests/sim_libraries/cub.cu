/// @file
/// CUB's device-wide algorithms and its block and warp primitives, beside the standard library.

#include <algorithm>
#include <cmath>
#include <cub/cub.cuh>
#include <numeric>
#include <vector>

#include "streams.cuh"

namespace {

using cases::finish;
using cases::zeroed;
using Host = std::vector<int>;

constexpr int count = 10'000;

template <class T>
T* on_device(const std::vector<T>& values) {
  return std::copy(values.begin(), values.end(), zeroed<T>(values.size())) - values.size();
}

template <class T>
bool holds(const T* values, const std::vector<T>& expected) {
  return std::equal(expected.begin(), expected.end(), values);
}

/// Asks how much storage a call needs, and makes it with that much.
template <class Call>
auto prepared(Call call) {
  size_t bytes = 0;
  REQUIRE(call(nullptr, bytes) == cudaSuccess);
  void* storage = nullptr;
  REQUIRE(cudaMalloc(&storage, bytes) == cudaSuccess);
  return [=](auto... stream) mutable { REQUIRE(call(storage, bytes, stream...) == cudaSuccess); };
}

#define PREPARED(algorithm, ...)                               \
  prepared([&](void* storage, size_t& bytes, auto... stream) { \
    return algorithm(storage, bytes, __VA_ARGS__, stream...);  \
  })
#define RUN(algorithm, ...) (PREPARED(algorithm, __VA_ARGS__, cudaStream_t{})(), finish())

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

void each_item() {
  int* values = zeroed<int>(300);
  int* sums = zeroed<int>(301);
  cub::DeviceFor::Bulk(300, [=] __device__(int i) { values[i] = i; });
  cub::DeviceFor::ForEach(values, values + 300, [] __device__(int& value) { value *= 2; });
  cub::DeviceTransform::Transform(cuda::std::make_tuple(values, values), sums, 300,
                                  cuda::std::plus<>{});
  finish();
  REQUIRE(sums[1] == 4 && sums[299] == 4 * 299 && sums[300] == 0);
}

void reduce() {
  const Host host = cases::scrambled(count);
  const int* values = on_device(host);
  int* out = zeroed<int>(2);
  RUN(cub::DeviceReduce::Sum, values, out, count);
  REQUIRE(*out == std::accumulate(host.begin(), host.end(), 0));
  RUN(cub::DeviceReduce::Min, values, out, count);
  REQUIRE(*out == *std::min_element(host.begin(), host.end()));
  RUN(cub::DeviceReduce::ArgMax, values, out, out + 1, count);
  REQUIRE(out[1] == std::max_element(host.begin(), host.end()) - host.begin() &&
          out[0] == host[out[1]]);
}

// One running total would stay at 2^24, since adding 1 to that changes no float.
void small_terms_count() {
  std::vector<float> host(100'000, 1);
  host[0] = 1 << 24;
  const int items = static_cast<int>(host.size());
  float* values = on_device(host);
  auto* sum = zeroed<float>(1);
  RUN(cub::DeviceReduce::Sum, values, sum, items);
  RUN(cub::DeviceScan::InclusiveSum, values, values, items);
  REQUIRE(*sum - host[0] > 90'000 && values[items - 1] - host[0] > 90'000);
}

void scan() {
  Host host = cases::scrambled(count);
  const int* values = on_device(host);
  int* out = zeroed<int>(count);
  RUN(cub::DeviceScan::ExclusiveSum, values, out, count);
  std::exclusive_scan(host.begin(), host.end(), host.begin(), 0);
  REQUIRE(holds(out, host));
}

void sort() {
  std::vector<float> keys{2.5F, -0.0F, -7, 0, -INFINITY, 1e-40F, -1};
  const float* in = on_device(keys);
  auto* out = zeroed<float>(7);
  const int* places = on_device(Host{0, 1, 2, 3, 4, 5, 6});
  int* order = zeroed<int>(7);
  RUN(cub::DeviceRadixSort::SortPairsDescending, in, out, places, order, 7, 0, 32);
  REQUIRE(holds(order, {0, 5, 1, 3, 6, 2, 4}));

  Host host = cases::scrambled(count);
  cub::DoubleBuffer<int> buffers(on_device(host), zeroed<int>(count));
  RUN(cub::DeviceRadixSort::SortKeys, buffers, count, 2, 6);
  std::stable_sort(host.begin(), host.end(), [](int a, int b) { return (a & 60) < (b & 60); });
  REQUIRE(holds(buffers.Current(), host));
  RUN(cub::DeviceMergeSort::SortKeys, buffers.Current(), count, cuda::std::less<>{});
  std::sort(host.begin(), host.end());
  REQUIRE(holds(buffers.Current(), host));
}

void selections() {
  const int* values = on_device(Host{3, 3, 4, 7, 7, 8});
  const int* flags = on_device(Host{0, 1, 1, 0, 0, 1});
  int* out = zeroed<int>(6);
  int* kept = zeroed<int>(1);
  RUN(cub::DeviceSelect::If, values, out, kept, 6, IsOdd{});
  REQUIRE(*kept == 4 && holds(out, {3, 3, 7, 7}));
  RUN(cub::DeviceSelect::Flagged, values, flags, out, kept, 6);
  REQUIRE(*kept == 3 && holds(out, {3, 4, 8}));
  RUN(cub::DeviceSelect::Unique, values, out, kept, 6);
  REQUIRE(*kept == 4 && holds(out, {3, 4, 7, 8}));
}

void histogram() {
  const int* samples = on_device(Host{-1, 0, 3, 4, 9, 11, 12, 5});
  int* bins = on_device(Host{9, 9, 9});
  RUN(cub::DeviceHistogram::HistogramEven, samples, bins, 4, 0, 12, 8);
  REQUIRE(holds(bins, {2, 2, 2}));
  const int* bounds = on_device(Host{0, 1, 10, 12});
  RUN(cub::DeviceHistogram::HistogramRange, samples, bins, 4, bounds, 8);
  REQUIRE(holds(bins, {1, 4, 1}));
}

void storage_too_small() {
  int* values = zeroed<int>(count);
  size_t bytes = 1;
  REQUIRE(cub::DeviceScan::InclusiveSum(zeroed<char>(1), bytes, values, values, count) ==
          cudaErrorInvalidValue);
}

void waits() {
  int* values = zeroed<int>(count + 1);
  REQUIRE(cases::what_waits(PREPARED(cub::DeviceReduce::Sum, values, values + count, count)) ==
          cases::Waits::Nothing);
}

void shared_storage() {
  int* values = zeroed<int>(2 * count);
  auto scan = PREPARED(cub::DeviceScan::InclusiveSum, values, values, count);
  scan(cases::new_stream());
  values += count;
  scan(cases::new_stream());
  finish();
}

__global__ void read_all(const int* values, int* out) {
  if (values[(blockIdx.x * blockDim.x) + threadIdx.x] == 1) *out = 1;
}

// One thread computes a reduction here, but its time must be that of a whole grid.
void times() {
  constexpr int many = 1 << 22;
  int* values = nullptr;
  REQUIRE(cudaMalloc(&values, (many + 1) * sizeof(int)) == cudaSuccess);
  cudaMemset(values, 0, many * sizeof(int));
  const double plain =
      cases::seconds_of([&] { read_all<<<many / 256, 256>>>(values, values + many); });
  const double all =
      cases::seconds_of(PREPARED(cub::DeviceReduce::Sum, values, values + many, many));
  const double few =
      cases::seconds_of(PREPARED(cub::DeviceReduce::Sum, values, values + many, 100));
  std::printf("a plain kernel %g s, the sum %g s, a short sum %g s\n", plain, all, few);
  REQUIRE(all < 2 * plain && all > plain / 4 && all > few);
}

constexpr int threads = 80;  // The last warp is not whole.

struct RunningTotal {
  int total;
  __device__ int operator()(int more) {
    total += more;
    return total - more;
  }
};

__global__ void scan_tiles(int* values, int items, int* greatest) {
  using Load = cub::BlockLoad<int, threads, 2>;
  using Scan = cub::BlockScan<int, threads>;
  using Reduce = cub::BlockReduce<int, threads>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
  } storage;
  const int most = Reduce(storage.reduce).Reduce(values[threadIdx.x], cuda::maximum<>{}, 70);
  if (threadIdx.x == 0) *greatest = most;
  RunningTotal before{0};
  for (int start = 0; start < items; start += 2 * threads) {
    int own[2];
    __syncthreads();
    Load(storage.load).Load(values + start, own, items - start, 0);
    __syncthreads();
    Scan(storage.scan).ExclusiveSum(own, own, before);
    cub::BlockStore<int, threads, 2>().Store(values + start, own, items - start);
  }
}

void blocks() {
  Host host = cases::scrambled(401);
  host[69] = 600;
  host[70] = 700;
  int* values = on_device(host);
  int* greatest = zeroed<int>(1);
  scan_tiles<<<1, threads>>>(values, 400, greatest);
  finish();
  std::exclusive_scan(host.begin(), host.end() - 1, host.begin(), 0);
  REQUIRE(*greatest == 600 && holds(values, host));
}

__global__ void sort_tile(int* values, int* counts) {
  using Sort = cub::BlockRadixSort<unsigned, threads, 3, int>;
  __shared__ Sort::TempStorage storage;
  __shared__ int bins[8];
  int own[3];
  unsigned keys[3];
  cub::BlockLoad<int, threads, 3>().Load(values, own);
  for (int i = 0; i < 3; ++i) keys[i] = own[i] & 7;
  Sort(storage).SortBlockedToStriped(keys, own);
  cub::BlockStore<int, threads, 3, cub::BLOCK_STORE_STRIPED>().Store(values, own);
  cub::BlockHistogram<unsigned, threads, 3, 8, cub::BLOCK_HISTO_ATOMIC>().Histogram(keys, bins);
  __syncthreads();
  if (threadIdx.x < 8) counts[threadIdx.x] = bins[threadIdx.x];
}

void block_sort() {
  Host host = cases::scrambled(3 * threads);
  int* values = on_device(host);
  int* counts = zeroed<int>(8);
  sort_tile<<<1, threads>>>(values, counts);
  finish();
  std::stable_sort(host.begin(), host.end(), [](int a, int b) { return (a & 7) < (b & 7); });
  Host expected(8);
  for (const int value : host) ++expected[value & 7];
  REQUIRE(holds(values, host) && holds(counts, expected));
}

__global__ void in_half_warps(int* sums, int* before) {
  __shared__ cub::WarpReduce<int, 16>::TempStorage reduce[4];
  __shared__ cub::WarpScan<int, 16>::TempStorage scan[4];
  const int own = static_cast<int>(threadIdx.x);
  const int sum = cub::WarpReduce<int, 16>(reduce[own / 16]).Sum(own);
  if (own % 16 == 0) sums[own / 16] = sum;
  cub::WarpScan<int, 16>(scan[own / 16]).ExclusiveSum(own, before[own]);
}

void warps() {
  int* sums = zeroed<int>(4);
  int* before = zeroed<int>(64);
  in_half_warps<<<1, 64>>>(sums, before);
  finish();
  REQUIRE(holds(sums, {120, 376, 632, 888}) && before[16] == 0 && before[19] == 16 + 17 + 18);
}

}  // namespace

int main(int argc, char** argv) {
  return cases::run(
      argc, argv,
      {CASE(each_item), CASE(reduce), CASE(small_terms_count), CASE(scan), CASE(sort),
       CASE(selections), CASE(histogram), CASE(storage_too_small), CASE(waits),
       CASE(shared_storage), CASE(times), CASE(blocks), CASE(block_sort), CASE(warps)});
}
