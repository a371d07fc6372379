/// @file
/// What the tests of libraries need to tell which stream some work is in, and who waits for it.
#pragma once

#include <random>
#include <vector>

#include "../sim_device/cases.cuh"

namespace cases {

/// A stream with no tie to the default one. It lasts until the program ends.
inline cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
  return stream;
}

/// Pinned memory, which lasts until the program ends.
template <class T>
T* pinned(std::size_t count) {
  T* memory = nullptr;
  REQUIRE(cudaMallocHost(&memory, count * sizeof(T)) == cudaSuccess);
  return memory;
}

/// Numbers from -500 to 499 in no order, the same each time.
inline std::vector<int> scrambled(std::size_t count) {
  std::minstd_rand random;
  std::vector<int> numbers(count);
  for (int& number : numbers) number = static_cast<int>(random() % 1000) - 500;
  return numbers;
}

/// Takes about a tenth of a second.
static __global__ void linger() {
  for (int i = 0; i < 100; ++i) __nanosleep(1'000'000);
}

/// Keeps a stream busy for much longer than any call takes.
inline void hold(cudaStream_t stream) { linger<<<1, 1, 0, stream>>>(); }

/// Whether a stream has work that has not ended.
inline bool is_busy(cudaStream_t stream) { return cudaStreamQuery(stream) == cudaErrorNotReady; }

/// What the host has waited for when a call returns.
enum class Waits { Nothing, ItsStream, OtherStreamsToo };

/// Makes `call` with a stream that is busy, beside another that is busy for longer.
template <class Call>
Waits what_waits(Call call) {
  cudaStream_t own = new_stream();
  cudaStream_t other = new_stream();
  hold(own);
  call(own);  // A kernel's first launch loads it, which may wait.
  finish();
  hold(own);
  hold(other);
  hold(other);
  cudaEvent_t held = nullptr;
  REQUIRE(cudaEventCreate(&held) == cudaSuccess && cudaEventRecord(held, own) == cudaSuccess);
  call(own);
  Waits waits = is_busy(other) ? Waits::ItsStream : Waits::OtherStreamsToo;
  if (cudaEventQuery(held) == cudaErrorNotReady) waits = Waits::Nothing;
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess && cudaEventDestroy(held) == cudaSuccess);
  cudaGetLastError();
  return waits;
}

/// How long the work takes that `call` puts in the default stream, the second time.
template <class Call>
double seconds_of(Call call) {
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  REQUIRE(cudaEventCreate(&start) == cudaSuccess && cudaEventCreate(&end) == cudaSuccess);
  call();
  hold(nullptr);
  cudaEventRecord(start);
  call();
  cudaEventRecord(end);
  finish();
  float milliseconds = 0;
  REQUIRE(cudaEventElapsedTime(&milliseconds, start, end) == cudaSuccess);
  return milliseconds / 1000.0;
}

}  // namespace cases
