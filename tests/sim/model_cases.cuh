/// @file
/// Each mechanism of the device model, against times worked out from round.profile.
#pragma once

#include <algorithm>
#include <thread>

#include "conformance/driver_calls.cuh"
#include "conformance/newer_calls.cuh"
#include "conformance/nodes.cuh"
#include "timing.cuh"

namespace cases {

static __global__ void add_one(int* data, std::size_t count) {
  const std::size_t i = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (i < count) data[i] += 1;
}

inline void add_one_to_all(int* data) { add_one<<<(ints + 1023) / 1024, 1024>>>(data, ints); }

inline void issue_chains(const std::vector<cudaStream_t>& streams,
                         cudaEvent_t after_each = nullptr) {
  for (cudaStream_t stream : streams) {
    for (int link = 0; link < 4; ++link) busy(stream);
    if (after_each != nullptr) CUDA_CHECK(cudaEventRecord(after_each, stream));
  }
}

CASE(the_link_is_full_duplex_and_each_direction_is_a_queue) {
  int* host = new_pinned(4 * ints);
  int* device = new_device(4 * ints);
  const auto streams = new_streams(2);
  EXPECT_SPAN(1, send(device, host, streams[0]));
  EXPECT_SPAN(2, send(device, host, streams[0]); send(device + ints, host + ints, streams[1]));
  EXPECT_SPAN(1.25, send(device, host, streams[0]); send(host + ints, device + ints, streams[1]));
  EXPECT_SPAN(3.25, send(device, host, streams[0]);
              send(host + ints, device + ints, streams[1], 3));
}

CASE(a_copy_engine_serves_the_oldest_call_first) {
  int* host = new_pinned(3 * ints);
  int* device = new_device(3 * ints);
  const auto streams = new_streams(2);
  send(device, host, streams[0]);
  send(device + ints, host + ints, streams[0]);
  send(device + (2 * ints), host + (2 * ints), streams[1]);
  EXPECT_TAKES(2, CUDA_CHECK(cudaStreamSynchronize(streams[0])));
}

CASE(a_copy_overlaps_a_kernel_of_another_stream_only) {
  int* host = new_pinned(ints);
  int* device = new_device(ints);
  const auto streams = new_streams(2);
  EXPECT_SPAN(2, busy(streams[0]); send(device, host, streams[0]));
  EXPECT_SPAN(1, busy(streams[0]); send(device, host, streams[1]));
}

CASE(pageable_copies_are_slow_and_hold_the_host) {
  std::vector<int> host(2 * ints);
  int* device = new_device(2 * ints);
  cudaStream_t stream = new_stream();
  busy(stream, 10ms);
  EXPECT_TAKES(4, send(device, host.data(), stream));  // It fits the staging buffer.
  EXPECT_TAKES(6 + 1 + 8, send(device, host.data(), stream, 2));
  EXPECT_TAKES(2, send(host.data(), device, stream));
}

CASE(staging_the_same_bytes_again_is_faster) {
  std::vector<int> host(2 * ints);
  int* device = new_device(ints);
  cudaStream_t stream = new_stream();
  EXPECT_TAKES(4, send(device, host.data(), stream));
  EXPECT_TAKES(2, send(device, host.data(), stream));
  EXPECT_TAKES(4, send(device, host.data() + ints, stream));
}

CASE(blocks_run_in_waves) {
  const auto streams = new_streams(2);
  EXPECT_SPAN(1, busy(streams[0], 1ms, 8));
  EXPECT_SPAN(2, busy(streams[0], 1ms, 9));
  EXPECT_SPAN(1, busy(streams[0], 1ms, 4); busy(streams[1], 1ms, 4));
  EXPECT_SPAN(2, busy(streams[0], 1ms, 8); busy(streams[1], 1ms, 8));
}

CASE(a_kernel_takes_as_long_as_its_bytes_need) {
  int* data = new_device(ints);
  EXPECT_SPAN(1, add_one_to_all(data));
}

CASE(zero_copy_goes_over_the_link) {
  int* data = new_pinned(ints);
  EXPECT_SPAN(2.5, add_one_to_all(data));  // Both ways, at a kernel's own duplex speed.
  EXPECT(std::count(data, data + ints, 1) == ints);
}

CASE(priority_overtakes_waiting_blocks_but_not_running_ones) {
  cudaStream_t background = new_stream();
  cudaStream_t equal = new_stream();
  cudaStream_t urgent = nullptr;
  CUDA_CHECK(cudaStreamCreateWithPriority(&urgent, cudaStreamDefault, -1));
  for (const auto& [stream, expected] : {std::pair{equal, 10.5}, std::pair{urgent, 1.5}}) {
    CUDA_CHECK(cudaDeviceSynchronize());
    busy(background, 1ms, 80);
    cudaStream_t chosen = stream;
    EXPECT_TAKES(expected, busy(chosen, 500us); CUDA_CHECK(cudaStreamSynchronize(chosen)));
  }
}

CASE(a_launch_or_a_node_has_a_priority_of_its_own) {
  cudaStream_t background = new_stream();
  cudaStream_t stream = new_stream();
  const cudaLaunchAttributeValue urgent = most_urgent();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = add_kernel(graph, {}, hold, lab::WorkTime(500us));
  CUDA_CHECK(cudaGraphKernelNodeSetAttribute(node, cudaLaunchAttributePriority, &urgent));
  for (const auto& [flags, expected] :
       {std::pair<int, double>{0, 10.5}, {cudaGraphInstantiateFlagUseNodePriority, 1.5}}) {
    cudaGraphExec_t executable = executable_of(graph, flags);
    busy(background, 1ms, 80);
    EXPECT_TAKES(expected, cudaGraphLaunch(executable, stream); cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  busy(background, 1ms, 80);
  EXPECT_TAKES(1.5, launch_with(cudaLaunchAttributePriority, urgent, stream, 1, hold, 500us);
               cudaStreamSynchronize(stream));
}

CASE(a_connection_stalls_at_its_head) {
  const auto streams = new_streams(8);
  EXPECT_SPAN(4, issue_chains({streams.begin(), streams.begin() + 4}));
  EXPECT_SPAN(7, issue_chains(streams));
  EXPECT_SPAN(8, issue_chains(streams, new_event()));
  EXPECT_SPAN(4, for (int i = 0; i < 32; ++i) busy(streams[i % 8]));
}

CASE(the_environment_sets_the_number_of_connections) {
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1);
  const auto streams = new_streams(4);
  EXPECT_SPAN(13, issue_chains(streams));
  EXPECT_SPAN(1, for (cudaStream_t stream : streams) busy(stream));
}

CASE(a_full_queue_holds_the_host) {
  cudaStream_t stream = new_stream();
  EXPECT_TAKES(100 - 64, for (int i = 0; i < 100; ++i) busy(stream));
}

CASE(host_functions_share_one_thread) {
  const auto streams = new_streams(3);
  EXPECT_SPAN(6, for (cudaStream_t stream : streams)
                     CUDA_CHECK(cudaLaunchHostFunc(stream, [](void*) { rest(2ms); }, nullptr)));
}

CASE(the_thread_of_host_functions_falls_asleep_when_idle) {
  const auto call_after = [](std::chrono::microseconds pause) {
    std::this_thread::sleep_for(pause);
    return host_time([] {
      CUDA_CHECK(cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr));
      CUDA_CHECK(cudaDeviceSynchronize());
    });
  };
  call_after(0us);
  expect_time(0.01, call_after(2ms) - call_after(500us), __FILE__, __LINE__);
}

CASE(a_first_launch_waits_to_load_its_kernel) {
  setenv("CUDA_MODULE_LOADING", "LAZY", 1);
  int* log = new_device();
  const auto streams = new_streams(2);
  EXPECT_SPAN(2, busy(streams[0]); append(streams[1], log, 1, 1ms));
  EXPECT_SPAN(1, busy(streams[0]); append(streams[1], log, 1, 1ms));
  busy(streams[0]);
  EXPECT_TAKES(0, lab::do_nothing<<<1, 1, 0, streams[1]>>>());  // The host does not wait.
}

CASE(launches_can_be_made_blocking) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  cudaStream_t stream = new_stream();
  EXPECT_TAKES(1, busy(stream));
}

