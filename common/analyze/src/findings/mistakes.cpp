/// @file
/// Calls that succeed and are mistakes all the same: undefined copies, and measurements that miss
/// their work.
#include <fmt/format.h>

#include "findings/findings.hpp"
#include "findings/folding.hpp"
#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

Finding undefined_copy(std::string message, std::string fix) {
  Finding finding{FindingId::ApiError, Severity::Warning};
  finding.message = sentence(std::move(message));
  finding.fix = std::move(fix);
  finding.lesson = "01_first_stream";
  return finding;
}

void add_wrong_directions(const Analysis& analysis, Report& report) {
  const trace::Trace& trace = analysis.trace;
  Folding<Line> folding(report);
  for (const trace::Fault& fault : trace.faults) {
    if (fault.kind != trace::FaultKind::WrongDirection || !fault.call) continue;
    const trace::Call& call = trace[*fault.call];
    if (!analysis.includes(call)) continue;
    const std::size_t place = folding.add(line_of(trace, call.site), [&] {
      return undefined_copy(
          fmt::format("{} {}. CUDA leaves that undefined; a GPU goes by the pointers.",
                      call_text(trace, call), fault.detail),
          "The destination comes first. Swap the pointers, or else name their direction.");
    });
    add_case(report.findings[place], call);
  }
}

void add_overlapping_copies(const Analysis& analysis, Report& report) {
  const WorkGraph& graph = analysis.graph;
  Folding<Line> folding(report);
  std::vector<Touch> sides;
  for (const OperationIndex operation : analysis.operations) {
    const NodeIndex node = graph.node_of_operation[operation];
    if (node == no_node || !graph.nodes[node].is(OperationKind::Copy)) continue;
    sides.clear();
    graph.nodes[node].for_each_access(
        [&](const trace::Access& each) { sides.emplace_back(each, node); });
    const auto is_overwritten = [&](const Touch& source) {
      return !source.writes() && std::any_of(sides.begin(), sides.end(), [&](const Touch& target) {
        return target.writes() && first_overlap(source, target);
      });
    };
    if (std::none_of(sides.begin(), sides.end(), is_overwritten)) continue;
    const std::size_t place = folding.add(line_of(graph.trace, graph.source_of(node).site), [&] {
      return undefined_copy(node_text(graph, node) +
                                " writes bytes that it also reads. CUDA leaves that undefined: a "
                                "GPU may overwrite them first.",
                            "Copy through a second buffer.");
    });
    add_case(report.findings[place], graph, node);
  }
}

Finding bad_timing(const WorkGraph& graph, const EscapedWork& escaped) {
  const Stopwatch& watch = escaped.stopwatch;
  const bool before_start = escaped.how == Mistiming::StartsBefore;
  const NodeIndex event = before_start ? watch.start : watch.stop;
  Finding finding{FindingId::BadTiming, Severity::Warning};
  finding.lesson = "05_event_timing";
  if (escaped.how == Mistiming::Intrudes) {
    finding.message = fmt::format(
        "{} also measures {}, which was issued before its two events: {} does not wait for it.",
        call_text(graph.trace, graph.trace[watch.call]), node_text(graph, escaped.node),
        node_text(graph, watch.start));
    finding.fix = "Record both events in the work's own stream.";
    return finding;
  }
  finding.message = fmt::format(
      "{} does not measure {}, which was issued between its two events: {} {}.",
      call_text(graph.trace, graph.trace[watch.call]), node_text(graph, escaped.node),
      before_start ? "it started before" : "nothing makes it end before", node_text(graph, event));
  finding.fix = fmt::format(
      "Record both events in the work's own stream, or use cudaStreamWaitEvent to make {} wait for "
      "{}.",
      stream_text(graph.stream_of(before_start ? escaped.node : event)),
      before_start ? "the start event" : "every stream of the work before the stop event");
  return finding;
}

void add_bad_timings(const Analysis& analysis, Report& report) {
  const WorkGraph& graph = analysis.graph;
  Folding<std::pair<std::optional<trace::SiteId>, Mistiming>> folding(report);
  for (const EscapedWork& escaped : analysis.hazards.escaped) {
    const trace::Call& stop = *graph.nodes[escaped.stopwatch.stop].call;
    if (!analysis.includes(stop)) continue;
    const std::size_t place =
        folding.add({stop.site, escaped.how}, [&] { return bad_timing(graph, escaped); });
    add_case(report.findings[place], graph, escaped.node);
    involve(report.findings[place], stop);
  }
}

}  // namespace

void add_mistakes(const Analysis& analysis, Report& report) {
  add_wrong_directions(analysis, report);
  add_overlapping_copies(analysis, report);
  add_bad_timings(analysis, report);
}

}  // namespace streams::analyze
