/// @file
/// Times kernels one by one, and prints the times as JSON, the same way on a GPU and the simulator.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <list>
#include <string>
#include <type_traits>
#include <vector>

#include "lab/buffers.hpp"
#include "lab/cuda_check.hpp"
#include "lab/handles.hpp"
#include "lab/spin.hpp"
#include "lab/statistics.hpp"

namespace streams::fidelity {

/// The thread's place in a grid of one dimension.
__device__ __forceinline__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

/// Scrambles the bits of `x`.
__device__ __forceinline__ unsigned scrambled(unsigned x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// Fills `values` with numbers from 0 up to `bound`.
template <class T>
__global__ void draw(T* values, int count, unsigned bound, unsigned seed) {
  for (int i = place(); i < count; i += gridDim.x * blockDim.x) {
    const unsigned bits = scrambled(i + seed);
    values[i] = std::is_integral_v<T> ? T(bits % bound) : T((bits >> 8) * 0x1p-24F * bound);
  }
}

/// Keeps the device busy while the host issues what is to be timed.
static __global__ void hold(lab::WorkTime length) { lab::spin_for(length); }

/// One run of a program's kernels.
class Suite {
 public:
  Suite() {
    cudaDeviceProp device{};
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    simulated_ = std::string(device.name).rfind("Simulated ", 0) == 0;
    std::printf(R"({"version":1,"device":"%s","simulated":%s,"kernels":[)", device.name,
                simulated_ ? "true" : "false");
  }

  /// Random numbers from 0 up to `bound`, on the device until the end of the next time().
  template <class T = float>
  T* random(int count, unsigned bound = 1) {
    T* const values = room<T>(count);
    draw<<<256, 256>>>(values, count, bound, 0x9e3779b9U * buffers_.size());
    return values;
  }

  /// The same for zeros.
  template <class T = float>
  T* room(int count) {
    char* const bytes = buffers_.emplace_back(count * sizeof(T)).data();
    CUDA_CHECK(cudaMemset(bytes, 0, count * sizeof(T)));
    return reinterpret_cast<T*>(bytes);
  }

  /// The same for a copy of `values`.
  template <class T>
  T* copy(const std::vector<T>& values) {
    T* const data = room<T>(values.size());
    CUDA_CHECK(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return data;
  }

  /// Prints the median time between two events around a launch that follows one like it.
  template <class... Parameter, class... Argument>
  void time(const char* kind, const char* name, void (*kernel)(Parameter...), dim3 grid, dim3 block,
            Argument... arguments) {
    const lab::Event start(cudaEventDefault);
    const lab::Event end(cudaEventDefault);
    std::vector<double> times(simulated_ ? 1 : 31);
    for (double& time : times) {
      hold<<<1, 1>>>(std::chrono::microseconds(500));
      kernel<<<grid, block>>>(arguments...);
      CUDA_CHECK(cudaEventRecord(start.get()));
      kernel<<<grid, block>>>(arguments...);
      CUDA_CHECK(cudaEventRecord(end.get()));
      CUDA_CHECK(cudaGetLastError());
      CUDA_CHECK(cudaDeviceSynchronize());
      float milliseconds = 0;
      CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
      time = milliseconds;
    }
    std::printf("%s\n{\"class\":\"%s\",\"name\":\"%s\",\"ms\":%.5f}", separator_, kind, name,
                lab::Distribution(times).median());
    separator_ = ",";
    buffers_.clear();
  }

  /// The whole of a program's main().
  static int run(void (*time_all)(Suite&)) {
    try {
      Suite suite;
      time_all(suite);
      std::puts("\n]}");
      return 0;
    } catch (const lab::Stop& stop) {
      std::fprintf(stderr, "%s\n", stop.what());
      return static_cast<int>(stop.status());
    }
  }

 private:
  bool simulated_ = false;
  const char* separator_ = "";
  std::list<lab::DeviceBuffer<char>> buffers_;
};

}  // namespace streams::fidelity