CASE(managed_pages_move_by_fault_or_by_prefetch) {
  int* data = nullptr;
  CUDA_CHECK(cudaMallocManaged(&data, megabyte));
  EXPECT_TAKES(1, std::memset(data, 0, megabyte));
  EXPECT_SPAN(10 + 1, add_one_to_all(data));
  EXPECT_SPAN(1, add_one_to_all(data));
  EXPECT_TAKES(5 + 1, std::memset(data, 0, megabyte));
  EXPECT_SPAN(2 + 1,
              CUDA_CHECK(cudaMemPrefetchAsync(data, megabyte, {cudaMemLocationTypeDevice, 0}, 0));
              add_one_to_all(data));
  EXPECT_SPAN(4, CUDA_CHECK(cudaMemPrefetchAsync(data, megabyte, {cudaMemLocationTypeHost, 0}, 0)));
  EXPECT_TAKES(1, std::memset(data, 0, megabyte));
}

CASE(the_pool_stays_warm_up_to_its_threshold) {
  cudaStream_t stream = new_stream();
  const auto cycle = [stream] {
    void* data = nullptr;
    CUDA_CHECK(cudaMallocAsync(&data, megabyte, stream));
    CUDA_CHECK(cudaFreeAsync(data, stream));
  };
  EXPECT_SPAN(1 + 0.5, cycle(); cycle());  // The sync at the end trims it.
  cudaMemPool_t pool = nullptr;
  std::uint64_t bytes = megabyte;
  CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
  EXPECT_SPAN(1, cycle());
  EXPECT_SPAN(0, cycle());
  CUDA_CHECK(cudaMemPoolTrimTo(pool, 0));
  CUDA_CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
  EXPECT(bytes == 0);
}

