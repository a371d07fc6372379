/// @file
/// The state of one simulated device, apart from its timing.
#pragma once

#include <driver_types.h>

#include <set>
#include <string>

#include "memory/memory.hpp"

namespace streams::sim {

/// One device.
struct Gpu {
  std::set<int> peers;              ///< The devices whose memory it may use, pools aside.
  cudaError_t fault = cudaSuccess;  ///< Sticky: later work is skipped.
  std::string printed;              ///< By finished kernels, and not yet shown.
};

/// The device with this number, which must exist.
[[nodiscard]] Gpu& gpu(int ordinal);

/// Whether a device may use a block of device memory directly.
[[nodiscard]] bool can_reach(int device, const Block& block);

/// Writes what the device's kernels have printed to stdout.
void show_printed(Gpu& device);

}  // namespace streams::sim
