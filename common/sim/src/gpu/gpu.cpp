/// @file
/// The machine's devices.
#include "gpu/gpu.hpp"

#include <cstdio>
#include <deque>

namespace streams::sim {

Gpu& gpu(int ordinal) {
  static auto* const devices = new std::deque<Gpu>;
  while (static_cast<int>(devices->size()) <= ordinal) devices->emplace_back();
  return (*devices)[ordinal];
}

bool can_reach(int device, const Block& block) {
  if (block.device == device) return true;
  return block.users ? block.users->count(device) > 0 : gpu(device).peers.count(block.device) > 0;
}

void show_printed(Gpu& device) {
  if (device.printed.empty()) return;
  std::fwrite(device.printed.data(), 1, device.printed.size(), stdout);
  device.printed.clear();
}

}  // namespace streams::sim
