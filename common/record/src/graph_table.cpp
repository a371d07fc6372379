/// @file
/// Matches the records of a graph launch to the graph's nodes.
#include "graph_table.hpp"

#include <algorithm>
#include <set>

#include "gaps.hpp"
#include "graph_rounds.hpp"

namespace streams::record {
namespace {

constexpr int deepest_cloning = 16;

std::optional<trace::OperationKind> work_of(NodeKind kind) {
  switch (kind) {
    case NodeKind::Kernel:
      return trace::OperationKind::Kernel;
    case NodeKind::Copy:
      return trace::OperationKind::Copy;
    case NodeKind::Memset:
      return trace::OperationKind::Memset;
    default:
      return std::nullopt;
  }
}

std::string_view edges_of(const Tailed<GraphNodeEntry>& node) {
  return node.tail.substr(0, node.dependencies * sizeof(std::uint32_t));
}

/// Instantiating puts the nodes of child graphs and bodies after the graph's own, and CUPTI does
/// not tell of that. Where deeper nodes go is not known.
std::unordered_map<std::uint64_t, std::uint32_t> positions_of(
    const std::vector<Tailed<GraphNodeEntry>>& nodes) {
  const auto is_own = [&](const GraphNodeEntry& node) {
    return node.id / most_graph_nodes == nodes.front().id / most_graph_nodes;
  };
  const bool is_shallow = std::all_of(nodes.begin(), nodes.end(), [&](const GraphNodeEntry& node) {
    return node.id == 0 || is_own(node) || work_of(node.kind);
  });
  std::uint64_t next = std::count_if(nodes.begin(), nodes.end(), is_own);
  std::unordered_map<std::uint64_t, std::uint32_t> positions;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (!work_of(nodes[i].kind) || (!is_own(nodes[i]) && !is_shallow)) continue;
    positions[is_own(nodes[i]) ? nodes[i].id % most_graph_nodes : next++] = i;
  }
  return positions;
}

}  // namespace

const GraphTable::Nodes* GraphTable::description(const CallEntry& call) const {
  const auto found = journal_.graphs.find(call.correlation);
  return found == journal_.graphs.end() || journal_.lost_entries > 0 ? nullptr : &found->second;
}

void GraphTable::add_captured(trace::StreamId origin, const trace::Call& call) {
  static const std::unordered_map<trace::CallKind, trace::OperationKind> kinds{
      {trace::CallKind::Launch, trace::OperationKind::Kernel},
      {trace::CallKind::Copy, trace::OperationKind::Copy},
      {trace::CallKind::Memset, trace::OperationKind::Memset}};
  if (kinds.count(call.kind) == 0) return;
  capturing_[origin].kinds.push_back(kinds.at(call.kind));
  capturing_[origin].calls.push_back(call.id);
}

void GraphTable::end_capture(const trace::Call& call) {
  auto ended = capturing_.extract(*call.stream);
  if (ended && call.outcome == trace::Outcome::Success)
    captured_.push_back(std::move(ended.mapped()));
}

/// The driver lists nodes in the order of their making. Two captures that fit are not told apart.
std::vector<trace::CallId> GraphTable::take_sources(const Nodes& nodes) {
  std::vector<trace::OperationKind> kinds;
  for (const GraphNodeEntry& node : nodes) {
    if (const auto kind = work_of(node.kind)) kinds.push_back(*kind);
  }
  const auto fitting = std::partition(captured_.begin(), captured_.end(),
                                      [&](const Captured& each) { return each.kinds != kinds; });
  std::vector<trace::CallId> sources;
  if (captured_.end() - fitting == 1) sources = std::move(fitting->calls);
  captured_.erase(fitting, captured_.end());
  return sources;
}

void GraphTable::instantiate(const CallEntry& call) {
  add_bodies(executables_[call.object], trace::Time::max());
  Executable& graph = executables_[call.object] = {};
  graph.nodes = description(call);
  if (graph.nodes == nullptr) return;
  graph.sources = take_sources(*graph.nodes);
  for (std::uint32_t i = 0; i < graph.nodes->size(); ++i) {
    const GraphNodeEntry& node = (*graph.nodes)[i];
    for (std::uint32_t inner = i + 1; node.kind == NodeKind::Conditional && inner < node.object;
         ++inner) {
      if (work_of((*graph.nodes)[inner].kind)) graph.conditions.emplace(inner, i);
    }
    if (node.id != 0) graph.index_of[node.id] = i;
    if (work_of(node.kind)) ++graph.work_nodes;
  }
  graph.symbols.resize(graph.nodes->size());
  graph.at_position = positions_of(*graph.nodes);
}

