/// @file
/// Puts a report together.
#include "analyze/explain.hpp"

#include <algorithm>
#include <array>

#include "findings/findings.hpp"
#include "findings/wording.hpp"
#include "timing/waits.hpp"

namespace streams::analyze {
namespace {

/// A framework's work that only its call held up follows the work that was issued before it.
NodeIndex held_up_by(const Analysis& analysis, NodeIndex node) {
  const WorkGraph& graph = analysis.graph;
  const NodeTiming& timing = analysis.observed.nodes[node];
  if (!analysis.is_foreign || timing.cause != WaitCause::Host) return timing.blocker;
  for (NodeIndex earlier = node; earlier-- > 0;) {
    const trace::Operation* const work = graph.nodes[earlier].operation;
    if (work != nullptr && work->time.end <= graph.nodes[node].operation->time.start)
      return earlier;
  }
  return no_node;
}

/// Walks back from the operation that ended last, each time to what it waited for.
void add_critical_path(const Analysis& analysis, Report& report) {
  const auto ends_sooner = [&](OperationIndex a, OperationIndex b) {
    return analysis.trace.operations[a].time.end < analysis.trace.operations[b].time.end;
  };
  const auto last =
      std::max_element(analysis.operations.begin(), analysis.operations.end(), ends_sooner);
  if (last == analysis.operations.end()) return;
  std::vector<OperationIndex>& path = report.critical_path;
  path.push_back(*last);
  for (NodeIndex node = analysis.graph.node_of_operation[*last]; node != no_node;) {
    node = held_up_by(analysis, node);
    if (node == no_node || !analysis.includes(*analysis.graph.nodes[node].call)) break;
    const OperationIndex earlier = analysis.graph.operation_index(node);
    if (earlier >= path.back()) break;  // Only timestamps that contradict the order lead here.
    path.push_back(earlier);
  }
  std::reverse(path.begin(), path.end());
}

void add_limits(const Analysis& analysis, Report& report) {
  const trace::Trace& trace = analysis.trace;
  for (const trace::Gap& gap : trace.gaps) {
    report.gaps.push_back(gap.detail);
    if (gap.kind != trace::GapKind::UnknownAccesses) report.has_all_times = false;
  }
  if (analysis.hazards.unfinished) report.gaps.push_back(*analysis.hazards.unfinished);
  const auto is_orphan = [&](OperationIndex i) {
    return analysis.graph.node_of_operation[i] == no_node;
  };
  if (trace.origin.imported_from.empty() &&  // An importer tells lost calls from early ones.
      std::any_of(analysis.operations.begin(), analysis.operations.end(), is_orphan)) {
    report.gaps.emplace_back("the calls that issued some operations are missing");
    report.has_all_times = false;
  }
  if (report.watched) {
    report.has_all_times = false;
    const std::vector<Race>& races = analysis.hazards.races;
    if (std::any_of(races.begin(), races.end(), [](const Race& race) { return !race.verified; }))
      report.gaps.emplace_back("some unordered work may race; see the unverified notes");
  }
  report.complete = report.gaps.empty();
}

void add_unchecked(const Analysis& analysis, Report& report) {
  const trace::Trace& trace = analysis.trace;
  const auto add_if = [&](bool applies, const std::string& limit) {
    std::vector<std::string>& all = report.unchecked;
    if (applies && std::find(all.begin(), all.end(), limit) == all.end()) all.push_back(limit);
  };
  if (!trace.origin.imported_from.empty()) {
    add_if(true,
           "the file has no addresses, so races are not checked, and no fix moves a kernel to "
           "another stream");
    for (const trace::BlindSpot& spot : trace.blind_spots) add_if(true, spot.detail);
    return;
  }
  const bool has_kernels =
      std::any_of(trace.operations.begin(), trace.operations.end(),
                  [](const trace::Operation& each) { return each.kind == OperationKind::Kernel; });
  const bool has_managed = std::any_of(
      trace.allocations.begin(), trace.allocations.end(),
      [](const trace::Allocation& each) { return each.kind == trace::MemoryKind::Managed; });
  const bool has_threads = trace.threads.size() > trace.processes.size();
  add_if(!trace.origin.simulated && !report.watched,
         "a GPU trace shows neither which bytes kernels touch, nor a kernel's fault that no call "
         "returns, nor the direction that a copy names; `streamscope sim` checks those, and "
         "`streamscope check -- PROGRAM` the bytes");
  add_if(!analysis.knows_data && !report.watched,
         "what work shares data is not known, so no fix moves a kernel to another stream");
  add_if(!trace.origin.host_accesses, "the host's own reads and writes are not in this trace");
  add_if(!trace.origin.thread_sync && has_threads,
         "locks and joins are not in this trace, so threads count as ordered as they ran");
  add_if(trace.origin.simulated && has_kernels,
         "not checked: races between the threads of one kernel, overruns that land in another "
         "buffer, reads of unwritten memory other than the device's, and what precompiled "
         "libraries do with a buffer, beyond the usual string and input and output functions");
  add_if(trace.origin.thread_sync && has_threads,
         "races between two host threads are not checked, unless work in a stream takes part");
  add_if(has_managed,
         "Windows and WSL forbid touching managed memory while any kernel runs; that is not "
         "checked");
  for (const std::string& limit : analysis.hazards.unchecked) add_if(true, limit);
  for (const trace::BlindSpot& spot : trace.blind_spots) add_if(true, spot.detail);
}

void add_steady_state(const Analysis& analysis, Report& report) {
  const Loop& first = analysis.loops.front();
  const auto steps = static_cast<Time::rep>(first.size());
  const Time period = analysis.period;
  Coverage busy;
  std::size_t operations = 0;
  for (const OperationIndex i : analysis.operations) {
    const trace::Operation& operation = analysis.trace.operations[i];
    if (*operation.call >= first.back().end) continue;  // Another process's.
    busy.add(operation.time);
    ++operations;
  }
  report.steady_state = {first.size(), (operations + (first.size() / 2)) / first.size(), period,
                         std::min(period, busy.total() / steps)};
  Time::rep all_steps = 0;  // A cost is added up over the processes.
  for (const Loop& loop : analysis.loops) all_steps += static_cast<Time::rep>(loop.size());
  for (Finding& finding : report.findings) {
    if (is_about_speed(finding.id)) finding.cost_per_step = finding.cost / all_steps;
  }
  const Time idle = period - report.steady_state->busy;
  if (steps > 1 && idle > period / 4 && idle > least_cost && !report.has(Severity::Warning)) {
    report.unchecked.push_back(
        "no fix that was tried cures the " + duration_text(idle) +
        " that the GPU idles in each step; it may be waiting for work that is not in the trace");
  }
}

template <typename Id>
void drop_repeats(std::vector<Id>& ids) {
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

/// A finding that was not folded from repeats, such as a deadlock, has a case for each party.
void add_parties(const trace::Trace& trace, Finding& finding) {
  for (const OperationIndex operation : finding.operations)
    finding.cases.push_back({{}, operation});
  for (const CallId call : finding.calls) {
    const auto is_its_work = [&](OperationIndex i) { return trace.operations[i].call == call; };
    if (std::none_of(finding.operations.begin(), finding.operations.end(), is_its_work))
      finding.cases.push_back({call});
  }
}

void add_speed(Analysis& analysis, Report& report, Cases cases) {
  const bool is_steady = analysis.keep_to_steady_state();
  add_slowdowns(analysis, report, cases);
  const auto is_slowdown = [](const Finding& each) { return is_about_speed(each.id); };
  if (analysis.is_pytorch && !is_steady && !analysis.window &&
      std::any_of(report.findings.begin(), report.findings.end(), is_slowdown)) {
    report.unchecked.emplace_back(
        "no repeating step was found, so a finding may be about warm-up; trace three steps or "
        "more");
  }
  add_saturation(analysis, report);
  analysis.hazards = {};  // Makes room for the waits.
  add_critical_path(analysis, report);
  if (is_steady) {
    add_steady_state(analysis, report);
    analysis.widen();
  }
}

/// Much of a remainder can be the profiler's own doing, so it goes first only if it dwarfs the
/// rest.
std::pair<Severity, Time> rank_of(const Finding& finding) {
  return {finding.severity, finding.is_remainder ? finding.cost / 4 : finding.cost};
}

}  // namespace

Report explain(const trace::Trace& trace, const std::optional<trace::Window>& window, Cases cases) {
  Analysis analysis(trace, window);
  Report report;
  report.simulated = trace.origin.simulated;
  report.watched = is_watched(trace);
  report.profile = trace.origin.profile;
  report.imported_from = trace.origin.imported_from;
  report.summary = analysis.summary;
  if (report.watched) report.summary.span = {};
  add_limits(analysis, report);
  add_unchecked(analysis, report);
  add_failures(analysis, report);
  add_races(analysis, report);
  add_unwritten_reads(analysis, report);
  add_mistakes(analysis, report);
  if (!report.watched) add_speed(analysis, report, cases);
  add_waits(analysis, report);
  for (Finding& finding : report.findings) {
    drop_repeats(finding.operations);
    drop_repeats(finding.calls);
    if (finding.cases.empty()) add_parties(trace, finding);
  }
  std::stable_sort(report.findings.begin(), report.findings.end(),
                   [](const Finding& a, const Finding& b) { return rank_of(a) > rank_of(b); });
  return report;
}

std::string_view describe(WaitCause cause) {
  constexpr std::array<std::string_view, 13> phrases{"its call",
                                                     "the host, which was blocked",
                                                     "earlier work in its stream",
                                                     "the default stream",
                                                     "an event",
                                                     "its graph",
                                                     "a peer copy",
                                                     "its hardware queue",
                                                     "the copy engine",
                                                     "room on the device",
                                                     "another host function",
                                                     "its kernel to load",
                                                     "a value"};
  return phrases.at(index(cause));
}

double Summary::overlap() const { return busy == Time{} ? 1 : nanos(work) / nanos(busy); }

bool Report::has(Severity at_least) const {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return finding.severity >= at_least; });
}

const Finding* Report::find(FindingId id) const {
  const Finding* with_step = nullptr;
  for (const Finding& finding : findings) {
    if (finding.id == id) return &finding;
    const std::vector<FindingId>& steps = finding.costed_with;
    if (with_step == nullptr && std::count(steps.begin(), steps.end(), id) > 0)
      with_step = &finding;
  }
  return with_step;
}

}  // namespace streams::analyze
