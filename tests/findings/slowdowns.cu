/// @file
/// Programs that lose time for one reason, each with its fixed twin.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <thread>
#include <utility>

#include "cases.hpp"

namespace cases {
namespace {

constexpr unsigned block_size = 256;

/// A first launch takes a real host 0.2 ms, and a busy one stalls for a millisecond now and then.
/// Neither may decide a saving.
constexpr std::chrono::milliseconds long_time = 40ms;

__global__ void never_launched_before(lab::WorkTime length) { lab::spin_for(length); }

/// Touches every page, from the first to the last.
__global__ void increment(int* data, std::size_t count) {
  constexpr std::size_t stride = 64;
  const std::size_t first = ((std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x) * stride;
  for (std::size_t i = first; i < count; i += stride * gridDim.x * blockDim.x) ++data[i];
}

__global__ void spin_and_increment(lab::WorkTime length, int* data) {
  lab::spin_for(length);
  ++data[blockIdx.x];
}

void load_kernels() {
  lab::load(increment);
  lab::load(spin_and_increment);
}

/// How many one-thread blocks of `spin` the device holds at once.
unsigned one_wave() {
  int multiprocessors = 0;
  int blocks = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, spin, 1, 0));
  return static_cast<unsigned>(multiprocessors * blocks);
}

void pageable_download(bool fixed) {
  constexpr std::size_t count = mebibyte / sizeof(int);
  const auto two = streams(2, cudaStreamDefault);
  std::vector<int> pageable(2 * count);
  int* host = fixed ? pinned(2 * mebibyte) : pageable.data();
  int* data = on_device(2 * mebibyte);
  const Job job;
  for (std::size_t i = 0; i < two.size(); ++i) {
    spin_and_write<<<1, 1, 0, two[i]>>>(long_time, data + (i * count));
    download(host + (i * count), data + (i * count), mebibyte, two[i]);
  }
  finish();
}

void download_into_local_variable(bool fixed) {
  const auto four = streams(4);
  int* out = on_device(4 * sizeof(int));
  std::array<int, 4> local{};
  int* results = fixed ? pinned(sizeof local) : local.data();
  const Job job;
  for (std::size_t i = 0; i < four.size(); ++i) {
    spin_and_write<<<1, 1, 0, four[i]>>>(long_time, out + i);
    download(results + i, out + i, sizeof(int), four[i]);
  }
  finish();
}

template <typename Between>
void between_two_spins(bool fixed, Between between) {
  const auto three = streams(3, cudaStreamDefault);
  int* data = on_device(1024);
  const Job job;
  spin<<<1, 1, 0, three[0]>>>(long_time);
  between(data, fixed ? three[2] : nullptr);
  spin<<<1, 1, 0, three[1]>>>(long_time);
  finish();
}

void launch_with_no_stream(bool fixed) {
  between_two_spins(fixed,
                    [](int* data, cudaStream_t in) { spin_and_write<<<1, 1, 0, in>>>(1us, data); });
}

void memset_with_no_stream(bool fixed) {
  between_two_spins(fixed, [](int* data, cudaStream_t in) {
    CUDA_CHECK(in != nullptr ? cudaMemsetAsync(data, 0, 1024, in) : cudaMemset(data, 0, 1024));
  });
}

void device_sync_in_other_thread(bool fixed) {
  const auto two = streams(2);
  const Job job;
  spin<<<1, 1, 0, two[0]>>>(100ms);
  std::thread other([&] {
    for (int i = 0; i < 10; ++i) {
      spin<<<1, 1, 0, two[1]>>>(4ms);
      CUDA_CHECK(fixed ? cudaStreamSynchronize(two[1]) : cudaDeviceSynchronize());
    }
  });
  CUDA_CHECK(cudaStreamSynchronize(two[0]));
  other.join();
}

void sync_in_loop(bool fixed) {
  const auto four = streams(4);
  const Job job;
  for (cudaStream_t each : four) {
    spin<<<1, 1, 0, each>>>(long_time);
    if (!fixed) CUDA_CHECK(cudaStreamSynchronize(each));
  }
  finish();
}

void free_in_loop(bool fixed) {
  const auto four = streams(4);
  // A pool's first block takes many milliseconds, and keeps the pool from giving its memory back.
  int* first_block = nullptr;
  if (fixed) CUDA_CHECK(cudaMallocAsync(&first_block, mebibyte, four[0]));
  const Job job;
  for (cudaStream_t each : four) {
    int* scratch = nullptr;
    CUDA_CHECK(fixed ? cudaMallocAsync(&scratch, mebibyte, each) : cudaMalloc(&scratch, mebibyte));
    spin<<<1, 1, 0, each>>>(long_time);
    CUDA_CHECK(fixed ? cudaFreeAsync(scratch, each) : cudaFree(scratch));
  }
  finish();
}

void one_stream(bool fixed) {
  const auto four = streams(4);
  int* out = on_device(4 * sizeof(int));
  const Job job;
  for (std::size_t i = 0; i < four.size(); ++i) {
    spin_and_write<<<1, 1, 0, four[fixed ? i : 0]>>>(long_time, out + i);
  }
  finish();
}

// The kernel is the limit, because a link's speed differs too much from one process to the next.
void whole_job(bool fixed) {
  constexpr std::size_t bytes = 256 * mebibyte;
  constexpr unsigned waves = 16;
  const unsigned chunks = fixed ? waves : 1;
  const unsigned blocks = one_wave() * (waves / chunks);
  const auto four = streams(4);
  int* host = pinned(bytes);
  int* data = on_device(bytes);
  const Job job;
  for (std::size_t i = 0; i < chunks; ++i) {
    const std::size_t at = i * bytes / chunks / sizeof(int);
    cudaStream_t own = four[i % four.size()];
    upload(data + at, host + at, bytes / chunks, own);
    spin_and_increment<<<blocks, 1, 0, own>>>(2ms, data + at);
    download(host + at, data + at, bytes / chunks, own);
  }
  finish();
}

void needless_wait(bool fixed) {
  const auto two = streams(2);
  int* first = on_device(sizeof(int));
  int* second = on_device(sizeof(int));
  const Job job;
  spin_and_write<<<1, 1, 0, two[0]>>>(long_time, first);
  if (!fixed) order(two[0], two[1]);
  spin_and_write<<<1, 1, 0, two[1]>>>(long_time, second);
  finish();
}

// Its test sets CUDA_DEVICE_MAX_CONNECTIONS=2.
void depth_first_chains(bool fixed) {
  constexpr std::size_t length = 4;
  const auto eight = streams(8);
  const Job job;
  for (std::size_t i = 0; i < length * eight.size(); ++i) {
    spin<<<1, 1, 0, eight[fixed ? i % eight.size() : i / length]>>>(5ms);
  }
  finish();
}

void first_launch(bool fixed) {
  const auto two = streams(2);
  if (fixed) lab::load(never_launched_before);
  const Job job;
  spin<<<1, 1, 0, two[0]>>>(long_time);
  never_launched_before<<<1, 1, 0, two[1]>>>(long_time);
  finish();
}

void slow_host_functions(bool fixed) {
  const auto work = [](void* /*unused*/) { std::this_thread::sleep_for(long_time); };
  const auto hand_over = [](void* worker) {
    *static_cast<std::thread*>(worker) =
        std::thread([] { std::this_thread::sleep_for(long_time); });
  };
  const auto four = streams(4);
  std::vector<std::thread> workers(fixed ? four.size() : 0);
  {
    const Job job;
    for (std::size_t i = 0; i < four.size(); ++i) {
      CUDA_CHECK(
          cudaLaunchHostFunc(four[i], fixed ? +hand_over : +work, fixed ? &workers[i] : nullptr));
      spin<<<1, 1, 0, four[i]>>>(long_time);
    }
    finish();
  }
  for (std::thread& worker : workers) worker.join();
}

// The twin is one launch, not a graph: recording adds microseconds to each node of a graph.
template <typename Issue>
cudaGraphExec_t captured(cudaStream_t in, Issue issue) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(in, cudaStreamCaptureModeGlobal));
  issue(in);
  CUDA_CHECK(cudaStreamEndCapture(in, &graph));
  CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  CUDA_CHECK(cudaGraphDestroy(graph));
  return executable;
}

