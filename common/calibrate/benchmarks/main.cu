/// @file
/// The micro-benchmarks behind `streamscope calibrate`. They print what they measure on the first
/// device as `key = value` lines of a profile. They share nothing with the lessons, which can
/// therefore test the model that this calibrates.
#include <cstdio>
#include <cstring>
#include <exception>

#include "calls.cuh"
#include "hardware.cuh"
#include "host.cuh"
#include "latencies.cuh"
#include "link.cuh"

namespace streams::calibrate {
namespace {

/// An idle card is clocked down, and takes a moment of work to come up to speed.
void warm_up() {
  hold<<<1, 1>>>(std::chrono::milliseconds(300));
  drain();
}

int measure_everything() {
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

  // The simulator gives the same answer every time.
  const Bench bench(std::strstr(device.name, "Simulated ") == device.name ? 1 : 15);
  warm_up();
  const double upload_speed = measure_link(bench);
  measure_kernels(bench);
  const Seconds launch = measure_issuing(bench);
  measure_latencies(bench, upload_speed, launch);
  measure_allocation(bench);
  if (device.concurrentManagedAccess != 0) measure_managed(bench);
  if (count > 1) measure_peers(bench);
  // Last: the link reads slow for a while after many threads have been busy.
  measure_contention(bench, launch);
  measure_host(bench);
  return 0;
}

}  // namespace
}  // namespace streams::calibrate

int main() {
  try {
    return streams::calibrate::measure_everything();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
