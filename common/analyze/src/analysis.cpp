/// @file
/// Runs the passes over a trace, and sums it up.
#include "analysis.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

Summary summarize(const Analysis& analysis) {
  Summary summary;
  Coverage busy;
  std::vector<bool> used(analysis.trace.streams.size());
  std::vector<Nanos> loads(analysis.hardware.resources.size());
  Nanos bound = 0;
  for (const OperationIndex i : analysis.operations) {
    const trace::Operation& operation = analysis.trace.operations[i];
    const Time first_start = analysis.trace.operations[analysis.operations.front()].time.start;
    const Usage& usage = analysis.hardware.usage[i];
    summary.span = std::max(summary.span, operation.time.end - first_start);
    summary.work += operation.time.duration();
    busy.add(operation.time);
    used[index(*operation.stream)] = true;
    loads[usage.resource] += usage.work * usage.share;
    bound = std::max({bound, usage.work, loads[usage.resource]});
  }
  summary.operations = analysis.operations.size();
  summary.streams = static_cast<std::size_t>(std::count(used.begin(), used.end(), true));
  summary.busy = busy.total();
  summary.lower_bound = std::min(to_time(bound), summary.span);
  return summary;
}

}  // namespace

Analysis::Analysis(const trace::Trace& source, const std::optional<trace::Window>& part)
    : trace(source),
      window(part),
      graph(source),
      captures(source),
      hardware(source),
      observed(graph, hardware),
      hazards(find_hazards(graph, captures, part)) {
  support::reserve_large(calls, trace.calls.size());
  support::reserve_large(operations, trace.operations.size());
  for (const trace::Call& call : trace.calls) {
    if (includes(call)) calls.push_back(call.id);
  }
  Coverage busy;
  for (OperationIndex i = 0; i < trace.operations.size(); ++i) {
    const trace::Operation& operation = trace.operations[i];
    if (window && !contains(trace, *window, operation)) continue;
    operations.push_back(i);
    if (operation.kind != OperationKind::HostFunction) busy.add(operation.time);
  }
  device_busy = busy.total();
  summary = summarize(*this);
}

Time Analysis::threshold() const {
  return std::max(least_cost, to_time(least_saving * nanos(device_busy)));
}

}  // namespace streams::analyze
