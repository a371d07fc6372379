/// @file
/// Pairs the work of two runs.
#include "record/lend_accesses.hpp"

#include <algorithm>
#include <tuple>

namespace streams::record {
namespace {

/// A trace's operations, in an order that does not depend on their times.
template <typename Trace>
auto in_issue_order(Trace& trace) {
  std::vector<decltype(trace.operations.data())> work;
  for (auto& each : trace.operations) {
    // Only a timed run learns of a prefetch's work, and of no copy within the host.
    const bool is_on_host = each.kind == trace::OperationKind::Copy &&
                            direction(each.transfer) == trace::Direction::OnHost;
    if (each.call && each.kind != trace::OperationKind::Prefetch && !is_on_host)
      work.push_back(&each);
  }
  std::stable_sort(work.begin(), work.end(), [](const auto* a, const auto* b) {
    return std::tuple(*a->call, a->node.value_or(0)) < std::tuple(*b->call, b->node.value_or(0));
  });
  return work;
}

/// A scatter counts for all that it spans: that can only keep more work in its order.
std::vector<trace::Access> as_exact(std::vector<trace::Access> accesses) {
  for (trace::Access& access : accesses) access.certainty = trace::Certainty::Exact;
  return accesses;
}

template <typename List, typename Key>
bool match(const List& some, const List& others, Key key) {
  return std::equal(some.begin(), some.end(), others.begin(), others.end(),
                    [&](const auto& a, const auto& b) { return key(a) == key(b); });
}

}  // namespace

void lend_accesses(const trace::Trace& watched, trace::Trace& timed) {
  const auto seen = in_issue_order(watched);
  const auto work = in_issue_order(timed);
  const auto shape_of = [](const trace::Operation* each) {
    return std::tuple(each->kind, each->name.view(), *each->stream, each->shape.grid.volume(),
                      each->transfer.bytes);
  };
  if (!watched.complete() || !match(seen, {work.begin(), work.end()}, shape_of) ||
      !match(watched.allocations, timed.allocations, [](const auto& each) { return each.bytes; }) ||
      !match(watched.graphs, timed.graphs, [](const auto& each) { return each.nodes.size(); })) {
    return;
  }
  timed.allocations = watched.allocations;
  for (trace::Call& call : timed.calls) call.accesses = {};
  for (std::size_t i = 0; i < work.size(); ++i) {
    work[i]->accesses = as_exact(seen[i]->accesses);
    timed.calls[index(*work[i]->call)].accesses = watched[*seen[i]->call].accesses;
  }
  for (trace::Graph& graph : timed.graphs) {
    for (std::size_t i = 0; i < graph.nodes.size(); ++i)
      graph.nodes[i].accesses = watched[graph.id].nodes[i].accesses;
  }
}

}  // namespace streams::record
