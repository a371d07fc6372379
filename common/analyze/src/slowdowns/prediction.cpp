/// @file
/// The trace that the model predicts for the fixed program.
#include "slowdowns/costing.hpp"
#include "timing/replay.hpp"

namespace streams::analyze {
namespace {

void add_replay(const WorkList& list, trace::Trace& predicted) {
  const Time origin = list.steps[0].source->time.start;
  const auto shifted = [&](trace::Interval time) {
    return trace::Interval{origin + time.start, origin + time.end};
  };
  const std::size_t first_new = list.analysis->trace.streams.size();
  const std::size_t taken = predicted.streams.size() - first_new;  // By other processes.
  const auto renumbered = [&](trace::StreamId id) {
    return index(id) < first_new ? id : static_cast<trace::StreamId>(index(id) + taken);
  };
  for (const trace::Stream& stream : list.new_streams)
    predicted.streams.emplace_back(stream).id = renumbered(stream.id);
  const Replay times = replay(list);
  auto task_time = times.tasks.begin();
  for (std::size_t i = 0; i < list.steps.size(); ++i) {
    const Step& step = list.steps[i];
    if (step.call.name.empty()) continue;  // Dropped.
    trace::Call& call = predicted.calls.emplace_back(step.call);
    call.id = static_cast<CallId>(predicted.calls.size() - 1);
    call.time = shifted(times.calls[i]);
    call.accesses = {};
    if (call.stream) call.stream = renumbered(*call.stream);
    for (const Task& task : step.tasks) {
      const trace::Interval time = shifted(*task_time++);
      if (task.job.is_marker()) continue;
      const trace::Operation& real = *list.analysis->graph.nodes[task.node].operation;
      trace::Operation operation{real.kind, real.name, time, call.id};
      operation.shape = real.shape;
      operation.transfer = call.kind == CallKind::Copy ? call.transfer : real.transfer;
      if (real.kind == OperationKind::Kernel && task.job.kind != model::Kind::Kernel) {
        operation = {OperationKind::Prefetch, {}, time, call.id};
        operation.transfer = {task.job.amount, trace::MemoryKind::Pinned,
                              trace::MemoryKind::Managed};
      }
      predicted.operations.push_back(std::move(operation));
    }
  }
}

}  // namespace

std::optional<trace::Trace> predict_fixed(const trace::Trace& trace,
                                          const std::optional<trace::Window>& window) {
  Analysis analysis(trace, window);
  const bool is_steady = analysis.keep_to_steady_state();
  Trials trials(analysis);
  for (const Round round : rounds_for(analysis))
    trials.take_as_made(best_plan(analysis, trials, round));
  const Plan& plan = trials.made;
  if (plan.empty()) return std::nullopt;
  if (is_steady) analysis.widen();
  trace::Trace predicted{trace.origin,  trace.gaps,        trace.processes,
                         trace.threads, trace.devices,     trace.streams,
                         trace.events,  trace.allocations, {},
                         trace.sites};
  for (const Script& script : scripts_of(analysis)) {
    const Passage whole(script, script.calls, Passage::SetUp::Kept, 1,
                        trials.passages.front().list.laps);
    if (!whole.list.steps.empty()) add_replay(whole.edited(plan), predicted);
  }
  normalize(predicted);
  return predicted;
}

}  // namespace streams::analyze
