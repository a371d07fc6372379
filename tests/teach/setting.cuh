/// @file
/// The names that the lessons' questions use, as docs/questions.md describes them.
#pragma once

#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <lab/cuda_check.hpp>
#include <lab/host_work.hpp>
#include <lab/spin.hpp>
#include <lab/work.hpp>
#include <thread>

using namespace std::chrono_literals;

constexpr std::size_t n = 1'000'000;  // 1 ms on the link of setting.profile.
constexpr unsigned full = 8;          // Its four multiprocessors hold two such blocks each.

cudaStream_t s1, s2, s3;
cudaEvent_t e, start, stop;
cudaGraph_t graph;
cudaGraphExec_t exec;
char *gpu, *pinned, *pageable;
int *x, *y, *managed;

__device__ void work(lab::WorkTime time, const volatile int* data) {
  constexpr std::size_t page = 65536 / sizeof(int);
  for (std::size_t i = 0; data != nullptr && i < n / sizeof(int); i += page) (void)(data[i] + 0);
  lab::spin_for(time);
}

__global__ void A(lab::WorkTime time, const int* data = nullptr) { work(time, data); }
__global__ void B(lab::WorkTime time, const int* data = nullptr) { work(time, data); }
__global__ void C(lab::WorkTime time, const int* data = nullptr) { work(time, data); }
__global__ void D(lab::WorkTime time, const int* data = nullptr) { work(time, data); }
__global__ void set(int* to, int value) { *to = value; }
__global__ void copy(int* to, const int* from) { *to = *from; }

void cpu_work(lab::Milliseconds length) {
  nvtxRangePushA("CPU");
  lab::host_work_for(length);
  nvtxRangePop();
}

void save(void* /*unused*/) { lab::host_work_for(2ms); }

void load_kernels() {
  for (const auto kernel : {A, B, C, D}) lab::load(kernel);
  lab::load(set);
  lab::load(copy);
}

template <typename Step>
void on_each_device(Step step) {
  for (const int device : {1, 0}) {
    CUDA_CHECK(cudaSetDevice(device));
    step();
  }
}

/// Sets the names up, and runs a question's code in the NVTX range "question".
void ask(void (*question)()) {
  on_each_device(load_kernels);
  for (cudaStream_t* stream : {&s1, &s2, &s3}) CUDA_CHECK(cudaStreamCreate(stream));
  for (cudaEvent_t* event : {&e, &start, &stop}) CUDA_CHECK(cudaEventCreate(event));
  for (int** one : {&x, &y}) CUDA_CHECK(cudaMalloc(one, sizeof(int)));
  CUDA_CHECK(cudaMalloc(&gpu, 8 * n));
  CUDA_CHECK(cudaMemset(gpu, 0, 8 * n));
  CUDA_CHECK(cudaMallocHost(&pinned, 8 * n));
  CUDA_CHECK(cudaMallocManaged(&managed, n));
  pageable = static_cast<char*>(std::calloc(8, n));
  std::memset(pinned, 0, 8 * n);
  std::memset(managed, 0, n);
  CUDA_CHECK(cudaDeviceSynchronize());

  nvtxRangePushA("question");
  question();
  CUDA_CHECK(cudaGetLastError());
  on_each_device([] { CUDA_CHECK(cudaDeviceSynchronize()); });
  nvtxRangePop();
}
