/// @file
/// Notes on hardware that is full, where more streams cannot help.
#include <fmt/format.h>

#include <algorithm>

#include "findings/findings.hpp"
#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

/// The operations that waited for one kind of resource.
struct Queueing {
  std::vector<NodeIndex> victims;
  NodeIndex worst = no_node;  ///< The one that waited longest for its own length.
  Time total{};               ///< While at least one waited.
};

trace::Interval wait_of(const Analysis& analysis, NodeIndex node) {
  return {analysis.observed.nodes[node].ready, analysis.graph.nodes[node].operation->time.start};
}

Queueing find_queueing(const Analysis& analysis, WaitCause cause) {
  Queueing queueing;
  std::vector<std::pair<Time, Time>> waits;
  double worst_ratio = -1;
  for (const OperationIndex operation : analysis.operations) {
    const NodeIndex node = analysis.graph.node_of_operation[operation];
    if (node == no_node || analysis.observed.nodes[node].cause != cause ||
        analysis.observed.nodes[node].blocker == no_node ||
        analysis.hardware.resource_of(operation).engine == Engine::DeviceCopy) {
      continue;
    }
    const trace::Interval wait = wait_of(analysis, node);
    const Time length = analysis.trace.operations[operation].time.duration() + least_cost;
    const double ratio = nanos(wait.duration()) / nanos(length);
    if (ratio > worst_ratio) std::tie(worst_ratio, queueing.worst) = std::pair(ratio, node);
    queueing.victims.push_back(node);
    waits.emplace_back(wait.start, wait.end);
  }
  std::sort(waits.begin(), waits.end());
  Coverage waiting;
  for (const auto& [start, end] : waits) waiting.add({start, end});
  queueing.total = waiting.total();
  return queueing;
}

Finding queueing_note(const Analysis& analysis, FindingId id, const Queueing& queueing) {
  const WorkGraph& graph = analysis.graph;
  const NodeIndex blocker = analysis.observed.nodes[queueing.worst].blocker;
  Finding finding{id, Severity::Note, queueing.total};
  finding.count = queueing.victims.size();
  finding.message = sentence(
      fmt::format("{} waited {} for {}, last held by {}.", node_text(graph, queueing.worst),
                  duration_text(wait_of(analysis, queueing.worst).duration()),
                  id == FindingId::DeviceFull ? "room on the device" : "the copy engine",
                  node_text(graph, blocker)));
  involve(finding, graph, blocker);
  finding.cases.push_back(case_of(graph, queueing.worst, blocker));
  for (const NodeIndex node : queueing.victims) {
    involve(finding, graph, node);
    if (node != queueing.worst)
      finding.cases.push_back(case_of(graph, node, analysis.observed.nodes[node].blocker));
  }
  return finding;
}

/// Whether the worst victim is small enough beside its blocker to deserve to go first.
bool is_small_behind_large(const Analysis& analysis, const Queueing& queueing) {
  const NodeIndex blocker = analysis.observed.nodes[queueing.worst].blocker;
  return 10 * analysis.usage_of(queueing.worst).work < analysis.usage_of(blocker).work;
}

/// What would let a small kernel start sooner beside a large one.
std::string advice_on_priority(const Analysis& analysis, NodeIndex small, NodeIndex large,
                               bool has_short_blocks) {
  const trace::Stream& urgent = analysis.graph.stream_of(small);
  const std::int32_t bulk_priority = analysis.graph.priority_of(large);
  constexpr const char* no_interrupts = "Priority does not interrupt running blocks.";
  if (analysis.graph.priority_of(small) < bulk_priority) {
    return fmt::format(
        "{} The small kernel's is the more urgent already, so only shorter blocks in the large one "
        "can start it sooner.",
        no_interrupts);
  }
  std::string fix = "Lower numbers are more urgent";
  if (urgent.asked_priority) {
    fix += fmt::format(": {} asked for priority {}, which was clamped to {}", stream_text(urgent),
                       *urgent.asked_priority, urgent.priority);
  }
  const bool is_highest = bulk_priority <= 1 - analysis.hardware.profile.device.priority_levels;
  fix += ". If the small kernel is urgent, ";
  if (is_highest) {
    fix += "give the large one's stream a less urgent priority";
  } else {
    fix += analysis.is_pytorch ? "create its stream with torch.cuda.Stream(priority=-1)"
                               : "create its stream with cudaStreamCreateWithPriority and the "
                                 "greatest priority from cudaDeviceGetStreamPriorityRange";
  }
  return fix + (has_short_blocks ? ": it then starts as soon as a block ends."
                                 : fmt::format(". {} So give the large kernel shorter blocks too.",
                                               no_interrupts));
}

