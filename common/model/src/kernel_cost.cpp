/// @file
/// A roofline with a rounded corner: what a wave's warps wait for, beside what they keep busy.
#include "model/kernel_cost.hpp"

#include <algorithm>
#include <cmath>

namespace streams::model {
namespace {

using profile::Duration;

/// Warps take turns at the parts of a device, so these overlap well only if one is much the
/// busiest.
Duration overlapped(Duration one, Duration other) {
  return Duration(std::hypot(one.count(), other.count()));
}

double uncached_bytes(const GridWork& work) {
  return static_cast<double>(work.distinct_bytes) * (1 - work.cached_share);
}

/// The time of one multiprocessor that runs all of the warps.
Duration multiprocessor_time(const profile::Profile& profile, const GridWork& work) {
  constexpr double instructions_to_start = 6;
  constexpr double cycles_in_use = 0.88;
  const double instructions =
      work.operations + (instructions_to_start * work.warps) + (work.traffic.requests / 2);
  const double per_microsecond = cycles_in_use * profile.device.clock_mhz *
                                 profile.kernel.lanes_per_multiprocessor / warp_threads;
  return overlapped(std::chrono::duration<double, std::micro>(instructions / per_microsecond),
                    profile.kernel.bank_time * (work.traffic.passes + work.exchanges));
}

/// The time of the busiest of the parts that all multiprocessors share.
Duration memory_time(const profile::Profile& profile, const GridWork& work) {
  const profile::Kernel& kernel = profile.kernel;
  const Traffic& traffic = work.traffic;
  const int multiprocessors = profile.device.multiprocessors;
  return std::max({kernel.memory_bandwidth.time_for(uncached_bytes(work)),
                   kernel.sector_load * traffic.sectors_loaded / multiprocessors,
                   kernel.sector_store * (traffic.store_packets / 2) / multiprocessors,
                   kernel.atomic_time * traffic.atomic_turns,
                   kernel.float_atomic_time * traffic.float_turns});
}

/// How long a block takes when nothing is in its way.
Duration block_time(const profile::Kernel& kernel, const GridWork& work, double blocks) {
  constexpr double warps_started_per_interval = 12;
  const Traffic& traffic = work.traffic;
  const auto warps = static_cast<double>(work.warps);
  // A block that ends early makes room for another, except in the last wave.
  const double operations =
      work.ends_grid ? work.most_operations : work.slowest_operations / blocks;
  // A warp that computes more than others also loads more, after the first load that all make.
  const double lead = (operations + 1) / ((work.operations / warps) + 1);
  const auto of_slowest = [&](double waits) {
    return std::min(waits / warps, 1.0) + (lead * std::max((waits / warps) - 1, 0.0));
  };
  const double missed =
      std::min(1.0, uncached_bytes(work) / (1 + (sector_bytes * traffic.sectors_loaded)));
  const Duration far =
      kernel.cache_latency + (missed * (kernel.memory_latency - kernel.cache_latency));
  const double intervals = work.begins_grid ? 0 : 1 + (warps / blocks / warps_started_per_interval);
  return (kernel.block_interval * intervals) + thread_time(kernel, operations) +
         (kernel.operation_time * (traffic.requests / warps)) +
         (kernel.access_latency * of_slowest(traffic.waits - traffic.far_waits + work.exchanges)) +
         (far * of_slowest(traffic.far_waits)) + (kernel.barrier * (work.barriers / blocks));
}

}  // namespace

int blocks_per_multiprocessor(const profile::Hardware& device, std::uint64_t threads,
                              std::uint64_t shared_bytes) {
  const std::uint64_t in_whole_warps = (threads + warp_threads - 1) / warp_threads * warp_threads;
  std::uint64_t blocks = std::min<std::uint64_t>(
      device.blocks_per_multiprocessor, device.threads_per_multiprocessor / in_whole_warps);
  if (shared_bytes > 0)
    blocks = std::min(blocks, device.shared_per_multiprocessor.bytes / shared_bytes);
  return static_cast<int>(blocks);
}

Duration thread_time(const profile::Kernel& kernel, double operations) {
  constexpr double dependent_share = 0.75;  // The other instructions need no earlier one's result.
  return kernel.operation_time * (dependent_share * operations);
}

WaveCost wave_cost(const profile::Profile& profile, const GridWork& work, Time wait,
                   std::uint64_t blocks) {
  WaveCost cost{wait, {}, {}, work.pinned_bytes_read, work.pinned_bytes_written};
  if (work.warps == 0) return cost;
  const auto count = static_cast<double>(blocks);
  const double depth = count / profile.device.multiprocessors;
  const Duration each = multiprocessor_time(profile, work) / count;
  const Duration memory = memory_time(profile, work);
  cost.floor = ticks(overlapped(overlapped(each * std::ceil(depth), memory),
                                block_time(profile.kernel, work, count)));
  // The scheduler gives a few blocks only their multiprocessors, but they can use all of the
  // memory.
  cost.work =
      std::chrono::round<Picoseconds>(std::max(each * depth, memory * std::min(depth, 1.0)));
  return cost;
}

}  // namespace streams::model
