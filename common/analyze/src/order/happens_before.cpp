/// @file
/// Vector clocks over the ordering graph.
#include "order/happens_before.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "analyze/explain.hpp"

namespace streams::analyze {

void join(Clock& clock, const Clock& other) {
  if (clock.size() < other.size()) clock.resize(other.size());
  // At -O2, g++ uses vector instructions only for a loop of a known length.
  std::array<std::uint32_t, 8> group{};
  std::size_t at = 0;
  for (; at + group.size() <= other.size(); at += group.size()) {
    for (std::size_t i = 0; i < group.size(); ++i)
      group[i] = std::max(clock[at + i], other[at + i]);
    std::copy(group.begin(), group.end(), &clock[at]);
  }
  for (; at < other.size(); ++at) clock[at] = std::max(clock[at], other[at]);
}

HappensBefore::HappensBefore(const WorkGraph& graph, Trust trust)
    : graph_(graph),
      trust_(trust),
      steps_(graph),
      tracks_host_(graph.trace.origin.ticks &&
                   (steps_.any_ticks() || graph.trace.threads.size() > 1)),
      places_(support::large_table<Place>(graph.nodes.size())),
      kept_(support::large_table<Kept>(graph.nodes.size())),
      threads_(graph.trace.threads.size()) {
  for (const Prerequisite& link : graph.start_after.items()) ++kept_[link.from].uses_left;
  for (const Prerequisite& link : graph.return_after.items()) ++kept_[link.from].uses_left;
}

bool HappensBefore::run(Visitor& visitor) {
  visitor_ = &visitor;
  const trace::Trace& trace = graph_.trace;
  auto call = trace.calls.begin();
  auto action = trace.host_actions.begin();
  for (const trace::Process& process : trace.processes) {
    const auto is_ours = [&](const auto& each) { return trace[each.thread].process == process.id; };
    while (!has_stopped_) {
      const bool calls_left = call != trace.calls.end() && is_ours(*call);
      if (action != trace.host_actions.end() && is_ours(*action) &&
          (!calls_left || action->after < call->id)) {
        visit(*action++);
      } else if (calls_left) {
        visit(*call++);
      } else {
        break;
      }
    }
    end_process();
  }
  return !has_stopped_;
}

void HappensBefore::end_process() {
  for (HostThread& thread : threads_) return_from(thread);
  advance_to(std::numeric_limits<trace::Tick>::max());
  now_ = 0;
  released_.clear();
  shared_.clear();
  news_ = {};
}

/// A module load happens once and a staged upload waits only above some size, so neither counts.
bool HappensBefore::trusts(const Prerequisite& link, const trace::Call& call) const {
  if (link.strength == Strength::Guaranteed) return true;
  if (trust_ == Trust::Guaranteed || link.reason == Reason::ModuleLoad) return false;
  return link.reason != Reason::PageableCopy || call.transfer.to == trace::MemoryKind::Pageable;
}

HappensBefore::HostThread& HappensBefore::resume(trace::ThreadId id, Time now) {
  HostThread& thread = threads_[index(id)];
  return_from(thread);
  for (; !news_.empty() && news_.top().first <= now; news_.pop())
    learn(shared_, news_.top().second);
  join(thread.clock, shared_);
  return thread;
}

void HappensBefore::take(Clock& clock, const Prerequisite& link, bool trusted) {
  Kept& kept = kept_[link.from];
  if (trusted) join(clock, clocks_[kept.clock]);
  if (--kept.uses_left == 0 && kept.clock != 0) spare_clocks_.push_back(kept.clock);
}

/// Leaves something else in `clock`.
void HappensBefore::keep(NodeIndex node, Clock& clock) {
  if (spare_clocks_.empty()) {
    spare_clocks_.push_back(static_cast<std::uint32_t>(clocks_.size()));
    clocks_.emplace_back();
  }
  kept_[node].clock = spare_clocks_.back();
  spare_clocks_.pop_back();
  clocks_[kept_[node].clock].swap(clock);
}

void HappensBefore::visit(const trace::Call& call) {
  HostThread& thread = resume(call.thread, call.time.start);
  visitor_->on_entry(call, thread.clock);
  for (NodeIndex node = graph_.first_node(call.id); node != graph_.end_node(call.id); ++node) {
    issue(node, thread.clock);
  }
  thread.returning = &call;
  if (pending_.empty()) return_from(thread);
}

/// Until the thread does something else, other threads may still set flags that the work waits for.
void HappensBefore::return_from(HostThread& thread) {
  const trace::Call* const call = std::exchange(thread.returning, nullptr);
  if (call == nullptr) return;
  const bool shares = !graph_.trace.origin.thread_sync && threads_.size() > 1;
  for (const Prerequisite& link : graph_.return_after[index(call->id)]) {
    // No thread waits for a kernel to be loaded: the kernel does.
    const auto awaited = pending_.find(link.from);
    if (awaited != pending_.end() && link.reason != Reason::ModuleLoad) {
      advance_to(awaited->second.last_tick);
    }
    const bool trusted = trusts(link, *call);
    take(thread.clock, link, trusted);
    if (shares && trusted) news_.emplace(call->time.end, link.from);
  }
  if (!has_stopped_) visitor_->on_return(*call, thread.clock);
}

void HappensBefore::issue(NodeIndex node, const Clock& thread) {
  issued_ = thread;
  if (!steps_.any_ticks()) return visit_step(node, 0, issued_);
  const std::uint32_t steps = steps_.count(node);
  trace::Tick tick = now_;
  for (const Prerequisite& link : graph_.start_after[node]) {
    const auto earlier = pending_.find(link.from);
    if (earlier != pending_.end()) tick = std::max(tick, earlier->second.last_tick);
  }
  for (std::uint32_t number = 0; number < steps; ++number) {
    tick = std::max(tick, steps_.get(node, number).tick);
    turns_.emplace(tick, node, number);
  }
  pending_[node] = {std::move(issued_), tick};
  advance_to(now_);
}

void HappensBefore::advance_to(trace::Tick tick) {
  now_ = std::max(now_, tick);
  while (!turns_.empty() && std::get<trace::Tick>(turns_.top()) <= now_) {
    const auto [ignored, node, number] = Turn(turns_.top());
    turns_.pop();
    Pending& work = pending_.at(node);
    work.has_started = true;
    visit_step(node, number, work.clock);
    if (number + 1 == steps_.count(node)) pending_.erase(node);
  }
}

void HappensBefore::visit_step(NodeIndex node, std::uint32_t number, Clock& clock) {
  if (has_stopped_) return;
  const std::uint32_t steps = steps_.count(node);
  Place& place = places_[node];
  if (number == 0) {
    const Span<Prerequisite> links = graph_.start_after[node];
    for (const Prerequisite& link : links) take(clock, link, link.strength == Strength::Guaranteed);
    visitor_->on_start(node, clock);
    // Its own stream's chain, if possible.
    place.last =
        extend_chain(clock, links.empty() ? 0 : places_[links.begin()->from].last.chain, steps);
    if (has_stopped_) return;
    place.previous = std::exchange(chains_[place.last.chain].last_node, node);
  }
  const Epoch epoch{place.last.chain, place.last.count - (steps - 1 - number)};
  clock[epoch.chain] = epoch.count;
  visitor_->on_step(node, steps_.get(node, number), clock, epoch);
  if (number + 1 < steps) return;
  visitor_->on_end(node);
  if (kept_[node].uses_left > 0) keep(node, clock);
  // A host function may wake a thread as soon as it starts.
  if (!graph_.trace.origin.thread_sync && graph_.nodes[node].is(OperationKind::HostFunction)) {
    news_.emplace(graph_.nodes[node].operation->time.start, node);
  }
}

void HappensBefore::visit(const trace::HostAction& action) {
  HostThread& thread = resume(action.thread, action.time);
  advance_to(action.tick);
  if (action.kind == trace::HostActionKind::Access) {
    Epoch epoch;
    if (tracks_host_) epoch = extend_chain(thread.clock, thread.chain, 1);
    if (has_stopped_) return;
    if (tracks_host_) thread.clock[thread.chain = epoch.chain] = epoch.count;
    return visitor_->on_host_access(action, thread.clock, epoch);
  }
  const NodeIndex function = steps_.function_around(action);
  const auto running = pending_.find(function);
  const bool is_running = running != pending_.end() && running->second.has_started;
  Clock& clock = is_running ? running->second.clock : thread.clock;
  if (action.kind == trace::HostActionKind::Acquire) {
    const auto released = released_.find(action.object);
    if (released != released_.end()) join(clock, released->second);
    return;
  }
  Clock& released = released_[action.object];
  join(released, clock);
  if (function != no_node && running == pending_.end()) learn(released, function);
}

/// Makes room for steps at the end of a chain that `clock` covers, and returns the last of them.
Epoch HappensBefore::extend_chain(Clock& clock, std::size_t preferred, std::uint32_t steps) {
  const auto fits = [&](std::size_t chain) {
    return chain < clock.size() && clock[chain] == chains_[chain].length;
  };
  std::size_t chain = preferred;
  if (!fits(chain)) {
    for (chain = 0; chain < chains_.size() && !fits(chain);) ++chain;
  }
  has_stopped_ = has_stopped_ || chain == most_chains;
  if (has_stopped_) return {};
  if (chain == chains_.size()) chains_.emplace_back();
  if (clock.size() <= chain) clock.resize(chain + 1);
  return {static_cast<std::uint32_t>(chain), chains_[chain].length += steps};
}

/// Adds a node that has been visited, and all the work that it waited for.
void HappensBefore::learn(Clock& clock, NodeIndex node) const {
  std::vector<NodeIndex> unlearned{node};
  while (!unlearned.empty()) {
    NodeIndex each = unlearned.back();
    unlearned.pop_back();
    const Epoch last = places_[each].last;
    if (covers(clock, last)) continue;
    for (; each != no_node && !has_finished(clock, each); each = places_[each].previous) {
      for (const Prerequisite& link : graph_.start_after[each]) {
        if (link.strength == Strength::Guaranteed) unlearned.push_back(link.from);
      }
    }
    if (clock.size() <= last.chain) clock.resize(last.chain + 1);
    clock[last.chain] = last.count;
  }
}

std::vector<NodeIndex> HappensBefore::uncovered(const Clock& clock, NodeIndex since) const {
  constexpr int most_from_chain = 16;
  std::vector<NodeIndex> nodes;
  for (const Chain& chain : chains_) {
    NodeIndex node = chain.last_node;
    for (int taken = 0; taken < most_from_chain; ++taken, node = places_[node].previous) {
      if (node == no_node || node <= since || has_finished(clock, node)) break;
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

    void on_start(NodeIndex node, const Clock& before) override {
      if (node == later && earlier < later) answer = order->has_finished(before, earlier);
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

std::vector<std::vector<OperationIndex>> in_flight_at(const trace::Trace& trace,
                                                      const std::vector<CallId>& calls) {
  struct Question : HappensBefore::Visitor {
    const std::vector<CallId>* calls = nullptr;
    std::vector<Clock> clocks;

    void on_entry(const trace::Call& call, const Clock& thread) override {
      for (std::size_t i = 0; i < clocks.size(); ++i) {
        if ((*calls)[i] == call.id) clocks[i] = thread;
      }
    }
  };
  const WorkGraph graph(trace);
  HappensBefore order(graph, Trust::Guaranteed);
  Question question;
  question.calls = &calls;
  question.clocks.resize(calls.size());
  order.run(question);
  std::vector<std::vector<OperationIndex>> in_flight(calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i) {
    for (NodeIndex node = 0; node < graph.first_node(calls[i]); ++node) {
      if (graph.nodes[node].operation == nullptr || order.has_finished(question.clocks[i], node))
        continue;
      in_flight[i].push_back(graph.operation_index(node));
    }
  }
  return in_flight;
}

}  // namespace streams::analyze
