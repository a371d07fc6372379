/// @file
/// `event-wait`: wait only for work whose data is used.
#include <fmt/format.h>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace event_wait_parts {
namespace {

std::vector<Suspect> find(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    if (step.call.kind != CallKind::StreamWait || step.tasks.empty() || !step.work_follows)
      continue;
    const NodeIndex node = step.tasks[0].node;
    Time own_turn = analysis.observed.nodes[node].issued;
    for (const Prerequisite& link : analysis.graph.start_after[node]) {
      const Time end = analysis.observed.nodes[link.from].end;
      if (link.reason == Reason::StreamOrder) own_turn = std::max(own_turn, end);
      if (link.reason != Reason::EventWait) continue;
      suspects.emplace_back(step).blame(operation_at(analysis.graph, link.from), end - own_turn);
    }
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) != nullptr) drop(step);
  }
}

Advice advise(const Example& it) {
  return {
      fmt::format("{} holds its stream until {} has ended, though the work behind the wait does "
                  "not need that one's data.",
                  it.work(), it.other()),
      "Remove the wait, or record the event straight after the work that is really needed.",
      "11_stream_waits"};
}

}  // namespace
}  // namespace event_wait_parts

const Cause event_wait{FindingId::EventWait, event_wait_parts::find, event_wait_parts::edit,
                       event_wait_parts::advise, true};

}  // namespace streams::analyze
