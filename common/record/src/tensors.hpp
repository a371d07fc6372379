/// @file
/// What PyTorch's kernels do to its tensors, as far as its allocator and their arguments tell.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// The blocks that PyTorch's allocator has handed out, at one moment of a run after another.
class Blocks {
 public:
  /// One generation of some addresses.
  struct Block {
    Handle address = 0;
    Handle end = 0;
    std::uint32_t invocation = 0;  ///< Of the operator that asked for it.
    bool is_written = false;
  };

  explicit Blocks(const Journal& journal)
      : next_(journal.blocks.begin()), end_(journal.blocks.end()) {}

  /// Applies what the allocator did until then.
  void advance_to(Timestamp time);

  /// The block around an address, or null.
  [[nodiscard]] Block* holding(Handle address);

 private:
  std::vector<BlockEntry>::const_iterator next_;
  std::vector<BlockEntry>::const_iterator end_;
  std::map<Handle, Block> live_;
};

/// A tensor that a kernel is handed counts as read, unless it is known to be written: it is new, or
/// the result of an elementwise kernel. So every conflict between such accesses is a real one.
class Tensors {
 public:
  explicit Tensors(const Journal& journal);

  /// Whether the process's memory comes from PyTorch's allocator.
  [[nodiscard]] bool are_known() const { return !journal_.blocks.empty(); }

  /// Must be told of each call in turn, before anything is asked about it.
  void enter(const CallEntry& call);

  /// What a kernel does, given its mangled name and its arguments.
  [[nodiscard]] std::vector<trace::Access> of_kernel(KernelId kernel, std::string_view symbol,
                                                     std::string_view arguments);

  /// Says of a copy's or memset's accesses which are of tensors.
  void mark(std::vector<trace::Access>& accesses);

 private:
  void mark(trace::Access& access, Blocks::Block& block);

  const Journal& journal_;
  Blocks blocks_;
  /// Offsets in kernels' arguments that have held something other than a tensor or null. Unused
  /// fields hold whatever was on the stack, which is often an old pointer.
  std::unordered_map<KernelId, std::vector<bool>> holds_other_things_;
  /// The stream of each operator's first work.
  std::unordered_map<std::uint32_t, Handle> streams_;
  const CallEntry* call_ = nullptr;
};

}  // namespace streams::record
