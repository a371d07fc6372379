/// @file
/// Calls that failed or were not allowed, and measurements that miss their work.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "findings/findings.hpp"
#include "findings/wording.hpp"

namespace streams::analyze {
namespace {

Finding call_in_callback(const trace::Trace& trace, const trace::Call& call) {
  Finding finding{FindingId::CallInCallback, Severity::Error};
  finding.message = fmt::format(
      "{} is called inside the host function of {}. CUDA allows no call there: it may fail or "
      "deadlock.",
      call_text(trace, call), call_text(trace, trace[*call.inside]));
  finding.fix = "Let the host function signal another thread, and make the call from there.";
  finding.lesson = "12_callbacks";
  return finding;
}

Finding api_error(const trace::Trace& trace, const trace::Call& call) {
  const bool launch = call.kind == CallKind::Launch;
  Finding finding{FindingId::ApiError, Severity::Error};
  finding.message = fmt::format("{} failed with {}.{}", call_text(trace, call),
                                call.error.empty() ? "an error" : call.error.view(),
                                launch ? " The kernel did not run, so no timing includes it." : "");
  finding.fix = launch ? "Check cudaGetLastError() after every launch, and correct this one."
                       : "Check every call's result. The cause may be earlier asynchronous work.";
  finding.lesson = "01_first_stream";
  return finding;
}

void add_bad_calls(const Analysis& analysis, Report& report) {
  constexpr std::size_t most_listed = 20;  // After a fatal error, every later call fails too.
  using Key = std::tuple<std::optional<trace::SiteId>, std::string_view, std::string_view, bool>;
  std::map<Key, std::size_t> folded;
  std::size_t unlisted = 0;
  for (const trace::Call* call : analysis.calls) {
    if (!call->inside && call->outcome != trace::Outcome::Failed) continue;
    const Key key{call->site, call->name.view(), call->error.view(), call->inside.has_value()};
    if (folded.size() == most_listed && folded.count(key) == 0) {
      ++unlisted;
      continue;
    }
    const auto [entry, is_new] = folded.try_emplace(key, report.findings.size());
    if (is_new) {
      report.findings.push_back(
          (call->inside ? call_in_callback : api_error)(analysis.trace, *call));
    } else {
      ++report.findings[entry->second].count;
    }
    involve(report.findings[entry->second], *call);
  }
  if (unlisted > 0)
    report.unchecked.push_back(fmt::format("{} more bad calls are not listed", unlisted));
}

Finding bad_timing(const WorkGraph& graph, const EscapedWork& escaped) {
  const Stopwatch& watch = escaped.stopwatch;
  const NodeIndex event = escaped.before_start ? watch.start : watch.stop;
  Finding finding{FindingId::BadTiming, Severity::Warning};
  finding.message =
      fmt::format("{} does not measure {}, which was issued between its two events: {} {}.",
                  call_text(graph.trace, graph.trace[watch.call]), node_text(graph, escaped.node),
                  escaped.before_start ? "it started before" : "nothing makes it end before",
                  node_text(graph, event));
  finding.fix = fmt::format(
      "Record both events in the work's own stream, or use cudaStreamWaitEvent to make {} wait for "
      "{}.",
      stream_text(graph.stream_of(escaped.before_start ? escaped.node : event)),
      escaped.before_start ? "the start event" : "every stream of the work before the stop event");
  finding.lesson = "05_event_timing";
  return finding;
}

void add_bad_timings(const Analysis& analysis, Report& report) {
  const WorkGraph& graph = analysis.graph;
  std::map<std::pair<std::optional<trace::SiteId>, bool>, std::size_t> folded;
  for (const EscapedWork& escaped : analysis.hazards.escaped) {
    const trace::Call& stop = *graph.nodes[escaped.stopwatch.stop].call;
    if (!analysis.includes(stop)) continue;
    const auto [entry, is_new] =
        folded.try_emplace({stop.site, escaped.before_start}, report.findings.size());
    if (is_new) {
      report.findings.push_back(bad_timing(graph, escaped));
    } else {
      ++report.findings[entry->second].count;
    }
    involve(report.findings[entry->second], graph, escaped.node);
    involve(report.findings[entry->second], stop);
  }
}

}  // namespace

void add_mistakes(const Analysis& analysis, Report& report) {
  add_bad_calls(analysis, report);
  add_bad_timings(analysis, report);
}

}  // namespace streams::analyze
