/// @file
/// `pageable-copy`: pin the host buffer.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slowdowns/edits.hpp"

namespace streams::analyze {
namespace pageable_copy_parts {
namespace {

/// A blocking copy says that it blocks, so its memory is at fault only if it should be chunked.
std::vector<Suspect> find(const WorkList& list) {
  std::vector<bool> chunkable(list.steps.size());
  for (const Suspect& each : whole_job.find(list)) chunkable[each.step] = true;
  std::vector<Suspect> suspects;
  for (const Step& step : list.steps) {
    if (crosses_link(list, step) && is_pageable(step.call.transfer) &&
        (!step.call.synchronous || chunkable[step.origin])) {
      suspects.emplace_back(step, step.call.time.duration());
    }
  }
  return suspects;
}

/// A pinned buffer is in use until its copy has ended, not just until the call returns. One that
/// is uploaded again is taken to have been refilled, once the last other work had been issued.
void edit(WorkList& list, const Chosen& chosen) {
  std::map<std::uint64_t, std::pair<std::uint64_t, StepIndex>> in_use;  // From end to start.
  StepIndex refill = 0;
  for (Step& step : list.steps) {
    trace::Transfer transfer = step.call.transfer;
    const bool is_copy = crosses_link(list, step);
    const bool up = is_copy && direction(transfer) == trace::Direction::Upload;
    if (!up && list.operation_of(step) != nullptr) refill = step.origin + 1;
    if (!is_copy || !is_pageable(transfer)) continue;
    list.analysis->graph.nodes[step.tasks[0].node].for_each_access(
        [&](const trace::Access& access) {
          if ((access.mode == trace::AccessMode::Read) != up) return;
          auto used = in_use.upper_bound(access.address);
          for (; used != in_use.end() && used->second.first < access.end();
               used = in_use.erase(used)) {
            const StepIndex user = used->second.second;
            const bool is_refilled = up || chosen(step) == nullptr;
            Step& waiter =
                up ? list.steps[std::min(step.origin, std::max(refill, user + 1))] : step;
            (is_refilled ? waiter.host_needs : waiter.needs).push_back(user);
          }
          if (chosen(step) != nullptr) in_use[access.end()] = {access.address, step.origin};
        });
    if (chosen(step) == nullptr) continue;
    (up ? transfer.from : transfer.to) = trace::MemoryKind::Pinned;
    set_copy(list, step, transfer);
  }
}

Advice advise(const Example& it) {
  const trace::Call& call = *it.suspect.call;
  const bool up = call.transfer.from == trace::MemoryKind::Pageable;
  const bool is_variable = !up && call.transfer.bytes <= 64;
  std::string fix =
      "Pin the host buffer: allocate it with cudaMallocHost, or register it with cudaHostRegister. "
      "In PyTorch, use pin_memory().";
  if (it.analysis.is_pytorch) {
    fix = up ? "Pin the source: DataLoader(..., pin_memory=True), or pin_memory() on a tensor that "
               "is used again. Keep constants on the GPU."
             : "Copy into a tensor made with pin_memory=True.";
  } else if (!call.synchronous) {
    fix += " Then wait for the copy before the host uses that buffer.";
  }
  return {fmt::format("{} copies {} {} pageable memory{} in {}, which {}held the host for {}.",
                      it.call(), bytes_text(call.transfer.bytes), up ? "from" : "to",
                      is_variable && !it.analysis.is_pytorch ? ", such as a local variable," : "",
                      stream_text(it.analysis.trace[*call.stream]),
                      is_variable ? "" : "is slow and ", it.delay()),
          fix, "04_pinned_memory"};
}

}  // namespace
}  // namespace pageable_copy_parts

const Cause pageable_copy{FindingId::PageableCopy, pageable_copy_parts::find,
                          pageable_copy_parts::edit, pageable_copy_parts::advise};

void note_blocking_pageable_copies(const Analysis& analysis, Report& report) {
  if (report.find(FindingId::PageableCopy) != nullptr) return;
  const profile::Transfers& link = analysis.hardware.profile.link;
  Finding note{FindingId::PageableCopy, Severity::Note};
  note.count = 0;
  const trace::Call* worst = nullptr;
  for (const CallId id : analysis.calls) {
    const trace::Call* const call = &analysis.trace[id];
    if (call->kind != CallKind::Copy || !call->synchronous || !enqueues(*call)) continue;
    const NodeIndex node = analysis.graph.first_node(call->id);
    const trace::Direction way = direction(call->transfer);
    if (!is_pageable(call->transfer) || analysis.graph.nodes[node].operation == nullptr ||
        way == trace::Direction::OnHost) {
      continue;
    }
    const profile::Bandwidth speed = way == trace::Direction::Upload ? link.upload : link.download;
    const Time pinned = model::ticks(link.copy_overhead +
                                     speed.time_for(static_cast<double>(call->transfer.bytes)));
    note.cost += std::max(Time{}, to_time(analysis.usage_of(node).work) - pinned);
    ++note.count;
    involve(note, analysis.graph, node);
    note.cases.push_back({id, analysis.graph.operation_index(node)});
    if (worst != nullptr && call->time.duration() <= worst->time.duration()) continue;
    worst = call;
    std::swap(note.cases.front(), note.cases.back());
  }
  if (note.cost < analysis.threshold()) return;
  Advice advice = pageable_copy.advise({analysis, Suspect(Step{worst}, worst->time.duration())});
  note.message = std::move(advice.message);
  note.fix = std::move(advice.fix);
  note.lesson = std::move(advice.lesson);
  report.findings.push_back(std::move(note));
}

}  // namespace streams::analyze
