/// @file
/// Builds the ordering graph.
#include "order/work_graph.hpp"

#include <unordered_map>

#include "profile/profile.hpp"
#include "support/error.hpp"
#include "support/memory.hpp"

namespace streams::analyze {
namespace {

constexpr std::size_t most_nodes = 50'000'000;
constexpr std::uint32_t no_operation = std::numeric_limits<std::uint32_t>::max();

/// A graph's nodes, each after its dependencies. Nodes on a cycle are left out.
std::vector<std::uint32_t> dependency_order(const trace::Graph& graph) {
  std::vector<std::vector<std::uint32_t>> dependents(graph.nodes.size());
  std::vector<std::size_t> unmet(graph.nodes.size());
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < graph.nodes.size(); ++i) {
    for (const std::uint32_t dependency : graph.nodes[i].dependencies) {
      dependents[dependency].push_back(i);
    }
    unmet[i] = graph.nodes[i].dependencies.size();
    if (unmet[i] == 0) order.push_back(i);
  }
  for (std::size_t done = 0; done < order.size(); ++done) {
    for (const std::uint32_t dependent : dependents[order[done]]) {
      if (--unmet[dependent] == 0) order.push_back(dependent);
    }
  }
  return order;
}

class GraphBuilder {
 public:
  explicit GraphBuilder(WorkGraph& graph)
      : graph_(graph),
        trace_(graph.trace),
        first_operation_(support::large_table(trace_.calls.size(), no_operation)),
        next_operation_(support::large_table(trace_.operations.size(), no_operation)) {
    for (const trace::Process& process : trace_.processes) {
      rules_.emplace_back(profile::from_stored(process.profile).link.staging.bytes);
    }
    for (const trace::Stream& stream : trace_.streams) rules_[index(stream.process)].add(stream);
    for (const trace::Allocation& each : trace_.allocations) rules_[index(each.process)].add(each);
    for (const trace::Graph& each : trace_.graphs) {
      const std::vector<std::uint32_t>& order = orders_.emplace_back(dependency_order(each));
      std::vector<std::uint32_t>& places = graph.graph_places.emplace_back(each.nodes.size());
      for (std::uint32_t i = 0; i < order.size(); ++i) places[order[i]] = i + 1;
      for (trace::Ordering& rules : rules_) rules.add(each);
    }
    for (auto i = static_cast<std::uint32_t>(trace_.operations.size()); i-- > 0;) {
      if (const auto call = trace_.operations[i].call) {
        next_operation_[i] = std::exchange(first_operation_[index(*call)], i);
      }
    }
  }

  void add(const trace::Call& call) {
    trace::Ordering& rules = rules_[index(trace_[call.thread].process)];
    const trace::Effect effect = rules.apply(call);
    if (effect.enqueues) {
      for (const trace::Edge& edge : effect.start_after) graph_.start_after.add(link_of(edge));
      add_work(call, effect);
    }
    graph_.call_starts.push_back(static_cast<NodeIndex>(graph_.nodes.size()));
    for (const trace::Edge& edge : effect.return_after) graph_.return_after.add(link_of(edge));
    graph_.return_after.close();
    if (call.event && call.outcome == trace::Outcome::Success && !call.captured) {
      note_event_use(call, rules);
    }
  }

 private:
  [[nodiscard]] Prerequisite link_of(const trace::Edge& edge) const {
    return {graph_.node_of(edge.from, edge.node), edge.reason, edge.strength, edge.programmatic};
  }

  /// Adds a node that waits for the links added since the last one.
  NodeIndex add_node(const trace::Call& call, std::uint32_t operation,
                     const trace::GraphNode* graph_node = nullptr) {
    const auto node = static_cast<NodeIndex>(graph_.nodes.size());
    if (node >= most_nodes) throw support::UsageError("the trace has too much work to analyse");
    const bool ran = operation != no_operation;
    graph_.nodes.push_back(
        {&call, ran ? &trace_.operations[operation] : nullptr, graph_node, false});
    graph_.start_after.close();
    if (ran) graph_.node_of_operation[operation] = node;
    return node;
  }

  void follow(NodeIndex node, Reason reason = Reason::GraphOrder,
              Strength strength = Strength::Guaranteed) {
    graph_.start_after.add({node, reason, strength});
  }

  void add_work(const trace::Call& call, const trace::Effect& effect) {
    std::uint32_t operation = first_operation_[index(call.id)];
    if (call.kind == CallKind::GraphLaunch) {
      add_graph_launch(call, effect, operation);
    } else {
      NodeIndex node = add_node(call, operation);
      while (operation != no_operation &&
             (operation = next_operation_[operation]) != no_operation) {
        follow(node, Reason::StreamOrder);
        node = add_node(call, operation);
      }
    }
    graph_.nodes.back().ends_call = true;
    for (NodeIndex node = graph_.first_node(call.id); node < graph_.nodes.size(); ++node) {
      bool signals = false;
      graph_.nodes[node].for_each_access([&](const trace::Access& access) {
        signals = signals || access.synchronizing || access.tick != 0;
      });
      if (signals) graph_.signalling.push_back(node);
    }
  }

