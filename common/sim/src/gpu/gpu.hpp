/// @file
/// The hardware of one simulated device.
#pragma once

#include <array>
#include <set>
#include <string>

#include "gpu/connections.hpp"
#include "gpu/copy_engine.hpp"
#include "gpu/link.hpp"
#include "gpu/multiprocessors.hpp"
#include "memory/memory.hpp"

namespace streams::sim {

/// One device.
struct Gpu {
  /// An idle device with this number.
  explicit Gpu(int ordinal);

  /// The position of an Upload, Download, Local or Migration engine in `copy_engines`.
  [[nodiscard]] static std::uint32_t index_of(Engine engine);

  Connections connections;
  Link link;
  Multiprocessors multiprocessors;
  std::array<CopyEngine, 4> copy_engines;
  std::set<int> peers;              ///< The devices whose memory it may use, pools aside.
  std::set<int> pool_users;         ///< The other devices that may use its pool's memory.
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
