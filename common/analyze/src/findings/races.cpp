/// @file
/// Words the races, and the early waits that cause some of them.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "findings/findings.hpp"
#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

constexpr std::size_t most_races_of_one_severity = 20;

std::string_view verb(const Touch& touch) {
  constexpr std::array<std::string_view, 4> verbs{"reads", "writes", "may write", "frees"};
  return touch.exact || touch.writes() ? verbs.at(index(touch.mode)) : "may read";
}

std::string overlap_text(const Conflict& conflict) {
  if (!conflict.earlier.exact || !conflict.later.exact) return "the same buffer";
  const std::uint64_t bytes = std::min(conflict.earlier.end, conflict.later.end) -
                              std::max(conflict.earlier.begin, conflict.later.begin);
  return "the same " + bytes_text(bytes);
}

void word_device_race(const WorkGraph& graph, const Race& race, Finding& finding) {
  const auto& [earlier, later] = race.conflict;
  const std::string first = node_text(graph, earlier.node);
  const std::string second = node_text(graph, later.node);
  if (race.after_free) {
    finding.message =
        fmt::format("{} {} memory after {} has freed it.", second, verb(later), first);
    finding.fix = "Free the block after its last use in stream order.";
    finding.lesson = "18_stream_ordered_alloc";
    return;
  }
  finding.message = fmt::format(
      "{} {}, and {} {}, {}. {}", first, verb(earlier), second, verb(later),
      overlap_text(race.conflict),
      race.hidden ? "Only a wait that CUDA does not promise orders them." : "Nothing orders them.");
  if (graph.nodes[earlier.node].call == graph.nodes[later.node].call) {
    finding.fix =
        "Make the second node of the graph depend on the first, or give each its own buffer.";
    return;
  }
  finding.fix = fmt::format(
      "Record an event in {} after the first, and make {} wait for it with cudaStreamWaitEvent "
      "before the second. Or give each its own buffer.",
      stream_text(graph.stream_of(earlier.node)), stream_text(graph.stream_of(later.node)));
}

void word_host_race(const WorkGraph& graph, const Race& race, Finding& finding) {
  const auto& [earlier, later] = race.conflict;
  const bool staged = race.call != nullptr && race.call->kind == CallKind::Copy;
  const std::string host = race.call != nullptr
                               ? call_text(graph.trace, *race.call)
                               : "the host" + place_text(graph.trace, race.action->site);
  finding.message =
      fmt::format("{} {} memory that {} {}, and {}", host, verb(later),
                  node_text(graph, earlier.node), verb(earlier),
                  race.hidden ? "only a wait that CUDA does not promise comes between."
                              : "nothing has waited for that.");
  finding.fix = fmt::format(
      "Call cudaStreamSynchronize on {} first, or cudaEventSynchronize on an event recorded after "
      "that work.",
      stream_text(graph.stream_of(earlier.node)));
  if (staged) {
    finding.message += " A pageable source is read at the call, not in stream order.";
    finding.fix = "Pin the buffer with cudaMallocHost, so that the copy reads it in stream order.";
  }
  if (race.call != nullptr) involve(finding, *race.call);
}

Finding race_finding(const WorkGraph& graph, const Race& race) {
  const bool on_host = race.conflict.later.node == no_node;
  Finding finding{on_host ? FindingId::HostRace : FindingId::Race};
  finding.severity = race.hidden ? Severity::Warning : Severity::Error;
  finding.count = race.count;
  finding.lesson = "16_races";
  (on_host ? word_host_race : word_device_race)(graph, race, finding);
  finding.message = sentence(finding.message);
  for (const NodeIndex node : race.nodes) involve(finding, graph, node);
  if (race.verified) return finding;
  const bool exact = race.conflict.earlier.exact && race.conflict.later.exact;
  finding.severity = Severity::Note;
  finding.verified = false;
  finding.message =
      fmt::format("Unverified: {} {} `streamscope sim` checks this exactly.", finding.message,
                  exact ? "Two threads issued them, and a GPU trace does not show locks or joins."
                        : "A GPU trace shows a kernel's arguments, not what it touches.");
  return finding;
}

/// The nearest operation in a marker's stream, a few nodes after it (+1) or before it (-1).
NodeIndex operation_beside(const WorkGraph& graph, NodeIndex marker, int step) {
  constexpr int furthest = 64;
  NodeIndex node = marker;
  for (int tries = 0; tries < furthest; ++tries) {
    node += static_cast<NodeIndex>(step);
    if (node >= graph.nodes.size()) break;
    const Node& work = graph.nodes[node];
    if (work.operation != nullptr && work.stream() == graph.nodes[marker].stream()) return node;
  }
  return no_node;
}