CASE(a_graph_saves_the_cost_of_its_launches) {
  cudaStream_t stream = new_stream();
  const auto issue = [stream] {
    for (int i = 0; i < 200; ++i) lab::do_nothing<<<1, 1, 0, stream>>>();
  };
  EXPECT_SPAN(0.2, issue());
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  issue();
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  CUDA_CHECK(cudaGraphInstantiate(&executable, graph, nullptr, nullptr, 0));
  EXPECT_SPAN(0, CUDA_CHECK(cudaGraphLaunch(executable, stream)));
}

CASE(a_loop_in_a_graph_takes_its_longest_branch_each_round) {
  int* left = new_device();
  cudaGraph_t graph = new_graph();
  const cudaGraphConditionalHandle handle = new_condition(graph, 1);
  cudaGraph_t body =
      add_conditional(graph, {add_fill(graph, {}, left, 4)}, handle, cudaGraphCondTypeWhile)
          .bodies[0];
  add_kernel(body, {}, hold, lab::WorkTime(1ms));
  add_kernel(body, {}, hold, lab::WorkTime(2ms));
  add_kernel(body, {}, count_down, handle, left);
  cudaGraphExec_t executable = executable_of(graph);
  EXPECT_SPAN(8, EXPECT_TAKES(0, CUDA_CHECK(cudaGraphLaunch(executable, nullptr))));
}

CASE(devices_work_side_by_side_and_peers_copy_faster) {
  int* first = new_device(ints);
  CUDA_CHECK(cudaSetDevice(1));
  int* second = new_device(ints);
  EXPECT_SPAN(1, cudaSetDevice(0); busy(nullptr, 1ms, 8); cudaSetDevice(1); busy(nullptr, 1ms, 8));
  EXPECT_SPAN(2, CUDA_CHECK(cudaMemcpyPeerAsync(second, 1, first, 0, megabyte)));
  CUDA_CHECK(cudaDeviceEnablePeerAccess(0, 0));
  EXPECT_SPAN(0.5, CUDA_CHECK(cudaMemcpyPeerAsync(second, 1, first, 0, megabyte)));
}

CASE(fresh_device_memory_is_poisoned_however_large) {
  for (const std::size_t count : {std::size_t{3}, (std::size_t{8} << 30U) + 5}) {
    int* data = nullptr;
    CUDA_CHECK(cudaMalloc(&data, count * sizeof(int)));
    EXPECT(final_value(data) == -1 && final_value(data + (count / 2)) == -1 &&
           final_value(data + count - 1) == -1);
    CUDA_CHECK(cudaFree(data));
  }
}

CASE(addresses_are_reused_once_an_arena_is_used_up) {
  int* kept = nullptr;
  CUDA_CHECK(cudaMallocHost(&kept, sizeof(int)));
  *kept = 7;
  for (int round = 0; round < 40; ++round) {
    char* data = nullptr;
    CUDA_CHECK(cudaMallocHost(&data, std::size_t{100} << 30U));
    std::memset(data, 0, 1024);
    CUDA_CHECK(cudaFreeHost(data));
  }
  EXPECT(*kept == 7);
}