void GraphTable::update(const CallEntry& call) {
  Executable& graph = executables_[call.object];
  const Nodes* const nodes = description(call);
  // The records keep the ids of the first graph, whose nodes pair with the new one's in order.
  const bool pairs =
      nodes != nullptr && graph.nodes != nullptr && nodes->size() == graph.nodes->size();
  graph.nodes = pairs ? nodes : nullptr;
  graph.sources = pairs ? take_sources(*nodes) : std::vector<trace::CallId>();
  graph.id.reset();
  graph.changes.clear();
  graph.changed = false;
}

void GraphTable::change_node(const CallEntry& call) {
  Executable& graph = executables_[call.object];
  if (!graph.changed) graph.id.reset();
  const Nodes* const change = description(call);
  if (change == nullptr || graph.nodes == nullptr) {
    graph.changed = true;
    return;
  }
  // A new child graph's nodes pair with the old one's in order.
  const auto place = graph.index_of.find(change->front().id);
  const auto is_like = [](const GraphNodeEntry& a, const GraphNodeEntry& b) {
    return a.kind == b.kind;
  };
  if (place == graph.index_of.end() || place->second + change->size() > graph.nodes->size() ||
      !std::equal(change->begin(), change->end(), graph.nodes->begin() + place->second, is_like)) {
    graph.changed = true;
    return;
  }
  for (std::uint32_t i = 0; i < change->size(); ++i)
    graph.changes[place->second + i] = &(*change)[i];
}

std::optional<std::uint32_t> GraphTable::node_of(const Executable& graph,
                                                 const ActivityEntry& record) const {
  if (graph.nodes == nullptr) return std::nullopt;
  std::uint64_t id = record.node;
  for (int step = 0; step < deepest_cloning; ++step) {
    if (const auto own = graph.index_of.find(id); own != graph.index_of.end()) return own->second;
    const auto original = journal_.originals.find(id);
    if (original == journal_.originals.end()) break;
    id = original->second;
  }
  if (graph.at_position.count(record.node % most_graph_nodes) != 1) return std::nullopt;
  const std::uint32_t index = graph.at_position.find(record.node % most_graph_nodes)->second;
  return work_of((*graph.nodes)[index].kind) == record.kind ? std::optional(index) : std::nullopt;
}

void GraphTable::learn_symbols(Executable& graph, const Activities& records) const {
  for (const ActivityEntry* const record : records) {
    if (const auto index = node_of(graph, *record)) graph.symbols.at(*index) = record->name;
  }
}

void GraphTable::describe_node(const Tailed<GraphNodeEntry>& entry, NameId symbol,
                               trace::GraphNode& node) {
  const std::string_view operands = entry.tail.substr(edges_of(entry).size());
  if (entry.kind == NodeKind::Kernel) {
    node.accesses = memory_.of_arguments(entry.kernel, symbol, operands).accesses;
  } else if (work_of(entry.kind)) {
    node.accesses = memory_.of_operands(operands).accesses;
  } else if (entry.kind == NodeKind::Record || entry.kind == NodeKind::Wait) {
    (entry.kind == NodeKind::Record ? node.records : node.awaits) = streams_.event_of(entry.object);
  } else if (entry.kind == NodeKind::Allocate) {
    node.allocates = memory_.allocate(entry.object, entry.bytes, trace::MemoryKind::Device, true);
  } else if (entry.kind == NodeKind::Free) {
    if (const trace::Allocation* const block = memory_.holding(entry.object))
      node.frees = block->id;
  } else if (entry.kind == NodeKind::Unmodelled) {
    add_gap(trace_, trace::GapKind::UnmodelledOrdering,
            "a graph has semaphore or wait-value nodes, or programmatic edges");
  }
}

trace::GraphId GraphTable::declare(Executable& graph, const Activities& records) {
  trace::Graph declared{static_cast<trace::GraphId>(trace_.graphs.size()), {}};
  if (graph.nodes == nullptr || graph.changed) {
    add_gap(trace_, trace::GapKind::UnknownAccesses,
            graph.changed
                ? "a graph's node was changed after instantiation, so its buffers are unknown"
                : "a graph's nodes could not be read");
  }
  const Nodes none;
  const Nodes& nodes = graph.nodes != nullptr ? *graph.nodes : none;
  learn_symbols(graph, records);
  auto source = graph.sources.begin();
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    trace::GraphNode& node = declared.nodes.emplace_back();
    node.dependencies = elements_of<std::uint32_t>(edges_of(nodes[i]));
    if (work_of(nodes[i].kind) && source != graph.sources.end()) node.call = *source++;
    const auto change = graph.changes.find(i);
    describe_node(change != graph.changes.end() ? *change->second : nodes[i], graph.symbols[i],
                  node);
    if (graph.changed) node.accesses.clear();
  }
  declared.original = graph.original;
  if (!graph.original) graph.original = declared.id;
  return trace_.graphs.emplace_back(std::move(declared)).id;
}

