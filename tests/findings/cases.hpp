/// @file
/// What the pairs of faulty and fixed programs share. Run one as `PROGRAM CASE faulty|fixed`.
#pragma once

#include <cuda_runtime.h>
#include <nvtx3/nvToolsExt.h>

#include <chrono>
#include <cstdio>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "lab/cuda_check.hpp"
#include "lab/work.hpp"

namespace cases {

using namespace std::chrono_literals;

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

/// One block that runs for a set time and touches nothing.
static __global__ void spin(lab::WorkTime length) {
  if (threadIdx.x == 0) lab::spin_for(length);
}

/// The same, and then a write.
static __global__ void spin_and_write(lab::WorkTime length, int* out) {
  lab::spin_for(length);
  *out = 1;
}

/// Reads one element and writes another.
static __global__ void copy_one(const int* in, int* out) { *out = *in; }

/// The part of a case that is timed, as the NVTX range `job`.
struct Job {
  Job() { nvtxRangePushA("job"); }
  ~Job() { nvtxRangePop(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
};

// A case is a whole process, so what it creates lasts until that ends.

inline cudaStream_t stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t made = nullptr;
  CUDA_CHECK(cudaStreamCreateWithFlags(&made, flags));
  return made;
}

inline std::vector<cudaStream_t> streams(std::size_t count,
                                         unsigned flags = cudaStreamNonBlocking) {
  std::vector<cudaStream_t> made(count);
  for (cudaStream_t& each : made) each = stream(flags);
  return made;
}

inline cudaEvent_t event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t made = nullptr;
  CUDA_CHECK(cudaEventCreateWithFlags(&made, flags));
  return made;
}

inline int* on_device(std::size_t bytes) {
  int* memory = nullptr;
  CUDA_CHECK(cudaMalloc(&memory, bytes));
  return memory;
}

inline int* pinned(std::size_t bytes) {
  int* memory = nullptr;
  CUDA_CHECK(cudaMallocHost(&memory, bytes));
  return memory;
}

inline int* managed(std::size_t bytes) {
  int* memory = nullptr;
  CUDA_CHECK(cudaMallocManaged(&memory, bytes));
  return memory;
}

inline void upload(int* to, const int* from, std::size_t bytes, cudaStream_t in) {
  CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, in));
}

inline void download(int* to, const int* from, std::size_t bytes, cudaStream_t in) {
  CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, in));
}

/// Makes `later`'s future work wait for `earlier`'s work so far.
inline void order(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t done = event();
  CUDA_CHECK(cudaEventRecord(done, earlier));
  CUDA_CHECK(cudaStreamWaitEvent(later, done, 0));
}

inline void finish() { CUDA_CHECK(cudaDeviceSynchronize()); }

/// A faulty program and its fixed twin.
struct Case {
  std::string_view name;
  void (*run)(bool fixed);
};

/// Runs the case that the arguments name, after `load_kernels`.
inline int run(int argc, char** argv, void (*load_kernels)(), std::initializer_list<Case> all) {
  const std::string_view version = argc == 3 ? argv[2] : "";
  for (const Case& each : all) {
    if ((version != "faulty" && version != "fixed") || each.name != argv[1]) continue;
    try {
      lab::load(spin);
      lab::load(spin_and_write);
      lab::load(copy_one);
      load_kernels();
      each.run(version == "fixed");
      finish();
      return 0;
    } catch (const lab::Stop& stop) {
      std::fprintf(stderr, "%s\n", stop.what());
      return 1;
    }
  }
  std::fprintf(stderr, "usage: %s CASE faulty|fixed\n", argv[0]);
  return 2;
}

}  // namespace cases
