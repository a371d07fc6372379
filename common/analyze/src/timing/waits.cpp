/// @file
/// Names as a blocker only work that the timestamps bear out.
#include "timing/waits.hpp"

#include <algorithm>

namespace streams::analyze {
namespace {

/// Waking the host and issuing work take less than this. Whatever went on later than this after an
/// operation's end was waiting for something else.
constexpr Time longest_handover = std::chrono::microseconds(100);

Wait wait_of_operation(const Analysis& analysis, OperationIndex operation) {
  Wait wait{operation};
  const NodeIndex node = analysis.graph.node_of_operation[operation];
  if (node == no_node) return wait;
  const NodeTiming& timing = analysis.observed.nodes[node];
  if (timing.cause == WaitCause::Host || timing.blocker == no_node ||
      !analysis.includes(*analysis.graph.nodes[timing.blocker].call)) {
    return wait;
  }
  const Time idle = timing.ready - analysis.graph.nodes[timing.blocker].operation->time.end;
  if (idle <= longest_handover) wait.blocker = analysis.graph.operation_index(timing.blocker);
  if (wait.blocker || timing.cause != WaitCause::HostBlocked) wait.cause = timing.cause;
  return wait;
}

/// Finds the last work that a call waited for.
class HostWaits {
 public:
  explicit HostWaits(const Analysis& analysis) : analysis_(analysis), trace_(analysis.trace) {}

  /// The rules miss it where a sync failed, or where threads' calls entered a stream out of turn.
  trace::Optional<OperationIndex> blocker_of(const trace::Call& call) {
    const trace::Optional<OperationIndex> ruled = by_rules(call);
    if (call.kind != CallKind::StreamSync && call.kind != CallKind::DeviceSync) return ruled;
    if (ruled && call.time.end - end_of(*ruled) <= longest_handover) return ruled;
    const trace::Optional<OperationIndex> timed = by_timestamps(call);
    return timed && (!ruled || end_of(*timed) > end_of(*ruled)) ? timed : ruled;
  }

 private:
  [[nodiscard]] Time end_of(OperationIndex operation) const {
    return trace_.operations[operation].time.end;
  }

  [[nodiscard]] trace::Optional<OperationIndex> by_rules(const trace::Call& call) const {
    NodeIndex node = analysis_.observed.calls[index(call.id)].waited_for;
    if (node != no_node && analysis_.graph.nodes[node].operation == nullptr)
      node = analysis_.observed.nodes[node].blocker;
    if (node == no_node) return std::nullopt;
    const OperationIndex operation = analysis_.graph.operation_index(node);
    const Time end = end_of(operation);
    if (end <= call.time.start || end > call.time.end + longest_handover) return std::nullopt;
    return operation;
  }

  /// The last work of the sync's stream or device to end during it.
  trace::Optional<OperationIndex> by_timestamps(const trace::Call& sync) {
    constexpr std::ptrdiff_t furthest = 256;
    if (ends_.empty()) {
      for (const OperationIndex i : analysis_.operations) ends_.emplace_back(end_of(i), i);
      std::sort(ends_.begin(), ends_.end());
    }
    const auto last = std::partition_point(
        ends_.rbegin(), ends_.rend(), [&](const auto& each) { return each.first > sync.time.end; });
    for (auto each = last;
         each != ends_.rend() && each - last < furthest && each->first > sync.time.start; ++each) {
      const trace::Stream& stream = trace_[*trace_.operations[each->second].stream];
      const bool is_on_device =
          stream.process == trace_[sync.thread].process && stream.device == sync.device;
      if (sync.kind == CallKind::DeviceSync ? is_on_device : sync.stream == stream.id)
        return each->second;
    }
    return std::nullopt;
  }

  const Analysis& analysis_;
  const trace::Trace& trace_;
  std::vector<std::pair<Time, OperationIndex>> ends_;
};

}  // namespace

void add_waits(const Analysis& analysis, Report& report) {
  report.waits.reserve(analysis.operations.size());
  for (const OperationIndex operation : analysis.operations) {
    report.waits.push_back(wait_of_operation(analysis, operation));
  }
  HostWaits host(analysis);
  for (const CallId call : analysis.calls) {
    if (const auto blocker = host.blocker_of(analysis.trace[call]))
      report.host_waits.push_back({call, *blocker});
  }
}

}  // namespace streams::analyze
