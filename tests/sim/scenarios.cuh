/// @file
/// Programs that are judged from outside: by their messages, their trace or the time they cost.
#pragma once

#include <nvtx3/nvToolsExt.h>

#include <mutex>
#include <thread>

#include "conformance/newer_calls.cuh"
#include "conformance/nodes.cuh"
#include "host_cases.cuh"

namespace cases {

static __global__ void greet() { printf("hello from the device\n"); }

CASE(read_device_pointer) {
  const int* data = new_device(4);
  std::printf("%d\n", data[2]);
}

CASE(write_freed_pinned_memory) {
  int* data = new_pinned(ints);
  CUDA_CHECK(cudaFreeHost(data));
  data[ints / 2] = 1;
  CUDA_CHECK(cudaDeviceSynchronize());
}

CASE(copy_past_the_end) { send(new_device(ints) + 1, new_pinned(ints), nullptr); }

CASE(free_registered_memory_in_flight) {
  int* device = new_device(ints);
  auto* const host = new std::vector<int>(ints);
  CUDA_CHECK(cudaHostRegister(host->data(), megabyte, cudaHostRegisterDefault));
  send(host->data(), device, nullptr);
  delete host;
  CUDA_CHECK(cudaDeviceSynchronize());
}

CASE(end_during_a_host_function) {
  const auto linger = [](void*) {
    rest(1s);
    std::puts("ran after the end");
  };
  CUDA_CHECK(cudaLaunchHostFunc(nullptr, linger, nullptr));
  rest(1ms);
}

CASE(deadlock) {
  static std::mutex mutex;
  const std::lock_guard held(mutex);
  CUDA_CHECK(cudaLaunchHostFunc(nullptr, [](void*) { mutex.lock(); }, nullptr));
  CUDA_CHECK(cudaDeviceSynchronize());
}

CASE(print_with_a_sync) {
  greet<<<1, 1>>>();
  CUDA_CHECK(cudaDeviceSynchronize());
}

CASE(print_without_a_sync) { greet<<<1, 1>>>(); }

CASE(copy_both_ways) {
  int* host = new_pinned(80 * ints);
  int* device = new_device(80 * ints);
  const auto streams = new_streams(2);
  const auto time_of = [&](std::size_t upload_megabytes, std::size_t download_megabytes) {
    return host_time([&] {
      send(device, host, streams[0], upload_megabytes);
      send(host + (40 * ints), device + (40 * ints), streams[1], download_megabytes);
      CUDA_CHECK(cudaDeviceSynchronize());
    });
  };
  std::printf("both ways take %.1f times as long as one after the other\n",
              time_of(40, 40) / (time_of(40, 0) + time_of(0, 40)));
}

CASE(print_order_of_unordered_work) {
  int* log = new_device();
  for (int digit = 1; digit <= 3; ++digit) append(new_stream(), log, digit);
  std::printf("%d\n", final_value(log));
}

CASE(use_everything) {
  int* host = new_pinned(ints);
  int* device = new_device(ints);
  const auto streams = new_streams(3);
  std::mutex mutex;
  nvtxRangePushA("the job");
  on_threads(3, [&](int thread) {
    const std::lock_guard guard(mutex);
    host[thread] = thread;
    append(streams[thread], device + thread, 1, 1ms);
  });
  send(host, device, nullptr);
  CUDA_CHECK(cudaLaunchHostFunc(nullptr, [](void* data) { static_cast<int*>(data)[5] = 1; }, host));
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
  }
  nvtxRangePop();
  EXPECT_STATUS(cudaSetDevice(9), cudaErrorInvalidDevice);
  static_cast<void>(cudaGetLastError());
  append(nullptr, device, 2);  // Still pending at the exit.
}

/// Asks for clusters of two blocks.
CASE(launch_clusters) {
  cudaLaunchAttributeValue pairs{};
  pairs.clusterDim = {2, 1, 1};
  EXPECT_STATUS(launch_with(cudaLaunchAttributeClusterDimension, pairs, nullptr, 2, hold, 0ns),
                cudaErrorNotSupported);
}

/// Loops in a graph on a value that nothing changes.
CASE(loop_with_no_kernel) {
  cudaGraph_t graph = new_graph();
  add_conditional(graph, {}, new_condition(graph, 1), cudaGraphCondTypeWhile);
  value_after(executable_of(graph), new_device());
}

/// Issues OPERATIONS operations of all kinds on 16 streams.
CASE(issue_many_operations) {
  const char* const wanted = std::getenv("OPERATIONS");
  const std::size_t rounds = std::stoul(wanted != nullptr ? wanted : "100") / 5;
  const auto streams = new_streams(16);
  int* host = new_pinned(streams.size());
  int* device = new_device(streams.size());
  cudaEvent_t event = new_event(cudaEventDisableTiming);
  for (std::size_t round = 0; round < rounds; ++round) {
    const std::size_t own = round % streams.size();
    CUDA_CHECK(cudaStreamWaitEvent(streams[own], event, 0));
    CUDA_CHECK(
        cudaMemcpyAsync(device + own, host + own, sizeof(int), cudaMemcpyDefault, streams[own]));
    lab::work_for<<<1, 1, 0, streams[own]>>>(0ns, reinterpret_cast<unsigned*>(device + own));
    CUDA_CHECK(
        cudaMemcpyAsync(host + own, device + own, sizeof(int), cudaMemcpyDefault, streams[own]));
    CUDA_CHECK(cudaEventRecord(event, streams[own]));
  }
  CUDA_CHECK(cudaDeviceSynchronize());
  EXPECT(host[streams.size() - 1] == static_cast<int>(rounds / streams.size()));
}

}  // namespace cases
