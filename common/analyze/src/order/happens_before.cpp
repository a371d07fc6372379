/// @file
/// Vector clocks over the ordering graph.
#include "order/happens_before.hpp"

#include <algorithm>

#include "analyze/explain.hpp"

namespace streams::analyze {
namespace {

void join(Clock& clock, const Clock& other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  for (std::size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

}  // namespace

HappensBefore::HappensBefore(const WorkGraph& graph, Trust trust)
    : graph_(graph),
      trust_(trust),
      places_(graph.nodes.size()),
      uses_left_(graph.nodes.size()),
      clocks_(graph.nodes.size()),
      threads_(graph.trace.threads.size()) {
  for (const Link& link : graph.start_after.items()) ++uses_left_[link.from];
  for (const Link& link : graph.return_after.items()) ++uses_left_[link.from];
}

bool HappensBefore::run(Visitor& visitor) {
  const trace::Trace& trace = graph_.trace;
  auto call = trace.calls.begin();
  auto action = trace.host_actions.begin();
  for (const trace::Process& process : trace.processes) {
    begin_process();
    const auto is_ours = [&](const auto& each) { return trace[each.thread].process == process.id; };
    for (;;) {
      const bool calls_left = call != trace.calls.end() && is_ours(*call);
      if (action != trace.host_actions.end() && is_ours(*action) &&
          (!calls_left || action->after < call->id)) {
        visit(*action++, visitor);
      } else if (!calls_left) {
        break;
      } else if (!visit(*call++, visitor)) {
        return false;
      }
    }
  }
  return true;
}

void HappensBefore::begin_process() {
  released_.clear();
  shared_.clear();
  news_ = {};
}

/// A module load happens once and a staged upload waits only above some size, so neither counts.
bool HappensBefore::trusts(const Link& link, const trace::Call& call) const {
  if (link.strength == Strength::Guaranteed) return true;
  if (trust_ == Trust::Guaranteed || link.reason == Reason::ModuleLoad) return false;
  return link.reason != Reason::PageableCopy || call.transfer.to == trace::MemoryKind::Pageable;
}

Clock& HappensBefore::clock_of(trace::ThreadId thread, Time now) {
  for (; !news_.empty() && news_.top().first <= now; news_.pop())
    learn(shared_, news_.top().second);
  Clock& clock = threads_[index(thread)];
  join(clock, shared_);
  return clock;
}

void HappensBefore::take(Clock& clock, const Link& link, bool trusted) {
  if (trusted) join(clock, clocks_[link.from]);
  if (--uses_left_[link.from] == 0) spare_ = std::exchange(clocks_[link.from], {});
}

bool HappensBefore::visit(const trace::Call& call, Visitor& visitor) {
  const bool shares = !graph_.trace.origin.thread_sync;
  Clock& thread = clock_of(call.thread, call.time.start);
  visitor.on_entry(call, thread);
  for (NodeIndex node = graph_.first_node(call.id); node != graph_.end_node(call.id); ++node) {
    Clock clock = std::exchange(spare_, {});
    clock = thread;
    for (const Link& link : graph_.start_after[node]) {
      take(clock, link, link.strength == Strength::Guaranteed);
    }
    visitor.on_node(node, clock);
    if (!place(node, clock)) return false;
    if (uses_left_[node] > 0) clocks_[node] = std::move(clock);
    // A host function may wake a thread as soon as it starts.
    if (shares && graph_.nodes[node].is(OperationKind::HostFunction)) {
      news_.emplace(graph_.nodes[node].operation->time.start, node);
    }
  }
  for (const Link& link : graph_.return_after[index(call.id)]) {
    const bool trusted = trusts(link, call);
    take(thread, link, trusted);
    if (shares && trusted && threads_.size() > 1) news_.emplace(call.time.end, link.from);
  }
  visitor.on_return(call, thread);
  return true;
}

void HappensBefore::visit(const trace::HostAction& action, Visitor& visitor) {
  Clock& thread = clock_of(action.thread, action.time);
  if (action.kind == trace::HostActionKind::Access) {
    visitor.on_host_access(action, thread);
  } else if (action.kind == trace::HostActionKind::Acquire) {
    const auto released = released_.find(action.object);
    if (released != released_.end()) join(thread, released->second);
  } else {
    Clock& released = released_[action.object];
    join(released, thread);
    if (!action.inside) return;
    const NodeIndex end = graph_.end_node(*action.inside);
    for (NodeIndex node = graph_.first_node(*action.inside); node != end; ++node) {
      const trace::Operation* function = graph_.nodes[node].operation;
      const bool running = function == nullptr || function->time.start <= action.time;
      const bool is_function = graph_.nodes[node].is(OperationKind::HostFunction) ||
                               graph_.nodes[node].call->kind == CallKind::HostFunction;
      if (is_function && running && places_[node].count > 0) learn(released, node);
    }
  }
}

/// Puts a node at the end of a chain that it comes after: its own stream's, if possible.
bool HappensBefore::place(NodeIndex node, Clock& clock) {
  const auto fits = [&](std::size_t chain) { return covers(clock, chain_ends_[chain]); };
  const Span<Link> links = graph_.start_after[node];
  std::size_t chain = links.empty() ? 0 : places_[links.begin()->from].chain;
  if (links.empty() || !fits(chain)) {
    for (chain = 0; chain < chain_ends_.size() && !fits(chain);) ++chain;
  }
  if (chain == most_chains) return false;
  if (chain == chain_ends_.size()) chain_ends_.push_back(no_node);
  const NodeIndex previous = std::exchange(chain_ends_[chain], node);
  const std::uint32_t count = previous == no_node ? 1 : places_[previous].count + 1;
  places_[node] = {static_cast<std::uint32_t>(chain), count, previous};
  if (clock.size() <= chain) clock.resize(chain + 1);
  clock[chain] = count;
  return true;
}

void HappensBefore::learn(Clock& clock, NodeIndex node) const {
  std::vector<NodeIndex> unlearned{node};
  while (!unlearned.empty()) {
    NodeIndex each = unlearned.back();
    unlearned.pop_back();
    if (covers(clock, each)) continue;
    const Place place = places_[each];
    for (; each != no_node && !covers(clock, each); each = places_[each].previous) {
      for (const Link& link : graph_.start_after[each]) {
        if (link.strength == Strength::Guaranteed) unlearned.push_back(link.from);
      }
    }
    if (clock.size() <= place.chain) clock.resize(place.chain + 1);
    clock[place.chain] = place.count;
  }
}

std::vector<NodeIndex> HappensBefore::uncovered(const Clock& clock, NodeIndex since) const {
  constexpr int most_from_chain = 16;
  std::vector<NodeIndex> nodes;
  for (NodeIndex node : chain_ends_) {
    for (int taken = 0; taken < most_from_chain; ++taken, node = places_[node].previous) {
      if (node == no_node || node <= since || covers(clock, node)) break;
      nodes.push_back(node);
    }
  }
  return nodes;
}

bool ordered(const trace::Trace& trace, OperationIndex first, OperationIndex second) {
  struct Question : HappensBefore::Visitor {
    const HappensBefore* order = nullptr;
    NodeIndex earlier = no_node;
    NodeIndex later = no_node;
    bool answer = false;

    void on_node(NodeIndex node, Clock& before) override {
      if (node == later && earlier < later) answer = order->covers(before, earlier);
    }
  };
  const WorkGraph graph(trace);
  HappensBefore order(graph, Trust::Guaranteed);
  Question question;
  question.order = &order;
  question.earlier = graph.node_of_operation.at(first);
  question.later = graph.node_of_operation.at(second);
  order.run(question);
  return question.answer;
}

}  // namespace streams::analyze
