/// @file
/// Migrates pages.
#include "memory/managed.hpp"

#include <driver_types.h>

#include <utility>

#include "settings.hpp"

namespace streams::sim {
namespace {

constexpr std::int8_t untouched = cudaInvalidDeviceId;

std::size_t page_of(const Block& block, std::uintptr_t address) {
  return (address - block.address) / machine().managed.page.bytes;
}

}  // namespace

void add_pages(Block& block) {
  block.pages.assign(page_of(block, block.address + block.bytes - 1) + 1, untouched);
}

std::uint64_t migrate(Window window, int destination) {
  const std::uint64_t page_bytes = machine().managed.page.bytes;
  std::uint64_t moved = 0;
  memory().for_each_in(window, [&](Block& block, Window part) {
    if (block.pages.empty() || part.bytes == 0) return;
    const std::size_t last = page_of(block, part.begin + part.bytes - 1);
    for (std::size_t page = page_of(block, part.begin); page <= last; ++page) {
      const std::int8_t was = std::exchange(block.pages[page], destination);
      if (was != destination && was != untouched)
        moved += std::min(page_bytes, block.bytes - page * page_bytes);
    }
  });
  return moved;
}

bool is_on_host(const Block& block, std::uintptr_t address) {
  return block.pages[page_of(block, address)] == cudaCpuDeviceId;
}

trace::Transfer prefetch_transfer(std::uint64_t bytes, int destination) {
  using trace::MemoryKind;
  if (destination == cudaCpuDeviceId) return {bytes, MemoryKind::Managed, MemoryKind::Pinned};
  return {bytes, MemoryKind::Pinned, MemoryKind::Managed};
}

}  // namespace streams::sim
