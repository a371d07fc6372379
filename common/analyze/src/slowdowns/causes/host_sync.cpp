/// @file
/// `host-sync`: wait later, or for less.
#include <fmt/format.h>

#include <map>

#include "slowdowns/edits.hpp"
#include "slowdowns/pytorch_words.hpp"

namespace streams::analyze {
namespace host_sync_parts {
namespace {

/// A query is a wait only if the host does nothing but repeat it.
std::vector<Suspect> find(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  std::vector<Suspect> suspects;
  std::map<trace::ThreadId, const trace::Call*> previous;
  for (const Step& step : list.steps) {
    const trace::Call& call = step.call;
    const trace::Call* const before = std::exchange(previous[call.thread], &call);
    const Span<Prerequisite> waits = analysis.graph.return_after[index(call.id)];
    if (!step.work_follows || waits.empty() || call.kind == CallKind::ElapsedTime ||
        (waits.begin()->reason != Reason::HostSync && !call.synchronous)) {
      continue;
    }
    Suspect suspect(step, to_time(analysis.observed.calls[index(call.id)].blocked),
                    awaited_by(analysis, call));
    if (call.kind == CallKind::StreamQuery || call.kind == CallKind::EventQuery) {
      if (before == nullptr || before->outcome != trace::Outcome::NotReady ||
          call.time.start - before->time.end > before->time.duration()) {
        continue;
      }
      suspect.blame(operation_at(analysis.graph, waits.begin()->from), before->time.duration());
    }
    suspects.push_back(suspect);
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) == nullptr) continue;
    if (step.tasks.empty()) {
      step.dropped_sync = Lag{step.after_earlier.wake, step.cost + step.after_earlier.then};
      drop(step);
      continue;
    }
    step.call.synchronous = false;
    if (is_pageable(step.call.transfer)) continue;
    step.holds_host = false;
    step.dropped_sync = std::exchange(step.after_own, {});
  }
}

Advice advise(const Example& it) {
  const trace::Call& call = *it.suspect.call;
  const bool is_own = it.suspect.other == it.suspect.node && call.synchronous;
  Advice advice{
      fmt::format("{} waits for {}, and so keeps the host from issuing work that need not wait.",
                  it.call(), is_own ? "its own work" : it.other()),
      "Issue all independent work first and wait once, where the host needs the result. "
      "Order streams with cudaStreamWaitEvent, which leaves the host free.",
      "11_stream_waits"};
  if (!it.analysis.knows_data) {
    advice.message = fmt::format("{} waits for {}, and {}.", it.call(),
                                 is_own ? "its own work" : it.other(), it.stall());
  }
  if (it.analysis.is_pytorch) {
    advice.fix = fix_for_pytorchs_wait(it.analysis.trace, call);
  } else if (call.kind == CallKind::DeviceSync) {
    advice.fix =
        "Sync only the stream whose result the host needs, with cudaStreamSynchronize, and "
        "only once it needs it. Order streams with cudaStreamWaitEvent.";
  } else if (call.synchronous) {
    advice.fix =
        "Use the Async form, with pinned memory and a stream, and wait only where the host "
        "needs the result.";
    advice.lesson = "15_host_device_overlap";
  }
  return advice;
}

}  // namespace
}  // namespace host_sync_parts

const Cause host_sync{FindingId::HostSync, host_sync_parts::find, host_sync_parts::edit,
                      host_sync_parts::advise};

}  // namespace streams::analyze
