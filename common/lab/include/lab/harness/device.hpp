/// @file
/// The harness's own dealings with CUDA: finding the device, and watching it between runs.
#pragma once

#include <cuda_runtime.h>
#include <link.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "lab/cores.hpp"
#include "lab/cuda_check.hpp"
#include "lab/gate.hpp"
#include "lab/handles.hpp"
#include "lab/harness/lacks.hpp"
#include "lab/harness/options.hpp"
#include "lab/harness/trial.hpp"
#include "lab/host_work.hpp"
#include "lab/results.hpp"

namespace lab::detail {

/// Why no device can be used, and what to do about it.
inline std::string no_device_reason(cudaError_t error, const Device& device) {
  const std::string simulator = ", or use the simulator: make run BACKEND=sim";
  if (device.driver_version == 0) return "no NVIDIA driver was found; install one" + simulator;
  if (error == cudaErrorInsufficientDriver) {
    return "the NVIDIA driver supports CUDA " + version_text(device.driver_version) +
           " but this program needs " + version_text(device.runtime_version) +
           "; update the driver, build with an older toolkit" + simulator;
  }
  return std::string("no GPU can be used (") + cudaGetErrorString(error) +
         "); check nvidia-smi and CUDA_VISIBLE_DEVICES" + simulator;
}

/// Describes the first device. Throws Stop with Status::skipped if it cannot show a lesson.
inline Device find_device() {
  Device device;
  const cudaError_t error = cudaGetDeviceCount(&device.count);
  cudaDriverGetVersion(&device.driver_version);
  device.runtime_version = CUDART_VERSION;
  if (error != cudaSuccess || device.count == 0) {
    throw Stop(Status::skipped,
               no_device_reason(error == cudaSuccess ? cudaErrorNoDevice : error, device));
  }
  const char* const blocking = std::getenv("CUDA_LAUNCH_BLOCKING");
  if (blocking != nullptr && std::string_view(blocking) == "1") {
    throw Stop(Status::skipped, "CUDA_LAUNCH_BLOCKING=1 makes every launch wait; unset it");
  }
  cudaDeviceProp properties{};
  CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  device.name = static_cast<const char*>(properties.name);
  device.multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
  device.copy_engines = attribute(cudaDevAttrAsyncEngineCount);
  device.concurrent_kernels = attribute(cudaDevAttrConcurrentKernels) != 0;
  device.exclusive = attribute(cudaDevAttrComputeMode) != cudaComputeModeDefault;
  device.host_threads = usable_cores();
  return device;
}

/// Throws Stop unless `count` units of `size` fit in the device's and the host's memory.
inline void require_room(const Size& size, std::size_t count) {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
  const auto host_bytes = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES)) *
                          static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  require_memory(size, count, size.host_bytes, host_bytes, "host");
  require_memory(size, count, size.device_bytes, free_bytes, "device");
}

/// The Gpu that CUDA provides. Ranges are NVTX ranges wherever its header is installed.
class CudaGpu final : public Gpu {
 public:
  void begin_range(const std::string& name) override { detail::begin_range(name.c_str()); }
  void end_range() override { detail::end_range(); }

  std::optional<std::string> lack_of(Need need) override { return detail::lack_of(need); }

  void rehearse() override {
    for (const LiveStream& stream : live_streams()) {
      if (stream.device == current_device()) rehearse_calls(stream.handle);
    }
  }

  /// A kernel's fault stays for good, and so does the error of a capture that was left open.
  void recover() override {
    cudaGetLastError();
    if (cudaDeviceSynchronize() == cudaSuccess) return;
    throw Stop(Status::error, "CUDA cannot go on after that error");
  }

  /// Asks the legacy stream, which answers for every blocking stream, and each lab::Stream.
  bool busy() override {
    require_good_launches();
    bool found = unfinished(cudaStreamLegacy);
    for (const LiveStream& stream : live_streams()) found = found || unfinished(stream.handle);
    return found;
  }

  /// Waits for the current device, and for each lab::Stream on another.
  void drain() override {
    require_good_launches();
    CUDA_CHECK(cudaDeviceSynchronize());
    for (const LiveStream& stream : live_streams()) {
      if (stream.device != current_device()) CUDA_CHECK(cudaStreamSynchronize(stream.handle));
    }
  }

  /// The sanitizer shows as a library that has been loaded into this process.
  bool stalled_by_sanitizer() override {
    const auto is_sanitizer = [](dl_phdr_info* library, std::size_t /*size*/, void* /*data*/) {
      return std::strstr(library->dlpi_name, "/libsanitizer-") != nullptr ? 1 : 0;
    };
    return std::exchange(gate_timed_out, false) && ::dl_iterate_phdr(is_sanitizer, nullptr) != 0;
  }

 private:
  static int current_device() {
    int device = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    return device;
  }

  // A launch returns nothing, so its error waits here.
  static void require_good_launches() {
    const cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess || error == cudaErrorNotReady) return;
    throw Stop(Status::error, std::string("a launch or an unchecked call failed: ") +
                                  cudaGetErrorString(error) + " (" + cudaGetErrorName(error) + ')');
  }

  static bool unfinished(cudaStream_t stream) {
    const cudaError_t state = cudaStreamQuery(stream);
    if (state == cudaErrorNotReady) return true;
    check_cuda(state, "cudaStreamQuery(stream)", __FILE__, __LINE__);
    return false;
  }
};

}  // namespace lab::detail