void launch_tiny_kernels(cudaStream_t in) {
  for (int i = 0; i < 250; ++i) spin<<<1, 1, 0, in>>>(0us);
}

void tiny_kernels(bool fixed) {
  const auto eight = streams(8);
  std::array<cudaGraphExec_t, 8> graphs{};
  for (std::size_t i = 0; fixed && i < eight.size(); ++i) {
    graphs.at(i) = captured(eight[i], launch_tiny_kernels);
    CUDA_CHECK(cudaGraphUpload(graphs.at(i), eight[i]));
  }
  const Job job;
  for (std::size_t i = 0; i < eight.size(); ++i) {
    if (fixed) CUDA_CHECK(cudaGraphLaunch(graphs.at(i), eight[i]));
    if (!fixed) launch_tiny_kernels(eight[i]);
  }
  finish();
}

void host_work_between_launches(bool fixed) {
  const auto eight = streams(8);
  const auto prepare = [] { std::this_thread::sleep_for(10ms); };
  for (std::size_t i = 0; fixed && i < eight.size(); ++i) prepare();
  const Job job;
  for (cudaStream_t each : eight) {
    if (!fixed && each != eight.front()) prepare();
    spin<<<1, 1, 0, each>>>(long_time);
  }
  finish();
}

void on_demand_migration(bool fixed) {
  constexpr std::size_t bytes = 64 * mebibyte;
  cudaStream_t own = stream();
  int* data = managed(bytes);
  std::fill_n(reinterpret_cast<char*>(data), bytes, 0);
  const Job job;
#if CUDART_VERSION >= 13000
  if (fixed) CUDA_CHECK(cudaMemPrefetchAsync(data, bytes, {cudaMemLocationTypeDevice, 0}, 0, own));
#else
  if (fixed) CUDA_CHECK(cudaMemPrefetchAsync(data, bytes, 0, own));
#endif
  increment<<<64, block_size, 0, own>>>(data, bytes / sizeof(int));
  finish();
}

