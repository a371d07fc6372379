/// @file
/// `graph-rebuilt`: build a graph once.
#include <fmt/format.h>

#include <map>
#include <set>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace graph_rebuilt_parts {
namespace {

bool is_named(const trace::Call& call, std::string_view part) {
  return call.kind == CallKind::Other && call.name.view().find(part) != std::string_view::npos;
}

/// `torch.cuda.graph` also syncs and empties the cache, which the capture then fills again.
bool builds_graph(const Analysis& analysis, const trace::Call& call) {
  const bool prepares = call.kind == CallKind::DeviceSync || call.kind == CallKind::Free ||
                        call.kind == CallKind::Allocate;
  return (analysis.is_pytorch && prepares) || call.captured || is_named(call, "Graph") ||
         is_named(call, "Capture");
}

/// Finds every instantiation but the first of a line that makes several. To each belong the calls
/// that built and destroyed graphs since the one before, and the launch that uploads it.
std::vector<Suspect> find(const WorkList& list) {
  constexpr std::size_t least_repeats = 3;
  std::map<Line, std::size_t> totals;
  for (const Step& step : list.steps) {
    if (is_named(step.call, "GraphInstantiate"))
      ++totals[line_of(list.analysis->trace, step.call.site)];
  }
  std::vector<Suspect> suspects;
  std::set<Line> seen;
  std::vector<const Step*> building;
  const trace::Call* not_launched = nullptr;
  for (const Step& step : list.steps) {
    if (step.call.kind == CallKind::GraphLaunch && not_launched != nullptr) {
      suspects.emplace_back(step).leader = std::exchange(not_launched, nullptr);
    }
    if (!is_named(step.call, "GraphInstantiate")) {
      if (builds_graph(*list.analysis, step.call)) building.push_back(&step);
      continue;
    }
    const Line line = line_of(list.analysis->trace, step.call.site);
    if (!seen.insert(line).second && totals[line] >= least_repeats) {
      Time delay = step.cost;
      for (const Step* each : building) {
        suspects.emplace_back(*each).leader = step.source;
        delay += each->cost;
      }
      suspects.emplace_back(step, delay).count = totals[line];
      not_launched = step.source;
    }
    building.clear();
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) == nullptr) continue;
    if (step.call.kind == CallKind::GraphLaunch) {
      step.cost = std::min(step.cost, model::ticks(list.profile.call.graph_launch) +
                                          recording_cost(list, step.tasks.size()));
      continue;
    }
    if (step.call.captured) step.gap = {};
    drop(step);
  }
}

Advice advise(const Example& it) {
  return {fmt::format("{} runs {} times, and building its graph takes the host {} each time.",
                      it.call(), it.suspect.count, it.delay()),
          it.either(
              "Capture and instantiate once, before the loop, and launch that graph again. If its "
              "arguments change, keep them in device memory, or use cudaGraphExecUpdate.",
              "Capture once with torch.cuda.graph, before the loop. In each step, copy_() the new "
              "inputs into the captured tensors, and call replay()."),
          "24_changing_graphs"};
}

}  // namespace
}  // namespace graph_rebuilt_parts

const Cause graph_rebuilt{FindingId::GraphRebuilt, graph_rebuilt_parts::find,
                          graph_rebuilt_parts::edit, graph_rebuilt_parts::advise};

}  // namespace streams::analyze
