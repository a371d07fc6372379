/// @file
/// Cooperative launches, and the barrier of a whole grid.
#pragma once

#include <cooperative_groups.h>

#include "newer_calls.cuh"
#include "nodes.cuh"

namespace cases {

/// In each round, every block takes the next block's number. Each thread then adds up those that
/// it has seen, once from a variable of its own and once from shared memory.
static __global__ void pass_numbers_on(int* numbers, int* total, int rounds) {
  __shared__ int seen_by_block;
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  int number = static_cast<int>(blockIdx.x);
  int seen = 0;
  if (threadIdx.x == 0) seen_by_block = 0;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == blockDim.x - 1) numbers[blockIdx.x] = number;
    grid.sync();
    number = numbers[(blockIdx.x + 1) % gridDim.x];
    seen += number;
    if (threadIdx.x == 0) seen_by_block += number;
    grid.sync();
  }
  const bool is_right = number == static_cast<int>((blockIdx.x + rounds) % gridDim.x);
  if (is_right && seen == seen_by_block && grid.is_valid()) atomicAdd(total, 1);
}

/// The most blocks of that kernel that the device holds at once.
inline int resident_blocks(int threads) {
  needs(attribute(cudaDevAttrCooperativeLaunch) != 0, "cooperative launches");
  int each = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, pass_numbers_on, threads, 0));
  return each * attribute(cudaDevAttrMultiProcessorCount);
}

/// Launches it cooperatively.
inline cudaError_t pass_on(int blocks, int threads, cudaStream_t stream, int* numbers, int* total,
                           int rounds) {
  void* arguments[] = {static_cast<void*>(&numbers), static_cast<void*>(&total), &rounds};
  return cudaLaunchCooperativeKernel(pass_numbers_on, blocks, threads, arguments, 0, stream);
}

CASE(a_grid_that_fills_the_device_meets_at_its_barrier) {
  const int blocks = resident_blocks(1024);
  int* numbers = new_device(blocks);
  int* total = new_device();
  CUDA_CHECK(pass_on(blocks, 1024, nullptr, numbers, total, 1));
  EXPECT(final_value(total) == blocks * 1024);
}

CASE(a_cooperative_grid_must_fit_the_device) {
  const int blocks = resident_blocks(256) + 1;
  int* total = new_device();
  EXPECT_STATUS(pass_on(blocks, 256, nullptr, new_device(blocks), total, 1),
                cudaErrorCooperativeLaunchTooLarge);
  EXPECT(final_value(total) == 0);
}

/// Holds its place on the device.
static __global__ void stay(lab::WorkTime length) { lab::spin_for(length); }

CASE(a_cooperative_grid_waits_for_room_for_all_its_blocks) {
  const int blocks = resident_blocks(32);
  int* numbers = new_device(blocks);
  int* total = new_device();
  stay<<<8, 1024, 0, new_stream()>>>(5ms);
  CUDA_CHECK(pass_on(blocks, 32, new_stream(), numbers, total, 1));
  EXPECT(final_value(total) == blocks * 32);
}

CASE(an_attribute_makes_a_launch_cooperative) {
  int* numbers = new_device(resident_blocks(1));
  int* total = new_device();
  cudaLaunchAttributeValue value{};
  value.cooperative = 1;
  CUDA_CHECK(launch_with(cudaLaunchAttributeCooperative, value, new_stream(), 7, pass_numbers_on,
                         numbers, total, 10));
  EXPECT(final_value(total) == 7);
}

CASE(a_captured_launch_stays_cooperative) {
  int* numbers = new_device(resident_blocks(40));
  int* total = new_device();
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_CHECK(pass_on(5, 40, stream, numbers, total, 3));
  CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
  EXPECT(value_after(executable_of(graph), total) == 5 * 40);

  cudaGraphNode_t node = nullptr;
  std::size_t count = 1;
  cudaKernelNodeParams params{};
  CUDA_CHECK(cudaGraphGetNodes(graph, &node, &count));
  CUDA_CHECK(cudaGraphKernelNodeGetParams(node, &params));
  params.gridDim = 2;
  CUDA_CHECK(cudaGraphKernelNodeSetParams(node, &params));
  EXPECT(value_after(executable_of(graph), total) == 7 * 40);
}

CASE(a_grid_barrier_in_a_plain_launch_is_a_fault) {
  pass_numbers_on<<<2, 32>>>(new_device(2), new_device(), 1);
  EXPECT_STATUS(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
}

}  // namespace cases
