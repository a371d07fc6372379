/// @file
/// `page-faults`: prefetch managed memory.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace page_faults_parts {
namespace {

/// What moved on demand for one step.
struct Migration {
  Time stall{};  ///< Of its kernel.
  std::uint64_t bytes = 0;
  Time host_saving{};  ///< In its gap.
  Time late_saving{};  ///< After the main part.
};

/// A GPU records when pages move, but a kernel also stalls while each fault is being reported.
constexpr Time longest_report = std::chrono::microseconds(500);

std::map<StepIndex, Migration> migrations(const WorkList& list) {
  const Analysis& analysis = *list.analysis;
  const std::vector<Step>& steps = list.steps;
  const auto last_kernel = std::find_if(steps.rbegin(), steps.rend(), [](const Step& step) {
    return step.source->kind == CallKind::Launch;
  });
  const profile::Bandwidth back = model::prefetch_route(list.profile, 0, true).limit;
  std::map<StepIndex, Migration> all;
  std::map<StepIndex, Time> stalled_until;
  for (const trace::PageFaults& faults : analysis.trace.page_faults) {
    if (faults.process != analysis.trace[steps[0].source->thread].process) continue;
    if (faults.to_device) {
      if (!faults.call || !enqueues(analysis.trace[*faults.call])) continue;
      const StepIndex i = list.step_of(analysis.graph.first_node(*faults.call));
      if (i == no_step || steps[i].call.kind != CallKind::Launch ||
          list.operation_of(steps[i]) == nullptr)
        continue;
      Time& until =
          stalled_until.try_emplace(i, list.operation_of(steps[i])->time.start).first->second;
      const Time gap = faults.time.start - std::exchange(until, faults.time.end);
      const Time moving = faults.time.duration();
      all[i].stall += moving + std::clamp(gap, Time{}, std::min(longest_report, moving));
      all[i].bytes += faults.bytes;
      continue;
    }
    const auto next = std::partition_point(steps.begin(), steps.end(), [&](const Step& step) {
      return step.source->time.start <= faults.time.start;
    });
    if (next == steps.begin() ||
        (analysis.window && faults.time.start >= analysis.window->time.end))
      continue;
    const Time saving =
        std::max(Time{}, faults.time.duration() -
                             model::ticks(back.time_for(static_cast<double>(faults.bytes))));
    if (next != steps.end() && next->in_main_part) {
      all[next->origin].host_saving += saving;
    } else if (last_kernel != steps.rend() && !steps.back().work_follows) {
      all[last_kernel->origin].late_saving += saving;
    }
  }
  return all;
}

std::vector<Suspect> find(const WorkList& list) {
  std::vector<Suspect> suspects;
  for (const auto& [step, each] : migrations(list)) {
    suspects.emplace_back(list.steps[step], each.stall + each.host_saving + each.late_saving);
  }
  return suspects;
}

void edit(WorkList& list, const Chosen& chosen) {
  for (const auto& [i, each] : migrations(list)) {
    Step& step = list.steps[i];
    if (chosen(step) == nullptr) continue;
    step.gap -= std::min(step.gap, each.host_saving);
    list.saved_afterwards += each.late_saving;
    if (each.bytes == 0) continue;
    Task& kernel = step.tasks[0];
    const Time stall = list.analysis->hardware.is_modelled ? Time{} : each.stall;
    for (Blocks& blocks : kernel.blocks) {
      model::WaveCost& cost = blocks.cost;
      cost.faulted = 0;
      cost.wait = std::max(cost.wait - stall, cost.wait / 50);
      cost.work = std::max<model::Picoseconds>(cost.work - stall, cost.work / 50);
    }
    Task prefetch{kernel.node, {model::Kind::Fill}};
    prefetch.job.device = kernel.job.device;
    prefetch.job.amount = each.bytes;
    prefetch.job.route = model::prefetch_route(list.profile, kernel.job.device, false);
    kernel.after = {0};
    step.tasks.insert(step.tasks.begin(), prefetch);
    step.cost += model::ticks(list.profile.call.copy);
  }
}

Advice advise(const Example& it) {
  return {fmt::format("Managed memory moves on demand, a page fault at a time, {}.",
                      it.suspect.node != no_node ? "for " + it.work() : "before " + it.call()),
          "Move it ahead of use with cudaMemPrefetchAsync: to the device before the kernel, and "
          "back before the host reads it.",
          "17_managed_prefetch"};
}

}  // namespace
}  // namespace page_faults_parts

const Cause page_faults{FindingId::PageFaults, page_faults_parts::find, page_faults_parts::edit,
                        page_faults_parts::advise};

}  // namespace streams::analyze
