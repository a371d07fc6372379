/// @file
/// Carries each call's knowledge along the edges of the ordering rules.
#include "precedence.hpp"

#include <algorithm>

namespace streams::record {
namespace {

void learn(Latest& known, const Latest& more) {
  for (const auto& [stream, call] : more) known[stream] = std::max(known[stream], call);
}

}  // namespace

bool holds_all(const Latest& known, const Latest& wanted) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const Latest::value_type& each) {
    const auto found = known.find(each.first);
    return found != known.end() && found->second >= each.second;
  });
}

Precedence::Precedence(const trace::Trace& trace)
    : trace_(trace), processes_(trace.processes.size()), after_(trace.calls.size()) {
  for (const trace::Stream& each : trace.streams)
    processes_[index(each.process)].ordering.add(each);
}

const Latest& Precedence::follow(const trace::Call& call, trace::Optional<trace::CallId> foreign) {
  // A process's threads are declared only once its trace is normalized.
  const trace::ProcessId id =
      processes_.size() > 1 ? trace_[call.thread].process : trace::ProcessId{};
  auto& [ordering, host, returning] = processes_[index(id)];
  for (; !returning.empty() && returning.begin()->first <= call.time.start;
       returning.erase(returning.begin()))
    learn(host, after(returning.begin()->second));
  trace::Effect effect = ordering.apply(call);
  if (foreign) (effect.enqueues ? effect.start_after : effect.return_after).push_back({*foreign});
  Latest& known = after_[index(call.id)];
  if (effect.enqueues) known = host;
  for (const trace::Edge& edge : effect.start_after) {
    if (edge.strength == trace::Strength::Guaranteed) learn(known, after(edge.from));
  }
  for (const trace::Edge& edge : effect.return_after) {
    if (edge.strength == trace::Strength::Guaranteed) returning.emplace(call.time.end, edge.from);
  }
  return known;
}

}  // namespace streams::record
