/// @file
/// Follows, for each call, the last work of every stream that it comes after.
#include "run_alone.hpp"

#include <algorithm>
#include <map>

#include "trace/ordering.hpp"

namespace streams::record {
namespace {

/// The latest work of each stream that has had any.
using Latest = std::map<trace::StreamId, trace::CallId>;

void learn(Latest& known, const Latest& more) {
  for (const auto& [stream, call] : more) known[stream] = std::max(known[stream], call);
}

bool holds_all(const Latest& known, const Latest& wanted) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const Latest::value_type& each) {
    const auto found = known.find(each.first);
    return found != known.end() && found->second >= each.second;
  });
}

/// Whether each node of the graph depends on the one before it.
bool is_chain(const trace::Graph& graph) {
  for (std::uint32_t i = 1; i < graph.nodes.size(); ++i) {
    const std::vector<std::uint32_t>& before = graph.nodes[i].dependencies;
    if (std::count(before.begin(), before.end(), i - 1) == 0) return false;
  }
  return true;
}

}  // namespace

bool run_alone(const trace::Trace& trace, const std::vector<const trace::Operation*>& kernels) {
  std::vector<bool> is_work(trace.calls.size());
  std::vector<bool> is_asked(trace.calls.size());
  for (const trace::Operation& each : trace.operations) is_work[index(*each.call)] = true;
  for (const trace::Operation* const each : kernels) is_asked[index(*each->call)] = true;
  trace::Ordering ordering(0);
  for (const trace::Stream& stream : trace.streams) ordering.add(stream);

  std::vector<Latest> after(trace.calls.size());
  const auto follow = [&](const std::vector<trace::Edge>& edges, Latest& known) {
    for (const trace::Edge& edge : edges) {
      if (edge.strength == trace::Strength::Guaranteed) learn(known, after[index(edge.from)]);
    }
  };
  std::multimap<trace::Time, Latest> returning;  // What the host learns when a call returns.
  Latest host;
  Latest all_work;
  Latest asked_work;
  for (const trace::Call& call : trace.calls) {
    for (; !returning.empty() && returning.begin()->first <= call.time.start;
         returning.erase(returning.begin()))
      learn(host, returning.begin()->second);
    const trace::Effect effect = ordering.apply(call);
    const std::size_t i = index(call.id);
    if (effect.enqueues) follow(effect.start_after, after[i] = host);
    if (is_work[i]) {
      if (!holds_all(after[i], is_asked[i] ? all_work : asked_work)) return false;
      if (is_asked[i] && call.graph && !is_chain(trace[*call.graph])) return false;
      after[i][*call.stream] = all_work[*call.stream] = call.id;
      if (is_asked[i]) asked_work[*call.stream] = call.id;
    }
    if (!effect.return_after.empty())
      follow(effect.return_after, returning.emplace(call.time.end, Latest{})->second);
  }
  return true;
}

}  // namespace streams::record
