/// @file
/// The blocks of pinned and managed memory, which both the host and kernels can touch.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "notes.hpp"

namespace streams::record::watch {

/// One such block.
struct HostBlock {
  Stretch stretch;
  trace::MemoryKind kind{};
  const void* context = nullptr;
  bool was_in_reach = false;  ///< Of a kernel.
  bool is_touched = false;    ///< Since then: by a kernel, or by the host while it was guarded.
};

/// @param is_registered The program's own memory, whose first and last page hold other things.
void add_host_block(HostBlock block, bool is_registered);

/// The block that starts here, if any does, is about to be freed.
void forget_host_block(Handle address);

/// A context is about to end, and its blocks with it.
void forget_host_blocks_of(const void* context);

/// The block that holds an address.
[[nodiscard]] std::optional<HostBlock> host_block_at(Handle address);

/// The blocks that a kernel with these arguments is taken to reach. Sets HostBlock::was_in_reach.
[[nodiscard]] std::vector<Stretch> blocks_in_reach(std::string_view arguments);

/// From now on any kernel is taken to reach the blocks that these arguments point into.
void keep_in_reach(std::string_view arguments);

/// The host has touched this address while its page was guarded.
void note_touched(Handle address);

/// Whether a kernel or the host has been seen to touch one of these blocks.
[[nodiscard]] bool any_is_touched(const std::vector<Stretch>& stretches);

/// Notes it if a kernel has touched a block that was not guarded for it.
void check_guarded(const std::vector<trace::Access>& accesses, const std::vector<Stretch>& guarded);

}  // namespace streams::record::watch
