/// @file
/// The micro-benchmarks behind `streamscope calibrate`. They print what they measure on the first
/// device as `key = value` lines of a profile. They share nothing with the lessons, which can
/// therefore test the model that this calibrates. A key may be printed more than once.
/// Usage: streamscope-benchmarks device|host
#include <cstdio>
#include <cstring>
#include <exception>
#include <string_view>

#include "calls.cuh"
#include "graphs.cuh"
#include "hardware.cuh"
#include "host.cuh"
#include "kernels.cuh"
#include "latencies.cuh"
#include "link.cuh"

namespace streams::calibrate {
namespace {

/// An idle card is clocked down, and takes a moment of work to come up to speed.
void warm_up() {
  hold<<<1, 1>>>(std::chrono::milliseconds(150));
  drain();
}

/// Everything that takes only one host thread.
void measure_device(const Bench& bench, const cudaDeviceProp& device, int count) {
  const LinkProbe link;
  ColdMemory pageable;
  // What drifts from moment to moment is sampled three times, between the slower benchmarks.
  double upload_speed = 0;
  const auto sample_what_drifts = [&] {
    upload_speed = link.measure_pinned(bench);
    link.measure_zero_copy(bench);
    measure_registering(bench, pageable);
    measure_graphs(bench);
    measure_streams(bench, measure_issuing(bench));
  };
  warm_up();
  sample_what_drifts();
  link.measure_pageable(bench, pageable);
  measure_kernels(bench);
  print_time("call.module_load", first_launch_cost<1, 2, 3, 4, 5>());
  measure_allocation(bench);
  measure_pool(bench);
  if (device.concurrentManagedAccess != 0) measure_managed(bench, pageable);
  sample_what_drifts();
  measure_latencies(bench, upload_speed);
  measure_batches(bench, upload_speed);
  if (count > 1) measure_peers(bench);
  sample_what_drifts();
}

int measure(std::string_view part) {
  if (part != "device" && part != "host") {
    std::fputs("usage: streamscope-benchmarks device|host\n", stderr);
    return static_cast<int>(lab::Status::usage);
  }
  int count = 0;
  const Clock::time_point start = Clock::now();
  if (const cudaError_t error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    std::fprintf(stderr, "there is no GPU to calibrate: %s\n", cudaGetErrorString(error));
    return static_cast<int>(lab::Status::skipped);
  }
  CUDA_CHECK(cudaFree(nullptr));
  print_time("call.context_creation", Clock::now() - start);

  cudaDeviceProp device{};
  int driver = 0;
  CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
  CUDA_CHECK(cudaDriverGetVersion(&driver));
  std::printf("card = %s\ndriver = %d.%d\n", device.name, driver / 1000, driver % 1000 / 10);
  describe_device(device, count);

  const Bench bench(std::strstr(device.name, "Simulated ") == device.name);
  if (part == "device") {
    measure_device(bench, device, count);
  } else {
    measure_contention(bench);
    measure_host(bench);
  }
  return 0;
}

}  // namespace
}  // namespace streams::calibrate

int main(int argc, char** argv) {
  try {
    return streams::calibrate::measure(argc == 2 ? argv[1] : "");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
