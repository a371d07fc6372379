/// @file
/// Every block of memory that CUDA knows of.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/hooks.hpp"
#include "trace/resources.hpp"

namespace streams::sim {

struct GraphMemory;

/// Where a block came from, which decides how it must be given back.
enum class Origin : std::uint8_t { Device, Pool, Symbol, Pinned, Registered, Managed, Graph };

/// One allocation, registration or device variable.
struct Block {
  trace::AllocationId id{};
  Origin origin = Origin::Device;
  std::uintptr_t address = 0;
  std::size_t bytes = 0;
  std::size_t capacity = 0;  ///< More than `bytes` only where the pool has reused it.
  int device = 0;
  unsigned flags = 0;
  std::uint32_t pool = 0;          ///< Its key among its device's pools, if it came from one.
  bool live = true;                ///< False after `cudaFreeAsync`, while the pool keeps it.
  std::vector<std::int8_t> pages;  ///< Where each page of managed memory is.
  std::optional<trace::CallId> allocated_by;
  std::optional<trace::CallId> freed_by;
  /// For a pool's or a graph's block, the other devices that may use it. Peer access opens the
  /// rest.
  std::shared_ptr<const std::set<int>> users;
  std::weak_ptr<GraphMemory> owner;  ///< Of a graph's block.

  /// What a trace calls such memory.
  [[nodiscard]] trace::MemoryKind kind() const;
  /// Its record in a trace.
  [[nodiscard]] trace::Allocation allocation() const;
};

/// The table of blocks. Addresses are not handed out again until an arena has been used up, so a
/// dangling pointer stays recognisable.
class Memory {
 public:
  /// A new block: poisoned on the device, zeroed elsewhere. Null if there is no room.
  [[nodiscard]] Block* allocate(Origin origin, std::size_t bytes, int device);

  /// Adds memory that the program owns.
  Block& adopt(Origin origin, Window window, int device);

  /// Gives a block a new identity, as when the pool hands it out again.
  void renew(Block& block, std::size_t bytes);

  /// Removes a block.
  void release(Block& block);

  /// Removes all that was allocated or registered on a device.
  void release_all(int device, trace::CallId reset);

  /// The call that freed the block around `address`, if that is no longer live.
  [[nodiscard]] std::optional<trace::CallId> who_freed(std::uintptr_t address);

  /// The block that holds `address`, or null.
  [[nodiscard]] Block* find(std::uintptr_t address);

  /// Calls `action(block, part)` for the part of each block that lies in `window`.
  template <typename Action>
  void for_each_in(Window window, Action action) {
    const std::uintptr_t end = window.begin + window.bytes;
    for (auto entry = first_ending_after(window.begin);
         entry != blocks_.end() && entry->first < end; ++entry) {
      Block& block = entry->second;
      const std::uintptr_t begin = std::max(window.begin, block.address);
      action(block, Window{begin, std::min(end, block.address + block.capacity) - begin});
    }
  }

  /// Whether any block has a byte in `window`.
  [[nodiscard]] bool overlaps(Window window);

  /// The bytes in a device's own blocks.
  [[nodiscard]] std::uint64_t used_on(int device) { return device_bytes_[device]; }

 private:
  using Blocks = std::map<std::uintptr_t, Block>;

  Blocks::iterator first_ending_after(std::uintptr_t address);
  std::uintptr_t find_room(Arena arena, std::size_t bytes, std::size_t alignment);

  Blocks blocks_;
  /// By their ends: the blocks that have been released, each with its start and its free.
  std::map<std::uintptr_t, std::pair<std::uintptr_t, trace::CallId>> released_;
  std::array<std::uintptr_t, 3> cursors_{};  ///< Where each arena goes on; 0 until it is mapped.
  std::map<int, std::uint64_t> device_bytes_;
  std::uint32_t next_id_ = 0;
};

/// How many ranges are registered at present. `free` asks, so it has to cost nothing.
inline std::size_t registered_ranges = 0;

/// The process's table.
[[nodiscard]] Memory& memory();

/// Such as "a device allocation of 4096 bytes".
[[nodiscard]] std::string describe(const Block& block);

}  // namespace streams::sim