void page_by_page(bool fixed) {
  constexpr std::size_t page = 2048;
  constexpr std::size_t bytes = 8000 * page;
  cudaStream_t own = stream();
  int* host = pinned(bytes);
  int* data = on_device(bytes);
  const std::size_t each = fixed ? bytes : page;
  const Job job;
  spin<<<1, 1, 0, own>>>(0us);
  for (std::size_t at = 0; at < bytes / sizeof(int); at += each / sizeof(int)) {
    upload(data + at, host + at, each, own);
  }
  copy_one<<<1, 1, 0, own>>>(data, data + 1);
  finish();
}

void capture_in_loop(bool fixed) {
  cudaStream_t own = stream();
  int* out = on_device(sizeof(int));
  int* result = pinned(sizeof(int));
  const auto issue_steps = [out](cudaStream_t in) {
    for (int i = 0; i < 100; ++i) spin_and_write<<<1, 1, 0, in>>>(10us, out);
  };
  cudaGraphExec_t steps = nullptr;
  std::optional<Job> job;
  for (int round = 0; round < 60; ++round) {
    if (steps != nullptr && !fixed) CUDA_CHECK(cudaGraphExecDestroy(std::exchange(steps, nullptr)));
    if (steps == nullptr) steps = captured(own, issue_steps);
    CUDA_CHECK(cudaGraphLaunch(steps, own));
    download(result, out, sizeof(int), own);
    CUDA_CHECK(cudaStreamSynchronize(own));
    if (*result != 1) throw lab::Stop(lab::Status::error, "the graph did not run");
    if (!job) job.emplace();  // A process's first graph takes many times as long as the rest.
  }
}

