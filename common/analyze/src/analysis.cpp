/// @file
/// Runs the passes over a trace, and sums it up.
#include "analysis.hpp"

#include <algorithm>

#include "support/text.hpp"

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
    used[index(*operation.stream)] = true;
    if (operation.kind == OperationKind::ValueWait) continue;
    summary.work += operation.time.duration();
    busy.add(operation.time);
    loads[usage.resource] += usage.work * usage.share;
    bound = std::max({bound, usage.work, loads[usage.resource]});
  }
  summary.operations = analysis.operations.size();
  summary.streams = static_cast<std::size_t>(std::count(used.begin(), used.end(), true));
  summary.busy = busy.total();
  summary.lower_bound = std::min(to_time(bound), summary.span);
  return summary;
}

bool runs_pytorch(const trace::Trace& trace) {
  if (trace.origin.simulated) return false;
  const auto is_its_library = [](const trace::Site& site) {
    return support::starts_with(site.operator_name, "aten::") ||
           std::any_of(site.frames.begin(), site.frames.end(), [](const trace::Frame& frame) {
             return frame.module.find("libtorch") != std::string::npos;
           });
  };
  const auto is_its_kernel = [](const trace::Operation& each) {
    return support::starts_with(each.name.view(), "void at::native::");
  };
  return trace.origin.imported_from == trace::pytorch_profiler ||
         std::any_of(trace.sites.begin(), trace.sites.end(), is_its_library) ||
         std::any_of(trace.operations.begin(), trace.operations.end(), is_its_kernel);
}

bool runs_python(const trace::Trace& trace) {
  return !trace.origin.simulated &&
         std::any_of(
             trace.processes.begin(), trace.processes.end(), [](const trace::Process& each) {
               const std::string program = each.command.substr(0, each.command.find(' '));
               return support::starts_with(program.substr(program.rfind('/') + 1), "python") ||
                      support::ends_with(program, ".py");
             });
}

bool lacks_accesses(const trace::Trace& trace) {
  return !trace.origin.simulated &&
         std::any_of(trace.gaps.begin(), trace.gaps.end(), [](const trace::Gap& gap) {
           return gap.kind == trace::GapKind::UnknownAccesses;
         });
}

}  // namespace

Analysis::Analysis(const trace::Trace& source, const std::optional<trace::Window>& part)
    : trace(source),
      window(part),
      is_pytorch(runs_pytorch(source)),
      is_foreign(is_pytorch || !source.origin.imported_from.empty() || runs_python(source)),
      knows_data(!is_foreign && !lacks_accesses(source)),
      graph(source),
      captures(source),
      hardware(source),
      observed(graph, hardware),
      hazards(find_hazards(graph, captures, part)) {
  select();
}

bool Analysis::keep_to_steady_state() {
  if (is_foreign && !window) loops = find_loops(graph);
  if (loops.empty()) return false;
  period = mean_period({loops[0].data(), loops[0].data() + loops[0].size()});
  select();
  return true;
}

void Analysis::widen() {
  loops.clear();
  select();
}

void Analysis::select() {
  calls.clear();
  operations.clear();
  support::reserve_large(calls, trace.calls.size());
  support::reserve_large(operations, trace.operations.size());
  for (const trace::Call& call : trace.calls) {
    if (includes(call)) calls.push_back(call.id);
  }
  Coverage busy;
  for (OperationIndex i = 0; i < trace.operations.size(); ++i) {
    const trace::Operation& operation = trace.operations[i];
    if (window && !contains(trace, *window, operation)) continue;
    if (!loops.empty() && !(operation.call && includes(trace[*operation.call]))) continue;
    operations.push_back(i);
    if (occupies_device(operation.kind)) busy.add(operation.time);
  }
  device_busy = busy.total();
  summary = summarize(*this);
}

Time Analysis::threshold() const {
  return std::max(least_cost, to_time(least_saving * nanos(device_busy)));
}

}  // namespace streams::analyze