  /// A launch is a marker, the graph's nodes, and a marker that waits for them all.
  void add_graph_launch(const trace::Call& call, const trace::Effect& effect, std::uint32_t first) {
    const NodeIndex entry = add_node(call, no_operation);
    if (call.graph && (first != no_operation || trace_.origin.simulated)) {
      add_graph_nodes(call, effect, first, entry);
    }
    NodeIndex previous = entry;
    for (std::uint32_t each = first; each != no_operation; each = next_operation_[each]) {
      if (graph_.node_of_operation[each] != no_node) continue;
      // Its place in the graph is unknown. For timing, it follows what it was seen to follow.
      follow(entry);
      if (previous != entry &&
          graph_.nodes[previous].operation->time.end <= trace_.operations[each].time.start) {
        follow(previous, Reason::GraphOrder, Strength::Seen);
      }
      previous = add_node(call, each);
    }
    for (NodeIndex node = entry; node < graph_.nodes.size(); ++node) follow(node);
    add_node(call, no_operation);
  }

  void add_graph_nodes(const trace::Call& call, const trace::Effect& effect, std::uint32_t first,
                       NodeIndex entry) {
    const trace::GraphId id = *call.graph;
    const std::vector<trace::GraphNode>& nodes = trace_[id].nodes;
    std::vector<std::uint32_t> operations(nodes.size(), no_operation);
    for (std::uint32_t each = first; each != no_operation; each = next_operation_[each]) {
      const std::optional<std::uint32_t> node = trace_.operations[each].node;
      if (node && *node < nodes.size()) operations[*node] = each;
    }
    std::vector<NodeIndex> placed(nodes.size());
    for (const std::uint32_t i : orders_[index(id)]) {
      if (nodes[i].dependencies.empty()) follow(entry);
      const bool is_programmatic = nodes[i].dependencies.size() == 1 && nodes[i].call &&
                                   trace_[*nodes[i].call].programmatic &&
                                   operations[i] != no_operation;
      for (const std::uint32_t dependency : nodes[i].dependencies) {
        const NodeIndex earlier = placed[dependency];
        graph_.start_after.add(
            {earlier, Reason::GraphOrder, Strength::Guaranteed,
             is_programmatic && graph_.nodes[earlier].is(OperationKind::Kernel)});
      }
      for (const trace::NodeEdge& each : effect.nodes_after) {
        if (each.node == i) graph_.start_after.add(link_of(each.edge));
      }
      placed[i] = add_node(call, operations[i], &nodes[i]);
    }
  }

  void note_event_use(const trace::Call& call, const trace::Ordering& rules) {
    const std::optional<trace::Edge> record = rules.latest_record(*call.event);
    if (call.kind == CallKind::StreamWait && !record) {
      if (trace_[*call.event].shared_as != 0) return;  // The record is another process's.
      waiting_early_[*call.event].push_back(graph_.early_waits.size());
      graph_.early_waits.push_back({graph_.first_node(call.id), no_node});
    } else if (call.kind == CallKind::EventRecord && waiting_early_.count(*call.event) > 0) {
      for (const std::size_t wait : waiting_early_[*call.event]) {
        graph_.early_waits[wait].record = graph_.first_node(call.id);
      }
      waiting_early_.erase(*call.event);
    } else if (call.kind == CallKind::ElapsedTime && record && !record->node && call.end_event) {
      const std::optional<trace::Edge> stop = rules.latest_record(*call.end_event);
      if (!stop || stop->node) return;
      graph_.stopwatches.push_back({call.id, link_of(*record).from, link_of(*stop).from});
    }
  }

  WorkGraph& graph_;
  const trace::Trace& trace_;
  std::vector<trace::Ordering> rules_;              ///< By process.
  std::vector<std::vector<std::uint32_t>> orders_;  ///< By graph.
  std::vector<std::uint32_t> first_operation_;      ///< By call.
  std::vector<std::uint32_t> next_operation_;       ///< Of the same call.
  std::unordered_map<trace::EventId, std::vector<std::size_t>> waiting_early_;
};

}  // namespace

WorkGraph::WorkGraph(const trace::Trace& source)
    : trace(source),
      call_starts{0},
      node_of_operation(support::large_table(source.operations.size(), no_node)) {
  const std::size_t calls = trace.calls.size();
  const std::size_t expected_nodes = calls + trace.operations.size();
  support::reserve_large(nodes, expected_nodes);
  start_after.reserve(expected_nodes);
  return_after.reserve(calls);
  support::reserve_large(call_starts, calls + 1);
  GraphBuilder builder(*this);
  for (const trace::Call& call : trace.calls) builder.add(call);
}

NodeIndex WorkGraph::node_of(CallId call, std::optional<std::uint32_t> graph_node) const {
  const NodeIndex first = first_node(call);
  if (first == end_node(call)) return no_node;
  const std::optional<trace::GraphId> graph = trace[call].graph;
  if (graph_node && graph && *graph_node < graph_places[index(*graph)].size()) {
    return std::min(first + graph_places[index(*graph)][*graph_node], end_node(call) - 1);
  }
  return end_node(call) - 1;
}

}  // namespace streams::analyze