CASE(a_racing_kernel_meets_a_copy_half_done) {
  int* host = new_pinned(ints);
  int* device = new_device(ints);
  std::fill_n(host, ints, 5);
  const auto streams = new_streams(2);
  send(device, host, streams[0]);
  append(streams[1], device, 1, 500us);
  append(streams[1], device + ints - 1, 1);
  EXPECT(final_value(device) == 51 && final_value(device + ints - 1) == 5);
}

CASE(a_reset_forgets_a_fault_and_all_resources) {
  cudaStream_t stream = new_stream();
  int* data = new_device();
  append(stream, nullptr, 1);
  EXPECT_STATUS(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  CUDA_CHECK(cudaDeviceReset());
  EXPECT_STATUS(cudaStreamQuery(stream), cudaErrorInvalidResourceHandle);
  EXPECT_STATUS(cudaFree(data), cudaErrorInvalidValue);
  EXPECT(final_value(new_device()) == 0);
}

CASE(the_device_reports_its_profile) {
  setenv("CUDA_VISIBLE_DEVICES", "1,7,0", 1);
  cudaDeviceProp properties{};
  int count = 0;
  int blocks = 0;
  int threads = 0;
  CUDA_CHECK(cudaGetDeviceCount(&count));
  CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(count == 1 && std::string(properties.name) == "Simulated round");
  EXPECT(properties.multiProcessorCount == 4 && attribute(cudaDevAttrAsyncEngineCount) == 2);
  CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add_one));
  EXPECT(blocks == 8 && threads == 1024);
}

CASE(a_batch_costs_the_host_less_unless_it_stays_on_the_device) {
  constexpr std::size_t count = 50;
  int* host = new_pinned(count);
  int* device = new_device(2 * count);
  cudaStream_t stream = new_stream();
  const auto time_from = [&](int* source) {
    std::vector<void*> to;
    std::vector<void*> from;
    for (std::size_t i = 0; i < count; ++i) {
      to.push_back(device + i);
      from.push_back(source + i);
    }
    return host_time(
        [&] { CUDA_CHECK(copy_batch(to, from, cudaMemcpySrcAccessOrderStream, stream)); });
  };
  const double on_device = time_from(device + count);
  const double saved = on_device - time_from(host);
  constexpr double device_copies = count * 300e-6;
  constexpr double one_batch = 100e-6 + ((count - 1) * 50e-6);
  EXPECT(std::abs(saved - (device_copies - one_batch)) < 2e-4);
}

/// Works for as long before its sync as after it, and triggers before step `trigger`.
static __global__ void two_halves(int trigger, lab::WorkTime half) {
  if (trigger == 0) cudaTriggerProgrammaticLaunchCompletion();
  lab::spin_for(half);
  cudaGridDependencySynchronize();
  if (trigger == 1) cudaTriggerProgrammaticLaunchCompletion();
  lab::spin_for(half);
}

CASE(a_programmatic_launch_starts_at_the_trigger_if_there_is_room) {
  cudaStream_t stream = new_stream();
  const auto chain = [&](int trigger, unsigned blocks) {
    for (int i = 0; i < 4; ++i) launch_early(stream, blocks, two_halves, trigger, 1ms);
  };
  EXPECT_SPAN(5, chain(0, 1));
  EXPECT_SPAN(5, chain(1, 1));
  EXPECT_SPAN(8, chain(2, 1));
  EXPECT_SPAN(8, chain(0, 8));
  EXPECT_SPAN(4, two_halves<<<1, 1, 0, stream>>>(0, 1ms); two_halves<<<1, 1, 0, stream>>>(0, 1ms));
}

CASE(a_green_context_has_only_its_own_places) {
  const CUdevResource all = all_multiprocessors();
  Split split;
  unsigned groups = 1;
  DRIVER_CHECK(cuDevSmResourceSplitByCount(&split.few, &groups, &all, &split.rest,
                                           CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, 2));
  cudaStream_t one = new_green_stream(new_green_context(split.few));
  cudaStream_t twin = new_green_stream(new_green_context(split.few));
  cudaStream_t other = new_green_stream(new_green_context(split.rest));
  EXPECT_SPAN(2, busy(one, 1ms, 8));
  EXPECT_SPAN(2, busy(one, 1ms, 4); busy(twin, 1ms, 4));
  EXPECT_SPAN(3, busy(one, 1ms, 12); busy(other, 3ms, 4));
  EXPECT_SPAN(2, busy(nullptr, 1ms, 8); busy(one));
}

}  // namespace cases
