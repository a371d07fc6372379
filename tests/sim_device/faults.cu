/// @file
/// Faulty kernels. Each must end with CUDA's error for its fault, and a line that gives the cause.

#include <cooperative_groups.h>

#include <cassert>
#include <vector>

#include "cases.cuh"

using cases::zeroed;

static void expect(cudaError_t error) { REQUIRE(cudaDeviceSynchronize() == error); }

static int* on_device(std::size_t count) {
  int* memory = nullptr;
  REQUIRE(cudaMalloc(&memory, count * sizeof(int)) == cudaSuccess);
  return memory;
}

__global__ void fill(int* values, int stride = 1) {
  values[static_cast<int>((blockIdx.x * blockDim.x) + threadIdx.x) * stride] = 1;
}

static void past_the_end() {
  fill<<<2, 64>>>(on_device(100));
  expect(cudaErrorIllegalAddress);
}

static void strided_past_the_end() {
  fill<<<1, 64>>>(on_device(100), 7);
  expect(cudaErrorIllegalAddress);
}

static void before_the_start() {
  fill<<<1, 2>>>(on_device(100), -1);
  expect(cudaErrorIllegalAddress);
}

static void after_free() {
  int* values = on_device(100);
  cudaFree(values);
  fill<<<1, 1>>>(values);
  expect(cudaErrorIllegalAddress);
}

static void null_pointer() {
  fill<<<1, 1>>>(nullptr);
  expect(cudaErrorIllegalAddress);
}

static void host_heap() {
  std::vector<int> values(1);
  fill<<<1, 1>>>(values.data());
  expect(cudaErrorIllegalAddress);
  REQUIRE(values[0] == 0);
}

static void host_stack() {
  int value = 0;
  fill<<<1, 1>>>(&value);
  expect(cudaErrorIllegalAddress);
}

static void host_global() {
  static int value = 0;
  fill<<<1, 1>>>(&value);
  expect(cudaErrorIllegalAddress);
}

static void misaligned() {
  fill<<<1, 1>>>(reinterpret_cast<int*>(reinterpret_cast<char*>(on_device(4)) + 2));
  expect(cudaErrorMisalignedAddress);
}

__global__ void clear(int* values, std::size_t bytes) { memset(values, 0, bytes); }

static void bulk_past_the_end() {
  clear<<<1, 1>>>(on_device(100), 401);
  expect(cudaErrorIllegalAddress);
}

__global__ void use_dynamic_shared(int* out) {
  extern __shared__ int staged[];
  __syncthreads();
  staged[threadIdx.x] = 1;
  __syncthreads();
  *out = staged[0];
}

// The fault comes while other threads wait at a barrier.
static void shared_size_in_elements() {
  use_dynamic_shared<<<1, 64, 64>>>(on_device(1));
  expect(cudaErrorIllegalAddress);

  REQUIRE(cudaDeviceReset() == cudaSuccess);
  int* out = zeroed<int>(1);
  use_dynamic_shared<<<1, 64, 64 * sizeof(int)>>>(out);
  expect(cudaSuccess);
  REQUIRE(*out == 1);
}

__global__ void use_static_shared(int* out) {
  __shared__ int staged[10];
  staged[threadIdx.x * 12] = 1;
  __syncthreads();
  *out = staged[0];
}

static void past_static_shared() {
  use_static_shared<<<1, 2>>>(on_device(1));
  expect(cudaErrorIllegalAddress);
}

__global__ void insist([[maybe_unused]] unsigned limit) { assert(threadIdx.x < limit); }

static void assertion() {
  insist<<<1, 8>>>(5);
  expect(cudaErrorAssert);
}

__global__ void wait_for_ever(const volatile int* flag) {
  while (*flag == 0) {
  }
}

static void endless_wait() {
  wait_for_ever<<<1, 1>>>(zeroed<int>(1));
  expect(cudaErrorLaunchTimeout);
}

__global__ void shuffle_in_a_branch(int* out) {
  if (threadIdx.x < 16) *out = __shfl_sync(0xffffffff, 1, 0);
  __syncthreads();
}

static void mask_names_absent_lanes() {
  shuffle_in_a_branch<<<1, 32>>>(on_device(1));
  expect(cudaErrorLaunchTimeout);
}

__global__ void divide(int* out) { *out = 100 / (static_cast<int>(threadIdx.x) - 3); }

static void division_by_zero() {
  for (int round = 0; round < 2; ++round) {
    divide<<<1, 8>>>(on_device(1));
    expect(cudaErrorLaunchFailure);
    REQUIRE(cudaDeviceReset() == cudaSuccess);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): under test
__device__ __noinline__ unsigned descend(unsigned depth) {
  return depth == 0 ? 0 : descend(depth + 1) / depth;
}

__global__ void recurse(int* out) {
  __syncthreads();
  if (threadIdx.x == 1) *out = static_cast<int>(descend(threadIdx.x));
}

static void stack_overflow() {
  recurse<<<1, 2>>>(on_device(1));
  expect(cudaErrorIllegalAddress);
}

__global__ void count_without_clearing(int* out) {
  __shared__ int count;
  atomicAdd(&count, 1);
  __syncthreads();
  *out = count;
}

// No error, but it must not give the right answer by luck.
static void uncleared_shared() {
  int* out = zeroed<int>(1);
  count_without_clearing<<<1, 32>>>(out);
  expect(cudaSuccess);
  REQUIRE(*out == -1 + 32);
}

__global__ void meet_without(unsigned absent_block, unsigned stray_thread) {
  if (blockIdx.x == absent_block) return;
  threadIdx.x == stray_thread ? __syncthreads() : cooperative_groups::this_grid().sync();
}

static void meet_in_vain(unsigned absent_block, unsigned stray_thread) {
  void* arguments[] = {&absent_block, &stray_thread};
  REQUIRE(cudaLaunchCooperativeKernel(meet_without, 3, 64, arguments) == cudaSuccess);
  expect(cudaErrorLaunchTimeout);
}

static void block_misses_grid_barrier() { meet_in_vain(1, 64); }
static void thread_misses_grid_barrier() { meet_in_vain(3, 5); }

__constant__ const int fixed_weights[2] = {1, 2};

static void copy_to_a_constant() {
  const int weights[2] = {3, 4};
  REQUIRE(cudaMemcpyToSymbol(fixed_weights, weights, sizeof weights) == cudaErrorInvalidValue);
}

int main(int argc, char** argv) {
  return cases::run(argc, argv,
                    {CASE(past_the_end),
                     CASE(strided_past_the_end),
                     CASE(before_the_start),
                     CASE(after_free),
                     CASE(null_pointer),
                     CASE(host_heap),
                     CASE(host_stack),
                     CASE(host_global),
                     CASE(misaligned),
                     CASE(bulk_past_the_end),
                     CASE(shared_size_in_elements),
                     CASE(past_static_shared),
                     CASE(assertion),
                     CASE(endless_wait),
                     CASE(mask_names_absent_lanes),
                     CASE(division_by_zero),
                     CASE(stack_overflow),
                     CASE(uncleared_shared),
                     CASE(copy_to_a_constant),
                     CASE(block_misses_grid_barrier),
                     CASE(thread_misses_grid_barrier)});
}
