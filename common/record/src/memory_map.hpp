/// @file
/// The allocations that are alive at one moment of a run, and what calls touch of them.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "record/journal_reader.hpp"
#include "record/signature.hpp"
#include "tensors.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// What a launch, copy or memset touches.
struct Footprint {
  std::vector<trace::Access> accesses;
  trace::Transfer transfer;         ///< Of a copy or memset.
  std::uint32_t argument_hash = 0;  ///< Of a launch.
};

/// Follows a process's allocations through its calls, and adds them and their gaps to a trace.
class MemoryMap {
 public:
  MemoryMap(const Journal& journal, trace::Trace& trace) : journal_(journal), trace_(trace) {}

  /// Must be told of each call in turn.
  void enter(const CallEntry& call) { tensors_.enter(call); }

  /// Starts a new generation at an address.
  trace::AllocationId allocate(Handle address, std::uint64_t bytes, trace::MemoryKind kind,
                               bool pooled);

  /// The live allocation around an address, or null.
  [[nodiscard]] const trace::Allocation* holding(Handle address) const;

  /// Ends the allocation at `address`, if one starts there.
  std::optional<trace::AllocationId> release(Handle address);

  /// The footprint of a copy or memset, from its entry's tail.
  [[nodiscard]] Footprint of_operands(std::string_view tail);

  /// The footprint of a launch: every argument, or word of one, that points into an allocation.
  /// @param symbol The kernel's mangled name; without it no pointer counts as const.
  [[nodiscard]] Footprint of_arguments(KernelId kernel, NameId symbol, std::string_view block);

  /// The kernel's signature, parsed once.
  const Signature& signature(NameId symbol);

 private:
  [[nodiscard]] trace::MemoryKind kind_of(const Operand& operand) const;
  void scan(std::string_view argument, ParameterUse use, Footprint& footprint) const;

  const Journal& journal_;
  trace::Trace& trace_;
  Tensors tensors_{journal_};
  std::map<Handle, trace::AllocationId> live_;
  std::unordered_map<NameId, Signature> signatures_;
};

}  // namespace streams::record