void pool_emptied_by_syncs(bool fixed) {
  cudaStream_t own = stream();
  int* result = pinned(sizeof(int));
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep = fixed ? UINT64_MAX : 0;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  std::optional<Job> job;
  for (int round = 0; round < 100; ++round) {
    int* scratch = nullptr;
    CUDA_CHECK(cudaMallocAsync(&scratch, 32 * mebibyte, own));
    spin_and_write<<<1, 1, 0, own>>>(500us, scratch);
    download(result, scratch, sizeof(int), own);
    CUDA_CHECK(cudaFreeAsync(scratch, own));
    CUDA_CHECK(cudaStreamSynchronize(own));
    if (*result != 1) throw lab::Stop(lab::Status::error, "the kernel did not run");
    if (!job) job.emplace();  // So does a pool's first block.
  }
}

void no_peer_access(bool fixed) {
  constexpr std::size_t bytes = 64 * mebibyte;
  int devices = 0;
  int can_access = 0;
  CUDA_CHECK(cudaGetDeviceCount(&devices));
  if (devices > 1) CUDA_CHECK(cudaDeviceCanAccessPeer(&can_access, 0, 1));
  if (can_access == 0) {
    std::puts("Skipped: this needs two devices that can reach each other");
    std::exit(77);
  }
  std::array<int*, 2> data{};
  for (const int device : {1, 0}) {
    CUDA_CHECK(cudaSetDevice(device));
    data.at(device) = on_device(bytes);
    if (fixed) CUDA_CHECK(cudaDeviceEnablePeerAccess(1 - device, 0));
  }
  cudaStream_t own = stream();
  const Job job;
  for (int round = 0; round < 8; ++round) {
    spin_and_write<<<1, 1, 0, own>>>(1ms, data[0]);
    CUDA_CHECK(cudaMemcpyPeerAsync(data[1], 1, data[0], 0, bytes, own));
  }
  finish();
}

void filling_grids(bool fixed) {
  const unsigned blocks = fixed ? 1 : 20 * one_wave();
  for (cudaStream_t each : streams(2)) spin<<<blocks, 1, 0, each>>>(200us);
}

template <int slow_priority>
void urgent_kernel(bool fixed) {
  int least = 0;
  int greatest = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cudaStream_t bulk = stream();
  cudaStream_t urgent = nullptr;
  CUDA_CHECK(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking,
                                          fixed ? greatest : slow_priority));
  spin<<<40 * one_wave(), 1, 0, bulk>>>(200us);
  spin<<<1, 1, 0, urgent>>>(50us);
}

void small_upload_behind_large(bool fixed) {
  constexpr std::size_t large = 256 * mebibyte;
  constexpr std::size_t small = std::size_t{64} << 10U;
  const auto two = streams(2);
  int* host = pinned(large);
  int* first = on_device(large);
  int* second = on_device(small);
  if (fixed) upload(second, host, small, two[1]);
  upload(first, host, large, two[0]);
  if (!fixed) upload(second, host, small, two[1]);
}

}  // namespace
}  // namespace cases

int main(int argc, char** argv) {
  using namespace cases;
  return run(argc, argv, load_kernels,
             {{"pageable_download", pageable_download},
              {"download_into_local_variable", download_into_local_variable},
              {"launch_with_no_stream", launch_with_no_stream},
              {"memset_with_no_stream", memset_with_no_stream},
              {"device_sync_in_other_thread", device_sync_in_other_thread},
              {"sync_in_loop", sync_in_loop},
              {"free_in_loop", free_in_loop},
              {"one_stream", one_stream},
              {"whole_job", whole_job},
              {"needless_wait", needless_wait},
              {"depth_first_chains", depth_first_chains},
              {"first_launch", first_launch},
              {"slow_host_functions", slow_host_functions},
              {"tiny_kernels", tiny_kernels},
              {"host_work_between_launches", host_work_between_launches},
              {"on_demand_migration", on_demand_migration},
              {"page_by_page", page_by_page},
              {"capture_in_loop", capture_in_loop},
              {"pool_emptied_by_syncs", pool_emptied_by_syncs},
              {"no_peer_access", no_peer_access},
              {"filling_grids", filling_grids},
              {"urgent_kernel", urgent_kernel<0>},
              {"priority_backwards", urgent_kernel<1>},
              {"small_upload_behind_large", small_upload_behind_large}});
}
