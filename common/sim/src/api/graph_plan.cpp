/// @file
/// Sorts a graph's nodes, and puts those of its child graphs among them.
#include "api/graph_plan.hpp"

#include "api/call.hpp"

namespace streams::sim {
namespace {

using Places = std::vector<std::uint32_t>;

/// Each node after those that it follows, and otherwise in the order of their making.
std::vector<NodeKey> running_order(const Graph& graph) {
  std::vector<std::vector<NodeKey>> dependents(graph.next_key);
  std::vector<std::size_t> unmet(graph.next_key);
  std::set<NodeKey> ready;
  for (const auto& [key, node] : graph.nodes) {
    for (const NodeKey earlier : node.after) dependents[earlier].push_back(key);
    unmet[key] = node.after.size();
    if (node.after.empty()) ready.insert(key);
  }
  std::vector<NodeKey> order;
  while (!ready.empty()) {
    order.push_back(*ready.begin());
    ready.erase(ready.begin());
    for (const NodeKey later : dependents[order.back()]) {
      if (--unmet[later] == 0) ready.insert(later);
    }
  }
  require(order.size() == graph.nodes.size(), "the graph's edges form a cycle");
  return order;
}

/// What lies around the graph that is being planned.
struct Nesting {
  bool in_child = false;
  bool in_body = false;
};

void require_allowed(const NodeWork& work, Nesting nesting) {
  const bool is_for_host = work.type == cudaGraphNodeTypeHost || work.event != nullptr;
  require(!nesting.in_body || !(is_for_host || work.memory),
          "a conditional node's body cannot hold host, event or memory nodes");
  require(!nesting.in_child || !(work.memory || work.condition),
          "a child graph cannot hold memory or conditional nodes");
}

/// A node of no length, which stands for the call that made `work`.
PlannedNode marker_for(const NodeWork& work, Places after) {
  return {{std::move(after), {}, work.call}, Marker{}, work.device};
}

class Planner {
 public:
  /// Appends a graph whose first nodes follow `before`, and returns where it ends.
  Places add(const Graph& graph, const Places& before, Nesting nesting,
             std::vector<PlannedNode>& nodes) {
    Places places(graph.next_key);
    for (const NodeKey key : running_order(graph)) {
      const Node& node = graph.nodes.at(key);
      require_allowed(node.work, nesting);
      Places after = node.after.empty() ? before : Places();
      for (const NodeKey earlier : node.after) after.push_back(places[earlier]);
      if (node.work.condition) {
        nodes.push_back(test_of(node, std::move(after)));
        after = {static_cast<std::uint32_t>(nodes.size() - 1)};
      } else if (!node.bodies.empty()) {
        after = add(graph_at(node.bodies.front()), after, {true, nesting.in_body}, nodes);
      }
      places[key] = nodes.size();
      nodes.push_back(marker_for(node.work, std::move(after)));
      if (node.enabled) fill_in(nodes.back(), node.work, node.priority);
    }
    Places ends;
    for (const NodeKey key : graph.ends()) ends.push_back(places[key]);
    return ends.empty() ? before : ends;
  }

  bool uses_priorities = false;
  Plan plan;

 private:
  PlannedNode test_of(const Node& node, Places after) {
    const Window value = node.work.condition->memory->bytes;
    PlannedNode test = marker_for(node.work, std::move(after));
    test.declared.accesses = {{value.begin, value.bytes}};
    test.condition = plan.conditions.emplace_back(node.work.condition);
    for (cudaGraph_t graph : node.bodies) {
      std::vector<PlannedNode>& body = test.bodies.emplace_back();
      body.push_back(marker_for(node.work, add(graph_at(graph), {}, {false, true}, body)));
      if (test.condition->type == cudaGraphCondTypeWhile) {
        body.back().declared.accesses = test.declared.accesses;
      }
    }
    return test;
  }

  void fill_in(PlannedNode& node, const NodeWork& work, int priority) {
    node.task = work.task;
    if (auto* const kernel = std::get_if<KernelTask>(&node.task)) {
      kernel->priority = uses_priorities ? std::optional(clamped_priority(priority)) : std::nullopt;
      context().devices[work.device].kernels[kernel->launch.kernel].loaded = true;
    } else if (work.type == cudaGraphNodeTypeWaitEvent) {
      node.declared.awaits = work.event_id;
    } else if (work.type == cudaGraphNodeTypeEventRecord) {
      node.declared.records = work.event_id;
      node.event = work.event;
    } else if (work.type == cudaGraphNodeTypeMemAlloc) {
      node.declared.allocates = plan.allocated.emplace_back(work.memory)->id;
    } else if (work.type == cudaGraphNodeTypeMemFree) {
      node.declared.frees = plan.freed.emplace_back(work.memory)->id;
    }
  }
};

}  // namespace

Plan plan_of(const Graph& graph, bool uses_priorities) {
  Planner planner{uses_priorities};
  planner.plan.nodes.reserve(graph.nodes.size());
  planner.add(graph, {}, {}, planner.plan.nodes);
  return std::move(planner.plan);
}

}  // namespace streams::sim
