/// @file
/// Puts a report into the timeline's terms.
#include "overlay/overlay.hpp"

#include "support/quantities.hpp"
#include "support/text.hpp"

namespace streams::overlay {
namespace {

using analyze::WaitCause;

render::Item item_of(trace::Optional<analyze::OperationIndex> operation) {
  return operation ? render::Item(render::OperationIndex{*operation}) : render::Item();
}

/// Completes "Waited for that operation: ...".
std::string_view reason_of(WaitCause cause) {
  switch (cause) {
    case WaitCause::HostBlocked:
      return "the host was waiting for that, and issued this afterwards";
    case WaitCause::StreamOrder:
      return "a stream runs its work in order";
    case WaitCause::DefaultStream:
      return "the default stream orders them";
    case WaitCause::EventWait:
      return "its stream waits for an event";
    case WaitCause::Value:
      return "its stream waits for the value that it writes";
    case WaitCause::Graph:
      return "its graph orders them";
    case WaitCause::PeerCopy:
      return "cudaMemcpyPeer orders them";
    case WaitCause::SharedQueue:
      return "another stream's work waited at the head of its hardware queue";
    case WaitCause::CopyEngine:
      return "the copy engine was busy";
    case WaitCause::DeviceFull:
      return "the device had no room";
    case WaitCause::HostFunctionThread:
      return "host functions run one at a time";
    case WaitCause::ModuleLoad:
      return "this kernel had to be loaded, and loading waits for the device's other work";
    case WaitCause::Host:
      break;
  }
  return {};
}

render::Case to_case(const analyze::Case& found, bool is_race) {
  render::Item host;
  if (found.call) host = *found.call;
  if (found.host_action) host = render::HostActionIndex{*found.host_action};
  if (is_race && found.other) return {item_of(found.operation), item_of(found.other), host};
  return {host, item_of(found.operation), item_of(found.other)};
}

render::Annotation to_annotation(const analyze::Finding& finding) {
  using analyze::FindingId;
  render::Annotation annotation{std::string(name(finding.id)),
                                std::string(name(finding.severity)),
                                finding.message,
                                finding.fix,
                                finding.lesson,
                                cost_text(finding),
                                finding.count,
                                {}};
  const bool is_race = finding.id == FindingId::Race || finding.id == FindingId::WaitBeforeRecord;
  for (const analyze::Case& each : finding.cases)
    annotation.cases.push_back(to_case(each, is_race));
  return annotation;
}

std::string summary_of(const analyze::Summary& summary) {
  if (summary.operations == 0) return "No work ran on the device.";
  return support::join({support::count_text(summary.operations, "operation") + " in " +
                            support::count_text(summary.streams, "stream"),
                        "span " + support::duration_text(summary.span),
                        "overlap " + support::decimal_text(summary.overlap(), 2) + "×",
                        "lower bound " + support::duration_text(summary.lower_bound)},
                       " · ");
}

}  // namespace

render::Overlay from_report(const analyze::Report& report) {
  render::Overlay overlay;
  overlay.summary = summary_of(report.summary);
  if (const auto& steady = report.steady_state) {
    overlay.summary += " · speed is judged on " + support::count_text(steady->steps, "step") +
                       " of " + support::duration_text(steady->period);
  }
  overlay.gaps = report.gaps;
  overlay.unchecked = report.unchecked;
  for (const analyze::Finding& finding : report.findings) {
    overlay.findings.push_back(to_annotation(finding));
  }
  for (const analyze::Wait& wait : report.waits) {
    if (wait.cause == WaitCause::Host) continue;
    overlay.arrows.push_back(
        {item_of(wait.blocker), item_of(wait.operation), reason_of(wait.cause)});
  }
  for (const analyze::HostWait& wait : report.host_waits) {
    overlay.arrows.push_back(
        {item_of(wait.blocker), wait.call, "that was the last of the work to end"});
  }
  for (const analyze::OperationIndex operation : report.critical_path) {
    overlay.critical_path.push_back(item_of(operation));
  }
  return overlay;
}

}  // namespace streams::overlay
