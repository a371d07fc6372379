/// @file
/// The ordering graph of a trace: what must wait for what.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "analyze/finding.hpp"
#include "order/lists.hpp"
#include "trace/ordering.hpp"

namespace streams::analyze {

using trace::CallId;
using trace::CallKind;
using trace::index;
using trace::OperationKind;
using trace::Reason;
using trace::Strength;
using trace::Time;

/// An index into WorkGraph::nodes. Every link points to a smaller one.
using NodeIndex = std::uint32_t;
inline constexpr NodeIndex no_node = std::numeric_limits<NodeIndex>::max();

/// One piece of work in a stream: an operation, or a marker of no length such as an event record.
struct Node {
  const trace::Call* call = nullptr;
  const trace::Operation* operation = nullptr;
  const trace::GraphNode* graph_node = nullptr;
  bool ends_call = true;  ///< Whether it is the last of its call's nodes.

  [[nodiscard]] trace::StreamId stream() const { return *call->stream; }
  [[nodiscard]] bool is(OperationKind kind) const {
    return operation != nullptr && operation->kind == kind;
  }

  /// The block that it allocates in stream order, if any.
  [[nodiscard]] trace::Optional<trace::AllocationId> allocates() const {
    if (call->kind == CallKind::AllocateAsync) return call->allocation;
    return graph_node != nullptr ? graph_node->allocates : std::nullopt;
  }

  /// The block that it frees.
  [[nodiscard]] trace::Optional<trace::AllocationId> frees() const {
    if (call->kind == CallKind::FreeAsync) return call->allocation;
    return graph_node != nullptr ? graph_node->frees : std::nullopt;
  }

  /// Whether it is where a conditional node reads its value.
  [[nodiscard]] bool tests_condition() const {
    return operation == nullptr && graph_node != nullptr && !graph_node->accesses.empty();
  }

  /// Calls `visit` with everything that it touches.
  template <typename Visit>
  void for_each_access(Visit visit) const {
    const auto visit_all = [&](const auto& accesses) {
      for (const trace::Access& access : accesses) visit(access);
    };
    if (ends_call) visit_all(call->accesses);
    if (graph_node != nullptr) visit_all(graph_node->accesses);
    if (operation != nullptr) visit_all(operation->accesses);
  }
};

/// "Node `from` must have finished."
struct Prerequisite {
  NodeIndex from = no_node;
  Reason reason = Reason::StreamOrder;
  Strength strength = Strength::Guaranteed;
  bool programmatic = false;  ///< See trace::Edge.
};

/// The event records behind one successful `cudaEventElapsedTime`.
struct Stopwatch {
  CallId call{};
  NodeIndex start = no_node;
  NodeIndex stop = no_node;
};

/// A wait on an event that had not been recorded.
struct EarlyWait {
  NodeIndex wait = no_node;
  NodeIndex record = no_node;  ///< The event's first record, if one came later.
};

/// CUDA's rules applied to every call of a trace, which must outlive the graph.
struct WorkGraph {
  explicit WorkGraph(const trace::Trace& source);

  /// The nodes of a call are those from first_node(id) up to, but not including, end_node(id).
  [[nodiscard]] NodeIndex first_node(CallId id) const { return call_starts[index(id)]; }
  [[nodiscard]] NodeIndex end_node(CallId id) const { return call_starts[index(id) + 1]; }

  [[nodiscard]] OperationIndex operation_index(NodeIndex node) const {
    return static_cast<OperationIndex>(nodes[node].operation - trace.operations.data());
  }
  [[nodiscard]] const trace::Stream& stream_of(NodeIndex node) const {
    return trace[nodes[node].stream()];
  }

  /// A kernel's own priority, or else its stream's.
  [[nodiscard]] std::int32_t priority_of(NodeIndex node) const {
    const trace::Operation* const operation = nodes[node].operation;
    return operation != nullptr && operation->priority ? *operation->priority
                                                       : stream_of(node).priority;
  }

  /// The kernel at whose trigger a programmatic launch may start, or no_node.
  [[nodiscard]] NodeIndex primary_of(NodeIndex node) const {
    const Span<Prerequisite> links = start_after[node];
    return !links.empty() && links.begin()->programmatic ? links.begin()->from : no_node;
  }

  /// The node of a call's work, or of one node of the graph that it launched; else the call's last.
  [[nodiscard]] NodeIndex node_of(CallId call, std::optional<std::uint32_t> graph_node) const;

  /// The work that a fault is about, or no_node.
  [[nodiscard]] NodeIndex node_of(const trace::Fault& fault) const {
    return fault.call ? node_of(*fault.call, fault.node) : no_node;
  }

  /// The call in which the program wrote a node: for a graph's, the one that was captured.
  [[nodiscard]] const trace::Call& source_of(NodeIndex node) const {
    const trace::GraphNode* const captured = nodes[node].graph_node;
    return captured != nullptr && captured->call ? trace[*captured->call] : *nodes[node].call;
  }

  const trace::Trace& trace;
  std::vector<Node> nodes;
  Lists<Prerequisite> start_after;   ///< By node.
  Lists<Prerequisite> return_after;  ///< By call.
  std::vector<NodeIndex> call_starts;
  std::vector<NodeIndex> node_of_operation;  ///< no_node where its call is missing.
  /// By graph and node: how many nodes after a launch's first it stands.
  std::vector<std::vector<std::uint32_t>> graph_places;
  std::vector<Stopwatch> stopwatches;
  std::vector<EarlyWait> early_waits;
  /// The few nodes with a volatile or atomic access, or one whose tick is not 0.
  std::vector<NodeIndex> signalling;
};

/// Whether the trace is of a run on a GPU that saw the bytes of kernels and of the host. Its work
/// has no times.
[[nodiscard]] inline bool is_watched(const trace::Trace& trace) {
  return !trace.origin.simulated && trace.origin.host_accesses;
}

}  // namespace streams::analyze
