/// @file
/// CUDA's ordering rules a second time, by brute force: every edge between every two steps, and
/// the full closure. It shares no code with the rules and clocks that it checks.
#pragma once

#include <bitset>
#include <map>
#include <vector>

#include "trace/trace.hpp"

namespace streams::analyze {

/// Knows, for every call's work and every host action, the set of work that has finished before.
class Oracle {
 public:
  static constexpr std::size_t most_calls = 64;
  using Work = std::bitset<most_calls>;

  /// `trust_seen` adds the waits of frees, pageable downloads and blocking managed copies.
  Oracle(const trace::Trace& trace, bool trust_seen)
      : trace_(trace), trust_seen_(trust_seen), known_(trace.threads.size()) {
    auto action = trace.host_actions.begin();
    for (std::size_t i = 0; i <= trace.calls.size(); ++i) {
      for (; action != trace.host_actions.end() && (!action->after || index(*action->after) < i);
           ++action) {
        Work& known = known_[index(action->thread)];
        if (action->kind == trace::HostActionKind::Release) released_[action->object] |= known;
        if (action->kind == trace::HostActionKind::Acquire) known |= released_[action->object];
        before_action.push_back(known);
      }
      if (i < trace.calls.size()) add(trace.calls[i]);
    }
  }

  std::vector<Work> before_work;    ///< By call.
  std::vector<Work> before_action;  ///< By host action.

 private:
  using Call = trace::Call;
  using Kind = trace::CallKind;
  using Memory = trace::MemoryKind;

  static bool succeeded(const Call& call) {
    return call.outcome == trace::Outcome::Success && !call.captured;
  }

  static bool is_work(const Call& call) {
    return succeeded(call) && call.stream && call.kind != Kind::StreamSync &&
           call.kind != Kind::StreamQuery;
  }

  [[nodiscard]] const trace::Stream& stream(const Call& call) const { return trace_[*call.stream]; }

  [[nodiscard]] bool legacy_covers(const Call& legacy, const Call& other) const {
    return stream(legacy).kind == trace::StreamKind::Legacy &&
           stream(legacy).device == stream(other).device &&
           stream(other).kind != trace::StreamKind::NonBlocking;
  }

  static bool peer_copy_on(const Call& copy, trace::DeviceId device) {
    return copy.peers && copy.synchronous &&
           (device == copy.device || device == copy.peers->from || device == copy.peers->to);
  }

  [[nodiscard]] bool is_latest_record(const Call& record, const Call& user) const {
    for (std::size_t i = index(user.id); i-- > 0;) {
      const Call& each = trace_.calls[i];
      if (each.kind == Kind::EventRecord && succeeded(each) && each.event == user.event)
        return &each == &record;
    }
    return false;
  }

  [[nodiscard]] bool work_waits_for(const Call& later, const Call& earlier) const {
    for (const trace::Device& device : trace_.devices) {
      const bool earlier_there = peer_copy_on(earlier, device.id);
      const bool later_there = peer_copy_on(later, device.id);
      if (earlier_there && (later_there || stream(later).device == device.id)) return true;
      if (later_there && stream(earlier).device == device.id) return true;
    }
    return later.stream == earlier.stream || legacy_covers(later, earlier) ||
           legacy_covers(earlier, later) ||
           (later.kind == Kind::StreamWait && is_latest_record(earlier, later)) ||
           (later.kind == Kind::GraphLaunch && earlier.kind == Kind::GraphLaunch &&
            later.graph == earlier.graph);
  }

  [[nodiscard]] bool host_waits_for(const Call& call, const Call& earlier) const {
    if (call.kind == Kind::StreamSync || call.kind == Kind::StreamQuery) {
      return call.stream == earlier.stream || legacy_covers(call, earlier);
    }
    if (call.kind == Kind::EventSync || call.kind == Kind::EventQuery)
      return is_latest_record(earlier, call);
    if (call.kind == Kind::DeviceSync || (call.kind == Kind::Free && trust_seen_)) {
      return stream(earlier).device == call.device || peer_copy_on(earlier, call.device);
    }
    return call.kind == Kind::Copy && call.synchronous && call.transfer.from == Memory::Pageable &&
           work_waits_for(call, earlier);
  }

  [[nodiscard]] bool completes_before_return(const Call& call) const {
    const Memory from = call.transfer.from;
    const Memory to = call.transfer.to;
    if (call.kind != Kind::Copy && call.kind != Kind::Memset) return false;
    if (!call.synchronous) return trust_seen_ && to == Memory::Pageable;
    if (from == Memory::Managed || to == Memory::Managed) return trust_seen_;
    return from == Memory::Pinned || to == Memory::Pinned || to == Memory::Pageable;
  }

  void add(const Call& call) {
    Work& known = known_[index(call.thread)];
    Work before = known;
    for (std::size_t i = 0; i < index(call.id) && succeeded(call); ++i) {
      const Call& earlier = trace_.calls[i];
      if (!is_work(earlier)) continue;
      if (is_work(call) && work_waits_for(call, earlier)) before |= Work(before_work[i]).set(i);
      if (host_waits_for(call, earlier)) known |= Work(before_work[i]).set(i);
    }
    before_work.push_back(before);
    if (is_work(call) && completes_before_return(call)) known |= before.set(index(call.id));
  }

  const trace::Trace& trace_;
  bool trust_seen_;
  std::vector<Work> known_;  ///< By thread.
  std::map<std::uint64_t, Work> released_;
};

}  // namespace streams::analyze
