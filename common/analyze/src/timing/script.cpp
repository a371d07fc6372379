/// @file
/// Prepares calls for replay.
#include "timing/script.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "timing/host_time.hpp"

namespace streams::analyze {
namespace {

using namespace std::chrono_literals;

/// A thread that makes a call this soon after another's wait ends was probably waiting for it.
constexpr Time wake_time = 200us;

/// Assumed where the trace does not tell.
constexpr double pinned_speedup = 4;

template <typename Visit>
void for_each_operation(const Script& script, Visit visit) {
  const WorkGraph& graph = script.analysis.graph;
  for (std::size_t step = 0; step < script.steps.size(); ++step) {
    const CallId call = script.steps[step].call->id;
    for (NodeIndex node = graph.first_node(call); node != graph.end_node(call); ++node) {
      if (graph.nodes[node].operation != nullptr) visit(node, step);
    }
  }
}

void mark_main_part(Script& script) {
  const WorkGraph& graph = script.analysis.graph;
  std::vector<std::size_t> launches;
  std::vector<std::size_t> all;
  std::unordered_set<trace::StreamId> streams;
  for_each_operation(script, [&](NodeIndex node, std::size_t step) {
    all.push_back(step);
    if (graph.nodes[node].is(OperationKind::Kernel)) launches.push_back(step);
    streams.insert(graph.nodes[node].stream());
  });
  script.stream_count = streams.size();
  const std::vector<std::size_t>& work = launches.empty() ? all : launches;
  if (work.empty()) return;
  for (std::size_t i = work.front() + 1; i <= work.back(); ++i) {
    Step& step = script.steps[i];
    step.in_main_part = true;
    if (step.call->kind == CallKind::Free && step.call->allocation) {
      script.freed_early.insert(*step.call->allocation);
    }
  }
}

/// Splits the time between a thread's calls into work and waiting, which a replay must not keep.
class GapMeter {
 public:
  explicit GapMeter(Script& script) : script_(script), analysis_(script.analysis) {}

  void measure(std::uint32_t i) {
    Step& step = script_.steps[i];
    const trace::Call& call = *step.call;
    const trace::Call* before = std::exchange(previous_[call.thread], &call);
    if (step.in_main_part && !first_launch_) first_launch_ = i - 1;
    wakes_.erase(wakes_.begin(), wakes_.lower_bound(call.time.start - wake_time));
    const Wake start = start_of_work(i, before);
    step.woken_by_step = start.step;
    step.woken_by_node = start.node;
    const bool polling = before != nullptr && before->outcome == trace::Outcome::NotReady &&
                         before->kind == call.kind;
    if (!polling) step.gap = std::max(0.0, nanos(call.time.start - start.time));
    step.starts_thread = before == nullptr;
    step.gap_overlaps_work = nanos(busy_until_ - start.time) > least_saving * step.gap;
    if (enqueues(call)) {
      const NodeIndex last = analysis_.graph.end_node(call.id) - 1;
      busy_until_ = std::max(busy_until_, analysis_.observed.nodes[last].end);
    }

    if (analysis_.observed.calls[index(call.id)].waited_for != no_node)
      wakes_[call.time.end] = after(i);
    if (call.kind == CallKind::HostFunction && enqueues(call)) {
      const NodeIndex node = analysis_.graph.first_node(call.id);
      const Time end = analysis_.observed.nodes[node].end;
      wakes_[end] = {end, std::nullopt, node};
    }
  }

 private:
  struct Wake {
    Time time{};
    std::optional<std::uint32_t> step;
    NodeIndex node = no_node;
  };

  [[nodiscard]] Wake after(std::uint32_t step) const {
    return {script_.steps[step].call->time.end, step};
  }

