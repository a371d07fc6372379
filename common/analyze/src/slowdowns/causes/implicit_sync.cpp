/// @file
/// `implicit-sync`: free after the work.
#include <fmt/format.h>

#include <set>

#include "slowdowns/edits.hpp"
#include "slowdowns/pytorch_words.hpp"

namespace streams::analyze {
namespace implicit_sync_parts {
namespace {

std::vector<Suspect> find(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    if (step.call.kind != CallKind::Free || !step.work_follows) continue;
    suspects.emplace_back(step, to_time(analysis.observed.calls[index(step.call.id)].blocked),
                          awaited_by(analysis, step.call));
  }
  return suspects;
}

/// A free that found the device idle keeps its own time, so it matters only once a sync has gone.
/// But PyTorch frees its cache all at once, and allocates only to fill it again.
void edit(WorkList& list, const Chosen& chosen) {
  const bool keeps_cache = list.analysis->is_pytorch && list.laps > 1;
  std::set<trace::Optional<trace::AllocationId>> hoisted;
  for (auto step = list.steps.rbegin(); step != list.steps.rend(); ++step) {
    const auto allocation = step->call.allocation;
    if (step->call.kind == CallKind::Allocate && (keeps_cache || hoisted.count(allocation) > 0))
      drop(*step);
    if (chosen(*step) == nullptr) continue;
    step->call.kind = CallKind::Other;
    if (chosen(*step)->delay == Time{} && !keeps_cache) continue;
    if (allocation || list.analysis->is_foreign) hoisted.insert(allocation);
    drop(*step);
  }
}

Advice advise(const Example& it) {
  return {
      it.suspect.other == no_node
          ? fmt::format("{} would then wait for the whole device.", it.call())
          : fmt::format(
                "{} waits for the whole device, here for {}, before the host can issue more.",
                it.call(), it.other()),
      it.either(
          "Allocate before the work and free after it, or use cudaMallocAsync and cudaFreeAsync.",
          keep_pytorchs_cache),
      "14_hidden_syncs"};
}

}  // namespace
}  // namespace implicit_sync_parts

const Cause implicit_sync{FindingId::ImplicitSync, implicit_sync_parts::find,
                          implicit_sync_parts::edit, implicit_sync_parts::advise};

}  // namespace streams::analyze
