/// @file
/// The table of the host's blocks.
#include "host_memory.hpp"

#include <algorithm>
#include <map>

#include "pages.hpp"
#include "record/journal_reader.hpp"
#include "record/overlap.hpp"

namespace streams::record::watch {
namespace {

struct HostBlocks {
  std::mutex mutex;
  std::map<Handle, HostBlock> by_end;
  /// Of the blocks that any kernel is taken to reach, not only one that is handed a pointer.
  std::set<Handle> ends_in_reach;

  HostBlock* holding(Handle address) {
    const auto next = by_end.upper_bound(address);
    return next != by_end.end() && next->second.stretch.begin <= address ? &next->second : nullptr;
  }

  void erase(Stretch stretch) {
    remove_pages(stretch);
    ends_in_reach.erase(stretch.end);
    by_end.erase(stretch.end);
  }
};

}  // namespace

void add_host_block(HostBlock block, bool is_registered) {
  if (block.stretch.begin == block.stretch.end) return;
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  const bool is_managed = block.kind == trace::MemoryKind::Managed;
  blocks.by_end[block.stretch.end] = block;
  // Managed memory often holds pointers to more of it.
  if (is_managed) blocks.ends_in_reach.insert(block.stretch.end);
  add_pages(block.stretch, is_managed, is_registered);
}

void forget_host_block(Handle address) {
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  const HostBlock* const block = blocks.holding(address);
  if (block != nullptr && block->stretch.begin == address) blocks.erase(block->stretch);
}

void forget_host_blocks_of(const void* context) {
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  for (auto next = blocks.by_end.begin(); next != blocks.by_end.end();) {
    const HostBlock block = (next++)->second;
    if (block.context == context) blocks.erase(block.stretch);
  }
}

std::optional<HostBlock> host_block_at(Handle address) {
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  const HostBlock* const block = blocks.holding(address);
  return block == nullptr ? std::nullopt : std::optional(*block);
}

std::vector<Stretch> blocks_in_reach(std::string_view arguments) {
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  if (blocks.by_end.empty()) return {};
  std::set<Handle> ends = blocks.ends_in_reach;
  for (const Handle word : elements_of<Handle>(arguments)) {
    if (const HostBlock* const block = blocks.holding(word)) ends.insert(block->stretch.end);
  }
  std::vector<Stretch> reached;
  reached.reserve(ends.size());
  for (const Handle end : ends) {
    HostBlock& block = blocks.by_end.at(end);
    block.was_in_reach = true;
    reached.push_back(block.stretch);
  }
  return reached;
}

void keep_in_reach(std::string_view arguments) {
  const std::vector<Stretch> reached = blocks_in_reach(arguments);
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  for (const Stretch& block : reached) {
    if (blocks.by_end.count(block.end) > 0) blocks.ends_in_reach.insert(block.end);
  }
}

void note_touched(Handle address) {
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  HostBlock* const block = blocks.holding(address);
  if (block != nullptr && block->was_in_reach) block->is_touched = true;
}

bool any_is_touched(const std::vector<Stretch>& stretches) {
  return std::any_of(stretches.begin(), stretches.end(), [](const Stretch& each) {
    const std::optional<HostBlock> block = host_block_at(each.begin);
    return block && block->is_touched;
  });
}

void check_guarded(const std::vector<trace::Access>& accesses,
                   const std::vector<Stretch>& guarded) {
  auto& blocks = immortal<HostBlocks>();
  const std::lock_guard lock(blocks.mutex);
  for (const trace::Access& access : accesses) {
    for (auto next = blocks.by_end.upper_bound(access.address);
         next != blocks.by_end.end() && next->second.stretch.begin < access.end(); ++next) {
      HostBlock& block = next->second;
      if (!overlaps(access, block.stretch.begin, block.stretch.end)) continue;
      block.is_touched = true;
      const auto is_it = [&](const Stretch& each) { return each.end == block.stretch.end; };
      if (std::any_of(guarded.begin(), guarded.end(), is_it)) continue;
      blocks.ends_in_reach.insert(block.stretch.end);
      note_missed(
          "a kernel used pinned memory that none of its arguments points to, so the host's "
          "accesses to that were not watched at first");
    }
  }
}

}  // namespace streams::record::watch
