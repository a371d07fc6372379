/// @file
/// Turns conflicts into lists of dependencies.
#include "order/dependencies.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

void close_with_each_once(std::vector<NodeIndex>& nodes, Lists<NodeIndex>& lists) {
  std::sort(nodes.begin(), nodes.end());
  std::for_each(nodes.begin(), std::unique(nodes.begin(), nodes.end()),
                [&](NodeIndex node) { lists.add(node); });
  lists.close();
  nodes.clear();
}

}  // namespace

DependencyLog::DependencyLog(const WorkGraph& graph)
    : graph_(graph), needs_(graph.trace.threads.size()), ended_(graph.nodes.size()) {
  lists_.depends_on.reserve(graph.nodes.size());
  lists_.host_needs.reserve(graph.trace.calls.size());
}

/// Atomic updates commute, but a program that put them into a stream of their own meant a chain.
bool DependencyLog::must_stay_in_order(const Conflict& conflict) const {
  if (!conflict.earlier.synchronizing || !conflict.later.synchronizing) return true;
  if (conflict.later.looks() || conflict.earlier.stores() || conflict.later.stores()) return true;
  const trace::Stream& stream = graph_.stream_of(conflict.later.node);
  return graph_.nodes[conflict.earlier.node].stream() == stream.id &&
         stream.kind != trace::StreamKind::Legacy;
}

void DependencyLog::add(const Conflict& conflict) {
  const NodeIndex node = conflict.later.node;
  if (conflict.earlier.node >= node || !must_stay_in_order(conflict)) return;
  if (conflict.earlier.is_heir) lists_.heirs.insert(conflict.earlier.node);
  (node == lists_.depends_on.size() ? next_ : ahead_[node]).push_back(conflict.earlier.node);
}

void DependencyLog::add(const Conflict& conflict, trace::ThreadId thread) {
  if (conflict.earlier.is_heir) lists_.heirs.insert(conflict.earlier.node);
  if (!conflict.earlier.looks()) needs_[index(thread)].push_back(conflict.earlier.node);
}

void DependencyLog::on_entry(const trace::Call& call) {
  close_with_each_once(needs_[index(call.thread)], lists_.host_needs);
}

void DependencyLog::on_end(NodeIndex node) {
  ended_[node] = true;
  Lists<NodeIndex>& lists = lists_.depends_on;
  while (lists.size() < ended_.size() && ended_[lists.size()]) {
    close_with_each_once(next_, lists);
    if (auto later = ahead_.extract(lists.size())) next_ = std::move(later.mapped());
  }
}

Dependencies DependencyLog::finish() {
  while (lists_.depends_on.size() < graph_.nodes.size()) lists_.depends_on.close();
  while (lists_.host_needs.size() < graph_.trace.calls.size()) lists_.host_needs.close();
  return std::move(lists_);
}

}  // namespace streams::analyze
