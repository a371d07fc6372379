/// @file
/// Follows which bytes of each allocation have been written.
#include "memory_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "support/quantities.hpp"

namespace streams::record {
namespace {

/// A live allocation.
struct LiveBlock {
  const trace::Allocation* allocation = nullptr;
  trace::CallId made_by{};
  std::map<std::uint64_t, std::uint64_t> written;  ///< From begin to end; none adjoin.

  [[nodiscard]] std::uint64_t end() const { return allocation->address + allocation->bytes; }

  void write(std::uint64_t begin, std::uint64_t end) {
    auto next = written.upper_bound(begin);
    if (next != written.begin() && std::prev(next)->second >= begin) --next;
    for (; next != written.end() && next->first <= end; next = written.erase(next)) {
      begin = std::min(begin, next->first);
      end = std::max(end, next->second);
    }
    written.emplace(begin, end);
  }

  /// The first byte from `begin` on that nothing has written.
  [[nodiscard]] std::uint64_t first_unwritten(std::uint64_t begin) const {
    const auto next = written.upper_bound(begin);
    return next == written.begin() ? begin : std::max(begin, std::prev(next)->second);
  }
};

/// A strided write counts for all that it spans, and a strided read for its first run alone: each
/// errs towards silence.
class MemoryWalk {
 public:
  MemoryWalk(trace::Trace& trace, bool knows_all_writes)
      : trace_(trace), knows_all_writes_(knows_all_writes) {}

  void follow(const trace::Call& call, const std::vector<const trace::Operation*>& work) {
    if (call.allocation) follow_allocation(call);
    note_writes(call.accesses);
    // A graph's operations are in no particular order here.
    if (call.graph) {
      for (const trace::GraphNode& node : trace_[*call.graph].nodes) note_writes(node.accesses);
      for (const trace::Operation* const operation : work) note_writes(operation->accesses);
    }
    for (const trace::Operation* const operation : work) {
      if (operation->kind == trace::OperationKind::Kernel) check(*operation);
      note_writes(operation->accesses);
    }
  }

 private:
  void follow_allocation(const trace::Call& call) {
    const trace::Allocation& block = trace_[*call.allocation];
    const bool allocates =
        call.kind == trace::CallKind::Allocate || call.kind == trace::CallKind::AllocateAsync;
    live_.erase(live_.lower_bound(block.address), live_.lower_bound(block.address + block.bytes));
    if (allocates && block.kind == trace::MemoryKind::Device)
      live_[block.address] = {&block, call.id};
  }

  LiveBlock* holding(std::uint64_t address) {
    const auto next = live_.upper_bound(address);
    if (next == live_.begin() || address >= std::prev(next)->second.end()) return nullptr;
    return &std::prev(next)->second;
  }

  void note_writes(const std::vector<trace::Access>& accesses) {
    for (const trace::Access& access : accesses) {
      if (access.mode == trace::AccessMode::Read) continue;
      if (LiveBlock* const first = holding(access.address))
        first->write(access.address, access.end());
      for (auto next = live_.upper_bound(access.address);
           next != live_.end() && next->first < access.end(); ++next) {
        next->second.write(next->first, access.end());
      }
    }
  }

  /// One fault for a kernel is enough.
  void check(const trace::Operation& kernel) {
    for (const trace::Access& access : kernel.accesses) {
      if (access.certainty != trace::Certainty::Exact) continue;
      std::optional<trace::Fault> fault = check(access);
      if (!fault) continue;
      fault->call = kernel.call;
      fault->node = kernel.node;
      fault->thread = trace_[*kernel.call].thread;
      return trace_.faults.push_back(std::move(*fault));
    }
  }

  /// One run may cover several buffers that adjoin.
  std::optional<trace::Fault> check(const trace::Access& access) {
    const bool reads = access.mode == trace::AccessMode::Read;
    const std::uint64_t end = access.address + access.bytes;
    trace::Fault fault;
    for (const LiveBlock* block = holding(access.address); block != nullptr;) {
      const trace::Allocation& buffer = *block->allocation;
      fault.related = block->made_by;
      const std::string size = support::bytes_text(buffer.bytes);
      const LiveBlock* const next = end > block->end() ? holding(block->end()) : nullptr;
      if (end > block->end() && next == nullptr) {
        fault.kind = trace::FaultKind::Kernel;
        fault.error = "cudaErrorIllegalAddress";
        fault.detail =
            fmt::format("it {} {} past the end of a buffer of {}", reads ? "reads" : "writes",
                        support::bytes_text(end - block->end()), size);
        return fault;
      }
      fault.address = block->first_unwritten(std::max(access.address, buffer.address));
      if (knows_all_writes_ && reads && !access.synchronizing &&
          fault.address < std::min(end, block->end())) {
        fault.kind = trace::FaultKind::UnwrittenRead;
        fault.detail = fmt::format("byte {} of its {}", fault.address - buffer.address, size);
        return fault;
      }
      block = next;
    }
    return std::nullopt;
  }

  trace::Trace& trace_;
  bool knows_all_writes_;
  std::map<std::uint64_t, LiveBlock> live_;
};

}  // namespace

void add_memory_faults(trace::Trace& trace, bool knows_all_writes) {
  std::vector<std::vector<const trace::Operation*>> work(trace.calls.size());
  for (const trace::Operation& each : trace.operations) work[index(*each.call)].push_back(&each);
  MemoryWalk walk(trace, knows_all_writes);
  for (const trace::Call& call : trace.calls) walk.follow(call, work[index(call.id)]);
}

}  // namespace streams::record
