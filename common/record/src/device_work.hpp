/// @file
/// Joins CUPTI's records of what ran to the calls that issued it.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "memory_map.hpp"
#include "record/journal_reader.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// Activity records.
using Activities = std::vector<const ActivityEntry*>;

/// CUPTI's node ids hold the graph's number above the node's own, and a clone keeps the latter.
inline constexpr std::uint64_t most_graph_nodes = std::uint64_t{1} << 32U;

/// Makes a trace's operations, and keeps count of the work whose other half is missing.
class DeviceWork {
 public:
  DeviceWork(const Journal& journal, trace::Trace& trace, MemoryMap& memory);

  /// Takes the records of a call. Whatever no call claims becomes a gap.
  [[nodiscard]] Activities claim(const CallEntry& call);

  /// Takes the records of an executable graph that name no call, by start time. Those of a
  /// conditional node's bodies are such. @param number is that of the graph, as in its nodes' ids.
  [[nodiscard]] Activities claim_of_graph(std::uint64_t number);

  /// Adds the operation of a launch, copy or memset, or notes that it has no times.
  void add(const trace::Call& call, trace::OperationKind kind, const Activities& records);

  /// Adds an operation that is already known to be `record`, of a graph's `node` if that is given.
  void add(const trace::Call& call, const ActivityEntry& record, std::optional<std::uint32_t> node);

  /// Adds the operation of a host function, or notes that it has no times.
  void add_host_function(const trace::Call& call, const CallEntry& entry);

  /// Notes work that was issued and has no record.
  void add_untimed(std::size_t count) { untimed_ += count; }

  /// Adds the gaps.
  void finish();

 private:
  const Journal& journal_;
  trace::Trace& trace_;
  MemoryMap& memory_;
  std::unordered_map<std::uint32_t, Activities> unclaimed_;
  std::unordered_map<std::uint32_t, const HostFunctionRunEntry*> host_function_runs_;
  std::unordered_map<NameId, trace::Name> kernel_names_;
  std::size_t untimed_ = 0;
};

/// A timestamp on a trace's clock.
[[nodiscard]] inline trace::Time time_of(Timestamp timestamp) {
  return trace::Time(static_cast<trace::Time::rep>(timestamp));
}

}  // namespace streams::record