  /// A new thread starts from the call before its first, and an idle one from the first launch.
  [[nodiscard]] Wake start_of_work(std::uint32_t i, const trace::Call* before) const {
    const Time entry = script_.steps[i].call->time.start;
    Wake start{before != nullptr ? before->time.end : Time{}};
    const auto prefer = [&](const Wake& wake) {
      if (wake.time > start.time && wake.time <= entry) start = wake;
    };
    if (first_launch_ && start.time < after(*first_launch_).time) {
      start = {std::min(entry, after(*first_launch_).time)};
      start.step = after(*first_launch_).time <= entry ? first_launch_ : std::nullopt;
    }
    if (before == nullptr && i > 0) prefer(after(i - 1));
    if (const auto next = wakes_.upper_bound(entry); next != wakes_.begin()) {
      const Wake& wake = std::prev(next)->second;
      if (entry - wake.time < std::min(wake_time, wake.time - start.time)) prefer(wake);
    }
    return start;
  }

  Script& script_;
  const Analysis& analysis_;
  std::optional<std::uint32_t> first_launch_;
  Time busy_until_{};
  std::map<Time, Wake> wakes_;  ///< When waits and host functions ended.
  std::unordered_map<trace::ThreadId, const trace::Call*> previous_;
};

/// Follows dependencies from large uploads through a few kernels of many blocks to downloads.
void find_chunkable(Script& script) {
  constexpr std::uint64_t least_bytes = std::uint64_t{1} << 20U;
  constexpr std::uint64_t least_blocks = 16;
  constexpr int most_kernels = 4;
  const Analysis& analysis = script.analysis;
  constexpr std::uint8_t unreached = 0xFF;
  // 0 for an upload, then 1, 2, ... for kernels.
  std::vector<std::uint8_t> depths(analysis.graph.nodes.size(), unreached);
  script.chunkable.resize(depths.size());
  const std::function<void(NodeIndex)> mark = [&](NodeIndex node) {
    if (script.chunkable[node]) return;
    script.chunkable[node] = true;
    for (const NodeIndex earlier : analysis.hazards.depends_on[node]) {
      if (depths[earlier] < depths[node]) mark(earlier);
    }
  };
  for_each_operation(script, [&](NodeIndex node, std::size_t /*step*/) {
    const trace::Operation& operation = *analysis.graph.nodes[node].operation;
    if (!analysis.usage_of(node).alone || !script.is_movable(node)) return;
    const trace::Direction way = direction(operation.transfer);
    const bool large = operation.transfer.bytes >= least_bytes;
    if (operation.kind == OperationKind::Copy && way == trace::Direction::Upload && large) {
      depths[node] = 0;
      return;
    }
    const bool download =
        operation.kind == OperationKind::Copy && way == trace::Direction::Download;
    int depth = 0;
    for (const NodeIndex earlier : analysis.hazards.depends_on[node]) {
      if (depths[earlier] == unreached) continue;
      depth = std::max(depth, depths[earlier] + 1);
      if (download && depths[earlier] > 0) mark(earlier);
    }
    if (download && large && depth > 1) script.chunkable[node] = true;
    if (operation.kind == OperationKind::Kernel && depth > 0 && depth <= most_kernels &&
        operation.shape.grid.volume() >= least_blocks) {
      depths[node] = static_cast<std::uint8_t>(depth);
    }
  });
}

void find_feeding_host_functions(Script& script) {
  const WorkGraph& graph = script.analysis.graph;
  for_each_operation(script, [&](NodeIndex node, std::size_t /*step*/) {
    if (graph.nodes[node].is(OperationKind::HostFunction)) return;
    for (const NodeIndex earlier : script.analysis.hazards.depends_on[node]) {
      if (graph.nodes[earlier].is(OperationKind::HostFunction)) script.feeds_device.insert(earlier);
    }
  });
}

}  // namespace

Script::Script(const Analysis& source, Span<const trace::Call*> calls) : analysis(source) {
  steps.reserve(calls.size());
  for (const trace::Call* call : calls) {
    if (!call->inside) steps.push_back({call});
  }
  if (steps.empty()) return;
  mark_main_part(*this);
  GapMeter gaps(*this);
  for (std::uint32_t i = 0; i < steps.size(); ++i) gaps.measure(i);
  find_launch_time(*this);
  find_chunkable(*this);
  find_feeding_host_functions(*this);
  find_fault_stalls(*this);
}

/// Work that touches nothing visible is taken to be in its stream on purpose, once the program
/// uses more than one.
bool Script::is_movable(NodeIndex node) const {
  const Node& work = analysis.graph.nodes[node];
  const CallKind kind = work.call->kind;
  // Behind data that it did not wait for may lie data of its own stream, which it did.
  for (const NodeIndex earlier : analysis.hazards.depends_on[node]) {
    if (work.operation == nullptr ||
        analysis.observed.nodes[earlier].end > work.operation->time.start)
      return false;
  }
  if (work.graph_node != nullptr) {
    return work.operation != nullptr && !work.is(OperationKind::HostFunction) &&
           !(work.graph_node->accesses.empty() && work.operation->accesses.empty());
  }
  if (work.operation == nullptr || !work.ends_call ||
      (kind != CallKind::Launch && kind != CallKind::Copy && kind != CallKind::Memset)) {
    return false;
  }
  if (!work.call->accesses.empty() || !work.operation->accesses.empty()) return true;
  const auto hides_accesses = [](const trace::Gap& gap) {
    return gap.kind == trace::GapKind::UnknownAccesses;
  };
  return stream_count == 1 && kind == CallKind::Launch &&
         std::none_of(analysis.trace.gaps.begin(), analysis.trace.gaps.end(), hides_accesses);
}

/// With a connection for every stream, two that shared one without a stall need not share it again.
NodeIndex Script::queued_behind(NodeIndex node) const {
  const NodeTiming& timing = analysis.observed.nodes[node];
  const trace::Process& process = analysis.trace[analysis.graph.stream_of(node).process];
  const bool must_share = stream_count > process.connections;
  return must_share || timing.cause == WaitCause::SharedQueue ? timing.queued_behind : no_node;
}

bool follows_in_stream(const WorkGraph& graph, NodeIndex node, const Prerequisite& link) {
  return link.reason == Reason::StreamOrder ||
         (link.reason == Reason::GraphOrder &&
          graph.nodes[link.from].call == graph.nodes[node].call);
}

FindingId cause_of_serial_order(const WorkGraph& graph, NodeIndex node) {
  const bool legacy = graph.stream_of(node).kind == trace::StreamKind::Legacy;
  return legacy && graph.nodes[node].graph_node == nullptr ? FindingId::DefaultStream
                                                           : FindingId::SameStream;
}

LoadWait load_wait(const Analysis& analysis, const trace::Call& call) {
  const CallTiming& host = analysis.observed.calls[index(call.id)];
  if (host.waited_for != no_node) return {host.waited_for, host.blocked};
  const NodeTiming& device = analysis.observed.nodes[analysis.graph.first_node(call.id)];
  if (device.cause == WaitCause::ModuleLoad) return {device.blocker, device.ready - device.issued};
  return {device.cause == WaitCause::StreamOrder ? device.blocker : no_node};
}

bool loads_out_of_turn(const Analysis& analysis, const trace::Call& call) {
  if (!call.loads_module || !enqueues(call)) return false;
  const NodeIndex awaited = load_wait(analysis, call).behind;
  return awaited == no_node || !analysis.graph.nodes[awaited].is(OperationKind::Copy) ||
         analysis.graph.nodes[awaited].stream() != call.stream;
}

Nanos pinned_time(const Analysis& analysis, NodeIndex copy) {
  const Usage& usage = analysis.usage_of(copy);
  const double speed = analysis.hardware.resources[usage.resource].pinned_speed;
  const auto bytes = static_cast<double>(analysis.graph.nodes[copy].operation->transfer.bytes);
  return std::min(usage.work,
                  copy_overhead + (speed > 0 ? bytes / speed : usage.work / pinned_speedup));
}

}  // namespace streams::analyze
