/// @file
/// What the tests of libraries need to tell which stream some work is in, and who waits for it.
#pragma once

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

/// Takes about a tenth of a second.
static __global__ void linger() {
  for (int i = 0; i < 100; ++i) __nanosleep(1'000'000);
}

/// Keeps a stream busy for much longer than any call takes.
inline void hold(cudaStream_t stream) { linger<<<1, 1, 0, stream>>>(); }

/// Whether a stream has work that has not ended.
inline bool is_busy(cudaStream_t stream) { return cudaStreamQuery(stream) == cudaErrorNotReady; }

}  // namespace cases