void GraphTable::claim_bodies(Executable& graph) {
  std::set<std::uint64_t> numbers;
  for (const auto& [clone, original] : journal_.originals) {
    if (original == graph.nodes->front().id) numbers.insert(clone / most_graph_nodes);
  }
  for (const std::uint64_t number : numbers) {
    if (graph.in_bodies.empty()) graph.in_bodies = work_.claim_of_graph(number);
  }
  learn_symbols(graph, graph.in_bodies);
}

/// The bodies' records name no launch. Those of this one come after its call, the work ahead in its
/// stream, and its first node unless that is a conditional one. If nothing tells two launches in a
/// row apart, the second gets the rounds of both.
trace::Time GraphTable::earliest_body(const Executable& graph, const trace::Call& launch,
                                      const Activities& records) const {
  trace::Time time = launch.time.start;
  for (std::size_t i = graph.operations_before; i < trace_.operations.size(); ++i) {
    const trace::Operation& ahead = trace_.operations[i];
    if (trace_[*ahead.call].stream == launch.stream) time = std::max(time, ahead.time.end);
  }
  const auto is_first = [](const GraphNodeEntry& node) {
    return node.kind == NodeKind::Conditional && node.dependencies == 0;
  };
  if (records.empty() || std::any_of(graph.nodes->begin(), graph.nodes->end(), is_first))
    return time;
  Timestamp first = records.front()->start;
  for (const ActivityEntry* const record : records) first = std::min(first, record->start);
  return std::max(time, time_of(first));
}

/// Completes the last launch. The nodes of the bodies touch nothing: each of their runs gets a
/// node.
void GraphTable::add_bodies(Executable& graph, trace::Time until) {
  if (!graph.last_launch) return;
  const trace::Call& call = *graph.last_launch;
  trace::Graph& version = trace_.graphs[index(*call.graph)];
  std::map<std::uint32_t, std::vector<BodyRun>> runs;
  for (; graph.bodies_added < graph.in_bodies.size(); ++graph.bodies_added) {
    const ActivityEntry* const record = graph.in_bodies[graph.bodies_added];
    if (time_of(record->start) >= until) break;
    const std::optional<std::uint32_t> node = node_of(graph, *record);
    if (node && graph.conditions.count(*node) > 0 && *node < version.nodes.size()) {
      runs[graph.conditions.at(*node)].push_back({record, version.nodes[*node]});
    } else {
      add_work(graph, call, *record);
    }
  }
  for (const auto& [node, condition] : graph.conditions) {
    if (node < version.nodes.size()) version.nodes[node].accesses.clear();
  }
  for (const auto& [condition, of_one] : runs) {
    auto node = static_cast<std::uint32_t>(version.nodes.size());
    add_rounds(version, condition, (*graph.nodes)[condition].object, of_one);
    for (const BodyRun& run : of_one) work_.add(call, *run.record, node++);
  }
}

void GraphTable::add_work(const Executable& graph, const trace::Call& call,
                          const ActivityEntry& record) {
  const std::optional<std::uint32_t> node = node_of(graph, record);
  if (!node && graph.nodes != nullptr) {
    add_gap(trace_, trace::GapKind::UnknownAccesses,
            "some work of a graph launch could not be matched to the graph's nodes");
  }
  work_.add(call, record, node);
}

void GraphTable::launch(const CallEntry& entry, trace::Call& call, const Activities& records) {
  Executable& graph = executables_[entry.object];
  const bool has_bodies = graph.nodes != nullptr && !graph.conditions.empty();
  if (has_bodies && !graph.last_launch) claim_bodies(graph);
  if (has_bodies && graph.last_launch) add_bodies(graph, earliest_body(graph, call, records));
  if (!graph.id || has_bodies) graph.id = declare(graph, records);
  call.graph = graph.id;
  if (has_bodies) graph.last_launch = call;
  graph.operations_before = trace_.operations.size();
  for (const ActivityEntry* const record : records) add_work(graph, call, *record);
  const std::size_t expected = graph.work_nodes - graph.conditions.size();
  if (!graph.changed && records.size() < expected) work_.add_untimed(expected - records.size());
}

void GraphTable::finish() {
  for (auto& [handle, graph] : executables_) add_bodies(graph, trace::Time::max());
}

}  // namespace streams::record