/// On a GPU, launches that share a pointer may pass for chunks of one job, and so for no race. They
/// are one if the early wait stood between them and they still ran at the same time.
std::optional<Race> overlap_left_by(const Analysis& analysis, const EarlyWait& early) {
  const WorkGraph& graph = analysis.graph;
  const NodeIndex waiter = operation_beside(graph, early.wait, +1);
  const NodeIndex producer = operation_beside(graph, early.record, -1);
  if (graph.trace.origin.simulated || waiter == no_node || producer == no_node) return std::nullopt;
  const trace::Interval a = graph.nodes[waiter].operation->time;
  const trace::Interval b = graph.nodes[producer].operation->time;
  const Span<NodeIndex> shared = analysis.hazards.depends_on[std::max(waiter, producer)];
  if (waiter == producer || a.end <= b.start || b.end <= a.start ||
      !std::binary_search(shared.begin(), shared.end(), std::min(waiter, producer))) {
    return std::nullopt;
  }
  Race race;
  race.conflict.earlier.node = std::min(waiter, producer);
  race.conflict.later.node = std::max(waiter, producer);
  race.conflict.earlier.exact = race.conflict.later.exact = race.verified = false;
  return race;
}

/// The race, if any, between the stream that waited too early and the one that recorded too late.
const Race* race_left_by(const Analysis& analysis, const EarlyWait& early,
                         const std::vector<bool>& awaited) {
  if (early.record == no_node) return nullptr;
  const trace::StreamId a = analysis.graph.nodes[early.wait].stream();
  const trace::StreamId b = analysis.graph.nodes[early.record].stream();
  const auto found = analysis.hazards.races_by_streams.find({std::min(a, b), std::max(a, b)});
  if (found == analysis.hazards.races_by_streams.end()) return nullptr;
  const Race& race = found->second;
  NodeIndex waiter = race.conflict.earlier.node;
  NodeIndex producer = race.conflict.later.node;
  if (analysis.graph.nodes[waiter].stream() != a) std::swap(waiter, producer);
  // A ring waits for that record on its next lap, so a merely possible race does not convict it.
  const bool convincing = race.verified || !awaited[early.record];
  return convincing && waiter > early.wait && producer < early.record ? &race : nullptr;
}

Finding early_wait_finding(const WorkGraph& graph, const EarlyWait& early, const Race* race) {
  Finding finding{FindingId::WaitBeforeRecord, race != nullptr ? Severity::Error : Severity::Note};
  finding.count = 0;
  finding.lesson = "11_stream_waits";
  finding.message = node_text(graph, early.wait) + " orders nothing: its event ";
  finding.message += early.record == no_node
                         ? "is never recorded."
                         : "is recorded only later, by " + node_text(graph, early.record) + ".";
  finding.fix =
      "Call cudaEventRecord before cudaStreamWaitEvent: a wait binds to the latest record "
      "at the time of the call.";
  if (race == nullptr) {
    finding.message += " No race was found to follow; the first lap of a ring does this.";
    return finding;
  }
  finding.verified = race->verified;
  finding.message += fmt::format(
      " That leaves {} and {} unordered on {}.", node_text(graph, race->conflict.earlier.node),
      node_text(graph, race->conflict.later.node), overlap_text(race->conflict));
  involve(finding, graph, race->conflict.earlier.node);
  involve(finding, graph, race->conflict.later.node);
  return finding;
}

void add_early_waits(const Analysis& analysis, Report& report) {
  const WorkGraph& graph = analysis.graph;
  std::vector<bool> awaited(graph.nodes.size());
  for (const Link& link : graph.start_after.items()) {
    if (link.reason == Reason::EventWait) awaited[link.from] = true;
  }
  std::map<std::pair<std::optional<trace::SiteId>, bool>, std::size_t> folded;
  for (const EarlyWait& early : graph.early_waits) {
    const trace::Call& call = *graph.nodes[early.wait].call;
    if (!analysis.includes(call)) continue;
    const Race* race = race_left_by(analysis, early, awaited);
    std::optional<Race> overlap;
    if (race == nullptr && early.record != no_node && !awaited[early.record]) {
      overlap = overlap_left_by(analysis, early);
      if (overlap) race = &*overlap;
    }
    const auto [entry, is_new] =
        folded.try_emplace({call.site, race != nullptr}, report.findings.size());
    if (is_new) report.findings.push_back(early_wait_finding(graph, early, race));
    ++report.findings[entry->second].count;
    involve(report.findings[entry->second], call);
  }
}

}  // namespace

void add_races(const Analysis& analysis, Report& report) {
  add_early_waits(analysis, report);
  std::array<std::size_t, 3> counts{};
  std::size_t unlisted = 0;
  for (const Race& race : analysis.hazards.races) {
    Finding finding = race_finding(analysis.graph, race);
    if (++counts.at(index(finding.severity)) <= most_races_of_one_severity) {
      report.findings.push_back(std::move(finding));
    } else {
      ++unlisted;
    }
  }
  if (unlisted == 0) return;
  report.unchecked.push_back(
      fmt::format("{} more pairs of places race or may race, and are not listed", unlisted));
}

}  // namespace streams::analyze
