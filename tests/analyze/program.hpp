/// @file
/// Writes a trace call by call, as if a program ran on a GPU with room for everything.
#pragma once

#include <algorithm>
#include <map>

#include "analyze/explain.hpp"
#include "profile/profile.hpp"
#include "trace/ordering.hpp"

namespace streams::analyze {

using namespace std::chrono_literals;
using trace::Access;
using trace::AccessMode;
using trace::CallKind;
using trace::MemoryKind;
using trace::StreamId;
using trace::StreamKind;
using trace::Time;

inline Access reads(std::uint64_t address, std::uint64_t bytes = 8) {
  return {address, bytes, AccessMode::Read};
}
inline Access writes(std::uint64_t address, std::uint64_t bytes = 8) {
  return {address, bytes, AccessMode::Write};
}

/// A kernel's non-const pointer argument, as the recorder sees it.
inline Access pointer(std::uint64_t address, std::uint64_t allocation_end) {
  return {address, allocation_end - address, AccessMode::Unknown, trace::Certainty::Possible};
}

/// Each call has a line of its own, unless `line` is set. Work starts as soon as the rules allow.
class Program {
 public:
  static constexpr StreamId legacy{0};

  /// As the simulator or as the recorder would see it.
  explicit Program(bool simulated = true) {
    trace.origin = {simulated, simulated ? "test" : "", simulated, simulated, simulated};
    stream(StreamKind::Legacy);
  }

  StreamId stream(StreamKind kind = StreamKind::NonBlocking, trace::DeviceId device = {}) {
    const auto id = static_cast<StreamId>(trace.streams.size());
    rules_.add(trace.streams.emplace_back(trace::Stream{id, {}, device, kind}));
    return id;
  }

  /// A call to be completed and then made.
  [[nodiscard]] trace::Call draft(CallKind kind, std::optional<StreamId> in = std::nullopt) const {
    trace::Call call{static_cast<trace::CallId>(trace.calls.size()), kind};
    call.name = "cudaCall";
    call.thread = thread;
    call.stream = in;
    return call;
  }

  /// Makes a call whose work, if it is of a kind that has any, takes `length`.
  void make(trace::Call call, Time length = 1ms) {
    const trace::Effect effect = rules_.apply(call);
    Time& now = clocks_.try_emplace(thread, latest_entry_).first->second;
    latest_entry_ = now = std::max(now, latest_entry_);
    call.time = {now, now + 4us};
    Time start = call.time.end + 2us;
    for (const trace::Edge& edge : effect.start_after)
      start = std::max(start, ends_[index(edge.from)]);
    ends_.push_back(start + add_operation(call, {start, start + length}));
    for (const trace::Edge& edge : effect.return_after) {
      call.time.end = std::max(call.time.end, ends_[index(edge.from)]);
    }
    now = call.time.end;
    call.site = static_cast<trace::SiteId>(line.value_or(trace.calls.size() + 1));
    trace.sites.push_back({*call.site, "test.cu", static_cast<std::uint32_t>(*call.site)});
    trace.calls.push_back(std::move(call));
  }

  void kernel(StreamId in, std::vector<Access> accesses = {}, Time length = 1ms,
              std::uint32_t argument_hash = 0) {
    trace::Call call = draft(CallKind::Launch, in);
    call.accesses = std::move(accesses);
    call.argument_hash = argument_hash;
    make(call, length);
  }

  void copy(StreamId in, trace::Transfer transfer, std::uint64_t from, std::uint64_t to,
            bool synchronous = false) {
    trace::Call call = draft(CallKind::Copy, in);
    call.transfer = transfer;
    call.synchronous = synchronous;
    call.accesses = {reads(from, transfer.bytes), writes(to, transfer.bytes)};
    make(call, Time(transfer.bytes / (is_pageable(transfer) ? 10 : 50)) + 2us);
  }

  void with_event(CallKind kind, std::optional<StreamId> in, std::uint32_t event,
                  std::uint32_t end_event = 0) {
    trace::Call call = draft(kind, in);
    call.event = trace::EventId{event};
    if (kind == CallKind::ElapsedTime) call.end_event = trace::EventId{end_event};
    make(call);
  }

  void sync(std::optional<StreamId> in = std::nullopt) {
    make(draft(in ? CallKind::StreamSync : CallKind::DeviceSync, in));
  }

  void host(trace::HostActionKind kind, std::vector<Access> accesses = {},
            std::uint64_t object = 0) {
    trace::HostAction action{kind, thread};
    if (!trace.calls.empty()) action.after = trace.calls.back().id;
    action.time = clocks_[thread];
    action.object = object;
    action.accesses = std::move(accesses);
    trace.host_actions.push_back(action);
  }

  void host_work(Time length) { clocks_[thread] += length; }

  [[nodiscard]] trace::Trace finish() const {
    trace::Trace finished = trace;
    normalize(finished);
    return finished;
  }

  [[nodiscard]] Report explain() const { return analyze::explain(finish()); }

  trace::Trace trace;
  trace::ThreadId thread{};
  std::optional<std::size_t> line;
  trace::Name kernel_name = "work(int*)";
  std::uint32_t blocks = 1;

 private:
  Time add_operation(const trace::Call& call, trace::Interval time) {
    using Kind = trace::OperationKind;
    static const std::map<CallKind, Kind> kinds{{CallKind::Launch, Kind::Kernel},
                                                {CallKind::GraphLaunch, Kind::Kernel},
                                                {CallKind::Copy, Kind::Copy},
                                                {CallKind::Memset, Kind::Memset},
                                                {CallKind::HostFunction, Kind::HostFunction}};
    if (!enqueues(call) || kinds.count(call.kind) == 0) return {};
    const Kind kind = kinds.at(call.kind);
    trace.operations.push_back(
        {kind, kind == Kind::Kernel ? kernel_name : trace::Name(), time, call.id});
    trace.operations.back().shape.grid.x = blocks;
    return time.duration();
  }

  trace::Ordering rules_{profile::reference().link.staging.bytes};
  std::vector<Time> ends_;  ///< By call.
  std::map<trace::ThreadId, Time> clocks_;
  Time latest_entry_{};
};

/// The report's findings, such as "error race".
inline std::vector<std::string> headings(const Report& report, Severity at_least = Severity::Note) {
  std::vector<std::string> all;
  for (const Finding& finding : report.findings) {
    if (finding.severity < at_least) continue;
    all.push_back(std::string(name(finding.severity)) + " " + std::string(name(finding.id)));
  }
  return all;
}

}  // namespace streams::analyze
