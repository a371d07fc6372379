/// @file
/// The machine's devices.
#include "gpu/gpu.hpp"

#include <cstdio>
#include <deque>

namespace streams::sim {
namespace {

constexpr std::uint32_t channels_per_device = 10000;

}  // namespace

Gpu::Gpu(int ordinal) : connections(connection_count(), ordinal * channels_per_device) {}

std::uint32_t Gpu::index_of(Engine engine) {
  switch (engine) {
    case Engine::Upload:
      return 0;
    case Engine::Download:
      return machine().device.copy_engines == 1 ? 0 : 1;
    case Engine::Migration:
      return 3;
    default:
      return 2;
  }
}

Gpu& gpu(int ordinal) {
  static auto* const devices = new std::deque<Gpu>;
  while (static_cast<int>(devices->size()) <= ordinal) devices->emplace_back(devices->size());
  return (*devices)[ordinal];
}

bool can_reach(int device, const Block& block) {
  if (block.device == device) return true;
  return block.origin == Origin::Pool ? gpu(block.device).pool_users.count(device) > 0
                                      : gpu(device).peers.count(block.device) > 0;
}

void show_printed(Gpu& device) {
  if (device.printed.empty()) return;
  std::fwrite(device.printed.data(), 1, device.printed.size(), stdout);
  device.printed.clear();
}

}  // namespace streams::sim
