/// @file
/// `lazy-load`: load kernels before the work starts.
#include <fmt/format.h>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace lazy_load_parts {
namespace {

/// A first launch that waited for the copy ahead of it in its own stream is not at fault: that is
/// how every pipeline starts.
std::vector<Suspect> find(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    if (!step.call.loads_module || step.tasks.empty()) continue;
    const NodeTiming& device = analysis.observed.nodes[step.tasks[0].node];
    Suspect suspect(step, to_time(analysis.observed.calls[index(step.call.id)].blocked),
                    awaited_by(analysis, step.call));
    if (suspect.other == no_node && device.cause != WaitCause::Host) suspect.other = device.blocker;
    if (device.cause == WaitCause::ModuleLoad) suspect.delay += device.ready - device.issued;
    if (suspect.other == no_node || !analysis.graph.nodes[suspect.other].is(OperationKind::Copy) ||
        analysis.graph.nodes[suspect.other].stream() != step.call.stream) {
      suspects.push_back(suspect);
    }
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (Step& step : list.steps) {
    if (chosen(step) != nullptr) step.call.loads_module = false;
  }
}

Advice advise(const Example& it) {
  return {
      fmt::format("{} is a first launch, so it has to be loaded, and loading waits for {}.",
                  it.work(), it.other()),
      "Load kernels before the work starts: launch each once, call cudaFuncGetAttributes on it, "
      "or set CUDA_MODULE_LOADING=EAGER.",
      "14_hidden_syncs"};
}

}  // namespace
}  // namespace lazy_load_parts

const Cause lazy_load{FindingId::LazyLoad, lazy_load_parts::find, lazy_load_parts::edit,
                      lazy_load_parts::advise};

}  // namespace streams::analyze