void add_device_full(const Analysis& analysis, Report& report) {
  const Queueing queueing = find_queueing(analysis, WaitCause::DeviceFull);
  if (queueing.total < analysis.threshold()) return;
  const WorkGraph& graph = analysis.graph;
  const NodeIndex blocker = analysis.observed.nodes[queueing.worst].blocker;
  const trace::Operation& filler = *graph.nodes[blocker].operation;
  const trace::Partition partition = partition_of(analysis.trace, filler);
  const double blocker_waves =
      analysis.hardware.waves(filler) / analysis.hardware.part_of(partition);
  Finding finding = queueing_note(analysis, FindingId::DeviceFull, queueing);
  const char* const room = partition.number != 0 ? "their green context" : "the device";
  finding.message += blocker_waves < 1.5 ? fmt::format(" The running kernels fill {}.", room)
                                         : fmt::format(" That grid is {:.0f} times what {} holds.",
                                                       blocker_waves, room);
  finding.fix = "The streams are fine, and more cannot help: only less work or faster kernels can.";
  finding.lesson = "07_concurrent_kernels";
  if (is_small_behind_large(analysis, queueing)) {
    finding.fix = advice_on_priority(analysis, queueing.worst, blocker, blocker_waves > 2);
    finding.lesson = "13_priorities";
  }
  report.findings.push_back(std::move(finding));
}

void add_link_bound(const Analysis& analysis, Report& report) {
  constexpr double saturated = 0.8;
  const profile::Transfers& link = analysis.hardware.profile.link;
  const Queueing queueing = find_queueing(analysis, WaitCause::CopyEngine);
  std::vector<Coverage> directions(analysis.hardware.resources.size());
  Time busiest{};
  Engine busiest_engine = Engine::Upload;
  bool one_engine = false;  // Then downloads use the upload engine too.
  for (const OperationIndex i : analysis.operations) {
    const Engine engine = analysis.hardware.resource_of(i).engine;
    const trace::Operation& copy = analysis.trace.operations[i];
    if ((engine != Engine::Upload && engine != Engine::Download) || is_pageable(copy.transfer))
      continue;
    // A tiny copy keeps the engine busy and leaves the link idle.
    const auto bytes = static_cast<double>(piece_bytes(analysis.trace, copy));
    if (link.upload.time_for(bytes) < link.copy_overhead) continue;
    one_engine = one_engine || (engine == Engine::Upload &&
                                direction(copy.transfer) == trace::Direction::Download);
    Coverage& busy = directions[analysis.hardware.usage[i].resource];
    busy.add(copy.time);
    if (busy.total() > busiest) {
      busiest = busy.total();
      busiest_engine = engine;
    }
  }
  const double use = nanos(busiest) / std::max(1.0, nanos(analysis.summary.span));
  const bool queued = queueing.total >= analysis.threshold();
  const bool holds_up_small = queued && is_small_behind_large(analysis, queueing);
  if (!holds_up_small && (use < saturated || busiest < 10 * least_cost)) return;
  Finding finding{FindingId::LinkBound, Severity::Note};
  if (queued) finding = queueing_note(analysis, FindingId::LinkBound, queueing);
  const char* const way = busiest_engine == Engine::Upload ? "upload" : "download";
  finding.message =
      fmt::format("The {} engine is busy for {:.0f}% of the time.{}{}", one_engine ? "copy" : way,
                  100 * use, queued ? " " : "", finding.message);
  finding.fix =
      holds_up_small
          ? "Copies in one direction take turns, whatever their streams' priorities. Issue "
            "the small copy first, or split the large one so that others can get between."
          : "More streams cannot help: only moving fewer bytes can.";
  finding.lesson = holds_up_small ? "06_copy_compute_overlap" : "21_to_the_limit";
  report.findings.push_back(std::move(finding));
}

}  // namespace

void add_saturation(const Analysis& analysis, Report& report) {
  add_device_full(analysis, report);
  add_link_bound(analysis, report);
}

}  // namespace streams::analyze
