/// @file
/// A process's executable graphs, and their launches.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "device_work.hpp"
#include "memory_map.hpp"
#include "stream_table.hpp"

namespace streams::record {

/// Declares each executable graph in a trace, and tells which node each record of a launch is.
class GraphTable {
 public:
  GraphTable(const Journal& journal, trace::Trace& trace, StreamTable& streams, MemoryMap& memory,
             DeviceWork& work)
      : journal_(journal), trace_(trace), streams_(streams), memory_(memory), work_(work) {}

  /// A call went into the capture that began in `origin`.
  void add_captured(trace::StreamId origin, const trace::Call& call);
  /// A capture was ended, or was found to be broken.
  void end_capture(const trace::Call& call);

  /// An executable graph was made.
  void instantiate(const CallEntry& call);
  /// It took over the parameters of another graph of the same shape.
  void update(const CallEntry& call);
  /// One of its nodes was changed. Kernels, copies, memsets and child graphs are followed.
  void change_node(const CallEntry& call);

  /// Adds the operations of a launch, and sets the call's graph.
  void launch(const CallEntry& entry, trace::Call& call, const Activities& records);

  /// Adds what the last launches' conditional nodes ran.
  void finish();

 private:
  using Nodes = std::vector<Tailed<GraphNodeEntry>>;

  /// The calls that made a graph's kernels, copies and memsets, in their order.
  struct Captured {
    std::vector<trace::OperationKind> kinds;
    std::vector<trace::CallId> calls;
  };

  struct Executable {
    std::vector<trace::CallId> sources;  ///< Captured::calls, if it is known which capture it was.
    const Nodes* nodes = nullptr;        ///< Null if the graph was not described.
    std::unordered_map<std::uint64_t, std::uint32_t> index_of;  ///< By CUPTI's node id.
    std::unordered_map<std::uint64_t, std::uint32_t> at_position;
    std::optional<trace::GraphId> id;  ///< Declared at the first launch, when names are known.
    std::optional<trace::GraphId> original;
    std::map<std::uint32_t, const Tailed<GraphNodeEntry>*> changes;  ///< By index.
    /// By index: the outermost conditional node around each node that has one.
    std::unordered_map<std::uint32_t, std::uint32_t> conditions;
    std::vector<NameId> symbols;  ///< Of its kernels, by index.
    Activities in_bodies;         ///< Of all launches, by start time.
    std::size_t work_nodes = 0;
    std::size_t bodies_added = 0;
    std::optional<trace::Call> last_launch;  ///< If there are conditional nodes.
    std::size_t operations_before = 0;       ///< In the trace, at that launch.
    bool changed = false;
  };

  [[nodiscard]] const Nodes* description(const CallEntry& call) const;
  [[nodiscard]] std::optional<std::uint32_t> node_of(const Executable& graph,
                                                     const ActivityEntry& record) const;
  [[nodiscard]] std::vector<trace::CallId> take_sources(const Nodes& nodes);
  void learn_symbols(Executable& graph, const Activities& records) const;
  void describe_node(const Tailed<GraphNodeEntry>& entry, NameId symbol, trace::GraphNode& node);
  trace::GraphId declare(Executable& graph, const Activities& records);
  void claim_bodies(Executable& graph);
  [[nodiscard]] trace::Time earliest_body(const Executable& graph, const trace::Call& launch,
                                          const Activities& records) const;
  void add_bodies(Executable& graph, trace::Time until);
  void add_work(const Executable& graph, const trace::Call& call, const ActivityEntry& record);

  const Journal& journal_;
  trace::Trace& trace_;
  StreamTable& streams_;
  MemoryMap& memory_;
  DeviceWork& work_;
  std::unordered_map<Handle, Executable> executables_;
  std::unordered_map<trace::StreamId, Captured> capturing_;
  std::vector<Captured> captured_;  ///< Ended, and not yet instantiated.
};

}  // namespace streams::record
