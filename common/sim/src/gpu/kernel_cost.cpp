/// @file
/// A roofline: a wave waits as its code says, then takes as long as its scarcest resource needs.
#include "gpu/kernel_cost.hpp"

#include <algorithm>

namespace streams::sim {

int blocks_per_multiprocessor(const profile::Hardware& device, std::uint64_t threads,
                              std::uint64_t shared_bytes) {
  constexpr std::uint64_t warp = 32;
  const std::uint64_t in_whole_warps = (threads + warp - 1) / warp * warp;
  std::uint64_t blocks = std::min<std::uint64_t>(
      device.blocks_per_multiprocessor, device.threads_per_multiprocessor / in_whole_warps);
  if (shared_bytes > 0)
    blocks = std::min(blocks, device.shared_per_multiprocessor.bytes / shared_bytes);
  return static_cast<int>(blocks);
}

model::WaveCost wave_cost(const profile::Profile& profile, const GridResult& result,
                          std::uint64_t /*blocks*/) {
  constexpr double operations_per_access = 4;  // A quarter as many lanes load and store.
  const profile::Kernel& kernel = profile.kernel;
  const GridWork& work = result.work;
  const double operations =
      work.operations + operations_per_access * (work.accesses + work.shared_accesses);
  const double operations_per_microsecond = static_cast<double>(profile.device.multiprocessors) *
                                            kernel.lanes_per_multiprocessor *
                                            profile.device.clock_mhz;
  const profile::Duration arithmetic =
      std::chrono::duration<double, std::micro>(operations / operations_per_microsecond);
  const profile::Duration memory = kernel.memory_bandwidth.time_for(work.distinct_bytes);
  const profile::Duration slowest_thread = kernel.access_latency * work.longest_thread_accesses +
                                           kernel.operation_time * work.longest_thread_operations;
  return {result.waits.longest_block, ticks(slowest_thread),
          std::chrono::round<model::Picoseconds>(std::max(arithmetic, memory)),
          work.pinned_bytes_read, work.pinned_bytes_written};
}

}  // namespace streams::sim
