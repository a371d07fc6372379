/// @file
/// `host-sync`: do not stop in every step to look at a result.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slowdowns/edits.hpp"
#include "slowdowns/pytorch_words.hpp"

namespace streams::analyze {
namespace read_back_parts {
namespace {

/// By step: the stream sync that its thread makes next, if nothing that orders work comes first.
std::vector<StepIndex> syncs_after(const WorkList& list) {
  std::vector<StepIndex> syncs(list.steps.size(), no_step);
  std::map<trace::ThreadId, StepIndex> previous;
  for (const Step& step : list.steps) {
    if (step.call.kind == CallKind::Other) continue;
    const StepIndex before =
        std::exchange(previous.try_emplace(step.call.thread, no_step).first->second, step.origin);
    if (before != no_step && step.call.kind == CallKind::StreamSync &&
        step.call.stream == list.steps[before].call.stream) {
      syncs[before] = step.origin;
    }
  }
  return syncs;
}

/// Of a download that no sync follows: only its pageable target makes it wait.
bool is_non_blocking(const trace::Trace& trace, const trace::Call& call) {
  return call.site && trace[*call.site].operator_name == "aten::copy_";
}

/// Only where the host's accesses cannot be known, and the wait comes in every step or is hidden
/// in one of PyTorch's operators.
std::vector<Suspect> find(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  std::vector<Suspect> suspects;
  if (!analysis.is_pytorch && list.laps < 2) return suspects;
  const std::vector<StepIndex> syncs = syncs_after(list);
  for (const Step& step : list.steps) {
    const trace::Call& call = step.call;
    if (!crosses_link(list, step) || direction(call.transfer) != trace::Direction::Download ||
        (!analysis.is_pytorch && call.transfer.bytes > largest_result) ||
        ((!step.holds_host || is_non_blocking(analysis.trace, call)) &&
         syncs[step.origin] == no_step)) {
      continue;
    }
    const Time end =
        (syncs[step.origin] != no_step ? list.steps[syncs[step.origin]].call : call).time.end;
    suspects.emplace_back(step, end - call.time.start);
    if (syncs[step.origin] != no_step)
      suspects.emplace_back(list.steps[syncs[step.origin]]).leader = step.source;
  }
  return suspects;
}

/// The copy stays, but goes to pinned memory, and the host reads it later.
void edit(WorkList& list, const Chosen& chosen) {
  const auto is_put_off = [&](StepIndex need) { return chosen(list.steps[need]) != nullptr; };
  for (Step& step : list.steps) {
    std::vector<StepIndex>& needs = step.host_needs;
    needs.erase(std::remove_if(needs.begin(), needs.end(), is_put_off), needs.end());
    if (chosen(step) == nullptr) continue;
    if (step.tasks.empty()) {
      drop(step);
      continue;
    }
    step.call.synchronous = false;
    set_copy(list, step,
             {step.call.transfer.bytes, step.call.transfer.from, trace::MemoryKind::Pinned});
  }
}

Advice advise(const Example& it) {
  return {fmt::format("{} reads {} back, so the host waits {} for the GPU, and {}.", it.call(),
                      bytes_text(it.suspect.call->transfer.bytes), it.delay(), it.stall()),
          it.analysis.is_pytorch
              ? fix_for_pytorchs_wait(it.analysis.trace, *it.suspect.call)
              : "Unless the next work depends on the value, read it only every so many steps, or "
                "copy it with cudaMemcpyAsync into pinned memory and look at it a step later.",
          "14_hidden_syncs"};
}

}  // namespace
}  // namespace read_back_parts

const Cause read_back{FindingId::HostSync, read_back_parts::find, read_back_parts::edit,
                      read_back_parts::advise};

}  // namespace streams::analyze
