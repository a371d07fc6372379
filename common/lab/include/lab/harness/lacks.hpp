/// @file
/// Asks the machine for each Need.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "lab/buffers.hpp"
#include "lab/cores.hpp"
#include "lab/cuda_check.hpp"
#include "lab/handles.hpp"
#include "lab/host_time.hpp"
#include "lab/need.hpp"
#include "lab/statistics.hpp"
#include "lab/text.hpp"

namespace lab::detail {

/// One attribute of the first device.
inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

/// The best of a few pinned uploads, in GB/s.
inline double upload_speed() {
  const PinnedBuffer<char> host(16U << 20U);
  const DeviceBuffer<char> device(host.size());
  double best = 0;
  for (int round = 0; round < 5; ++round) {
    const Stopwatch stopwatch;
    CUDA_CHECK(cudaMemcpy(device.data(), host.data(), host.bytes(), cudaMemcpyHostToDevice));
    best = std::max(best, static_cast<double>(host.bytes()) / stopwatch.elapsed().count() / 1e6);
  }
  return best;
}

/// How many times as long an upload takes with a download beside it.
inline double two_way_slowdown() {
  constexpr std::size_t bytes = 16U << 20U;
  const PinnedBuffer<char> host(2 * bytes);
  const DeviceBuffer<char> device(2 * bytes);
  const Streams streams = make_streams(2, cudaStreamNonBlocking);
  const auto time = [&](bool both) {
    const Stopwatch stopwatch;
    CUDA_CHECK(cudaMemcpyAsync(device.data(), host.data(), bytes, cudaMemcpyHostToDevice,
                               streams[0].get()));
    if (both) {
      CUDA_CHECK(cudaMemcpyAsync(host.data() + bytes, device.data() + bytes, bytes,
                                 cudaMemcpyDeviceToHost, streams[1].get()));
    }
    for (const Stream& stream : streams) CUDA_CHECK(cudaStreamSynchronize(stream.get()));
    return stopwatch.elapsed();
  };
  std::vector<double> ratios(7);
  for (double& ratio : ratios) ratio = time(true) / time(false);
  return Distribution(ratios).median();
}

/// "12.8" for 12080.
inline std::string version_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

/// Says so if the toolkit or the driver is older than the version that brought `features`.
inline std::optional<std::string> lack_of_version(int version, const std::string& features) {
  int driver = 0;
  CUDA_CHECK(cudaDriverGetVersion(&driver));
  const int oldest = std::min(driver, CUDART_VERSION);
  if (oldest >= version) return std::nullopt;
  return features + " need CUDA " + version_text(version) + ", and this " +
         (oldest == driver ? "driver" : "toolkit") + " has " + version_text(oldest) +
         "; the simulator has them: make run BACKEND=sim";
}

/// What the machine lacks for `need`, in words; nothing if it has it.
inline std::optional<std::string> lack_of(Need need) {
  const auto unless = [](bool has, const std::string& lack) {
    return has ? std::nullopt : std::optional(lack);
  };
  switch (need) {
    case Need::four_cores:
    case Need::eight_cores: {
      const unsigned wanted = need == Need::four_cores ? 4 : 8;
      return unless(usable_cores() >= wanted, "needs " + count_of(wanted, "CPU core") +
                                                  ", and may use " +
                                                  std::to_string(usable_cores()));
    }
    case Need::two_copy_engines:
      return unless(attribute(cudaDevAttrAsyncEngineCount) >= 2,
                    "this GPU has one copy engine, so uploads and downloads take turns");
    case Need::two_way_link: {
      if (auto lack = lack_of(Need::two_copy_engines)) return lack;
      static const double slowdown = two_way_slowdown();
      constexpr double hides_most_of_a_download = 1.3;
      return unless(slowdown <= hides_most_of_a_download,
                    "on this link an upload takes " + fixed(slowdown) +
                        "x as long beside a download, so there is little to gain by hiding one");
    }
    case Need::own_memory:
      return unless(attribute(cudaDevAttrIntegrated) == 0,
                    "this GPU shares the CPU's memory, so nothing has to cross a link");
    case Need::fast_link: {
      if (auto lack = lack_of(Need::own_memory)) return lack;
      static const double speed = upload_speed();
      constexpr double beyond_pcie_3 = 14;
      return unless(speed >= beyond_pcie_3,
                    "at " + fixed(speed, 1) + " GB/s, this link is the limit either way");
    }
    case Need::paging:
      return unless(attribute(cudaDevAttrConcurrentManagedAccess) != 0,
                    "this system cannot move managed pages on demand (Windows and WSL cannot)");
    case Need::memory_pools:
      return unless(attribute(cudaDevAttrMemoryPoolsSupported) != 0,
                    "this device or driver has no memory pools");
    case Need::priorities:
      return unless(attribute(cudaDevAttrStreamPrioritiesSupported) != 0,
                    "this device has only one stream priority");
    case Need::conditional_nodes:
      return lack_of_version(12040, "conditional nodes");
    case Need::dependent_launch:
      return unless(attribute(cudaDevAttrComputeCapabilityMajor) >= 9,
                    "dependent launch needs compute capability 9.0, as the simulator's reference "
                    "profile has: make run LESSON=26 BACKEND=sim");
    case Need::green_contexts:
      return lack_of_version(12050, "streams in green contexts");
    case Need::two_gpus:
      break;
  }
  int count = 0;
  CUDA_CHECK(cudaGetDeviceCount(&count));
  return unless(count >= 2,
                "this lesson needs two GPUs and found one; the simulator's reference profile has "
                "two: make run LESSON=20 BACKEND=sim");
}

}  // namespace lab::detail
