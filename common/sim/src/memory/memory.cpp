/// @file
/// Places blocks in the arenas.
#include "memory/memory.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "memory/arena.hpp"
#include "memory/managed.hpp"
#include "settings.hpp"

namespace streams::sim {
namespace {

/// Left free after each block, so that a small overrun lands in no other.
constexpr std::size_t guard_bytes = 256;
constexpr std::size_t block_alignment = 512;

Arena arena_for(Origin origin) {
  if (origin == Origin::Pinned) return Arena::Pinned;
  return origin == Origin::Managed ? Arena::Managed : Arena::Device;
}

}  // namespace

trace::MemoryKind Block::kind() const {
  if (origin == Origin::Pinned || origin == Origin::Registered) return trace::MemoryKind::Pinned;
  return origin == Origin::Managed ? trace::MemoryKind::Managed : trace::MemoryKind::Device;
}

trace::Allocation Block::allocation() const {
  return {id, {}, address, bytes, kind(), origin == Origin::Pool || origin == Origin::Graph};
}

Memory::Blocks::iterator Memory::first_ending_after(std::uintptr_t address) {
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return next;
  const auto previous = std::prev(next);
  return address - previous->first < previous->second.capacity ? previous : next;
}

Block* Memory::find(std::uintptr_t address) {
  const auto entry = first_ending_after(address);
  return entry != blocks_.end() && entry->first <= address ? &entry->second : nullptr;
}

bool Memory::overlaps(Window window) {
  const auto entry = first_ending_after(window.begin);
  return entry != blocks_.end() && entry->first < window.begin + window.bytes;
}

std::uintptr_t Memory::find_room(Arena arena, std::size_t bytes, std::size_t alignment) {
  const Window all = window_of(arena);
  std::uintptr_t& cursor = cursors_.at(static_cast<std::size_t>(arena));
  if (cursor == 0 && !map_pages(all)) {
    fatal("cannot reserve 1 TiB of address space at " + hex(all.begin) +
          "; the simulator needs `ulimit -v unlimited` and vm.overcommit_memory other than 2");
  }
  for (std::uintptr_t from : {std::max(cursor, all.begin), all.begin}) {
    while (true) {
      const std::uintptr_t begin = (from + guard_bytes + alignment - 1) / alignment * alignment;
      if (begin + bytes + guard_bytes > all.begin + all.bytes) break;
      const auto next = first_ending_after(from);
      if (next == blocks_.end() || next->first >= begin + bytes + guard_bytes) {
        cursor = begin + bytes;
        return begin;
      }
      from = next->first + next->second.capacity;
    }
  }
  cursor = std::max(cursor, all.begin);
  return 0;
}

Block* Memory::allocate(Origin origin, std::size_t bytes, int device) {
  const Arena arena = arena_for(origin);
  const bool on_device = arena == Arena::Device;
  const std::uint64_t room =
      on_device ? machine().device.memory.bytes - used_on(device) : window_of(arena).bytes;
  if (bytes > room) return nullptr;
  const std::uintptr_t address =
      find_room(arena, bytes, arena == Arena::Managed ? system_page_bytes : block_alignment);
  if (address == 0) return nullptr;
  Block& block = adopt(origin, {address, bytes}, device);
  if (on_device) {
    device_bytes_[device] += bytes;
    poison({address, bytes});
  }
  if (origin == Origin::Managed) add_pages(block);
  return &block;
}

Block& Memory::adopt(Origin origin, Window window, int device) {
  if (origin == Origin::Registered) ++registered_ranges;
  return blocks_[window.begin] = {static_cast<trace::AllocationId>(next_id_++),
                                  origin,
                                  window.begin,
                                  window.bytes,
                                  window.bytes,
                                  device};
}

void Memory::renew(Block& block, std::size_t bytes) {
  block.id = static_cast<trace::AllocationId>(next_id_++);
  block.bytes = bytes;
  block.live = true;
  block.freed_by.reset();
}

void Memory::release(Block& block) {
  if (block.origin == Origin::Registered) --registered_ranges;
  const Arena arena = arena_of(block.address);
  if (arena == Arena::Device) device_bytes_[block.device] -= block.capacity;
  if (arena != Arena::None) discard_pages({block.address, block.capacity});
  if (arena != Arena::None && block.freed_by) {
    released_[block.address + block.capacity] = {block.address, *block.freed_by};
  }
  blocks_.erase(std::uintptr_t{block.address});
}

void Memory::release_all(int device, trace::CallId reset) {
  for (auto entry = blocks_.begin(); entry != blocks_.end();) {
    Block& block = (entry++)->second;
    if (block.device != device || block.origin == Origin::Symbol) continue;
    block.freed_by = block.freed_by.value_or(reset);
    release(block);
  }
}

std::optional<trace::CallId> Memory::who_freed(std::uintptr_t address) {
  if (const Block* const block = find(address)) return block->freed_by;
  const auto next = released_.upper_bound(address);
  if (next == released_.end() || next->second.first > address) return std::nullopt;
  return next->second.second;
}

Memory& memory() {
  static auto* const instance = new Memory;
  return *instance;
}

std::string describe(const Block& block) {
  constexpr std::array names{"a device allocation", "a stream-ordered allocation",
                             "a device variable",   "a pinned allocation",
                             "a registered range",  "a managed allocation",
                             "a graph's allocation"};
  return names.at(static_cast<std::size_t>(block.origin)) + (" of " + std::to_string(block.bytes)) +
         " bytes";
}

}  // namespace streams::sim
