/// @file
/// Infers from the timestamps what waited for what.
#include <algorithm>

#include "capture.hpp"

namespace streams::importing {
namespace waits_parts {
namespace {

using trace::Call;
using trace::CallKind;

/// Host and device timestamps disagree by about this much.
constexpr Time skew = std::chrono::microseconds(10);

/// Work that starts later than this after other work has ended was not waiting for it.
constexpr Time longest_handover = std::chrono::microseconds(100);

/// The work of one call.
struct Issued {
  std::size_t call = 0;
  Interval time;
  Time drained{};  ///< When it and all before it in its stream had ended.
};

class Inference {
 public:
  explicit Inference(trace::Trace& trace)
      : trace_(trace),
        queues_(trace.streams.size()),
        work_(trace.calls.size()),
        uploads_(trace.calls.size()) {
    for (const trace::Operation& each : trace.operations) {
      if (!each.call) continue;
      uploads_[index(*each.call)] = each.kind == trace::OperationKind::Copy &&
                                    direction(each.transfer) == trace::Direction::Upload;
      std::optional<Interval>& all = work_[index(*each.call)];
      all = Interval{std::min(all.value_or(each.time).start, each.time.start),
                     std::max(all.value_or(each.time).end, each.time.end)};
    }
    for (std::size_t i = 0; i < work_.size(); ++i) {
      if (!work_[i]) continue;
      std::vector<Issued>& queue = queues_[index(*trace.calls[i].stream)];
      if (queue.empty()) used_[process_of(trace.calls[i])].push_back(*trace.calls[i].stream);
      const Time before = queue.empty() ? Time{} : queue.back().drained;
      queue.push_back({i, *work_[i], std::max(before, work_[i]->end)});
    }
  }

  /// A sync waited for the work that ended last before it returned.
  void complete_syncs() {
    std::map<trace::ThreadId, std::size_t> previous;
    for (std::size_t i = 0; i < trace_.calls.size(); ++i) {
      Call& call = trace_.calls[i];
      if (call.kind == CallKind::Other || call.outcome != trace::Outcome::Success) continue;
      const Call& before =
          trace_.calls[std::exchange(previous.try_emplace(call.thread, i).first->second, i)];
      if (call.kind == CallKind::StreamSync && !call.stream) {
        call.stream =
            before.kind == CallKind::Copy && before.stream ? before.stream : drained_stream(i);
        completed += call.stream ? 1 : 0;
      } else if (call.kind == CallKind::EventSync && !call.event) {
        const Issued* const awaited = last_to_end(i, call.time.end + skew, {});
        if (awaited != nullptr && awaited->drained > call.time.start) await(call, *awaited);
      }
    }
  }

  /// A wait held the next work of some stream until work in another had ended. Work that was seen
  /// to be held takes its wait first; a wait that is left belongs to its thread's next work.
  void complete_stream_waits(bool only_if_held) {
    std::map<trace::ProcessId, std::vector<std::size_t>> open;  // Waits with no stream.
    std::map<trace::StreamId, std::vector<std::size_t>> open_in;
    std::map<trace::ThreadId, std::size_t> threads_last;
    std::vector<std::size_t> places(queues_.size());
    for (std::size_t i = 0; i < trace_.calls.size(); ++i) {
      const Call& call = trace_.calls[i];
      if (call.kind == CallKind::StreamWait && call.outcome == trace::Outcome::Success &&
          !(call.stream && call.event)) {
        (call.stream ? open_in[*call.stream] : open[process_of(call)]).push_back(i);
      }
      if (!work_[i]) continue;
      const std::size_t place = places[index(*call.stream)]++;
      const Issued ahead = place > 0 ? queues_[index(*call.stream)][place - 1] : Issued{};
      const std::size_t since = std::exchange(threads_last[call.thread], i);
      std::vector<std::size_t>& own = open_in[*call.stream];
      std::vector<std::size_t>& waits = own.empty() ? open[process_of(call)] : own;
      if (waits.empty() || waits.back() < ahead.call) continue;
      Call& wait = trace_.calls[waits.back()];
      const Issued* const awaited = last_to_end(waits.back(), work_[i]->start, call.stream);
      const bool was_held = awaited != nullptr &&
                            awaited->drained > std::max(call.time.end, ahead.drained) &&
                            work_[i]->start - awaited->drained < longest_handover;
      const bool is_next = wait.stream || (wait.thread == call.thread && waits.back() >= since);
      if (!only_if_held && is_next && uploads_[i] && is_for_an_old_event(waits.back())) {
        // An upload waits only for its buffer, which was free in time; nothing tells since when.
        ++completed;
        waits.pop_back();
      } else if (awaited != nullptr && (only_if_held ? was_held : is_next)) {
        wait.stream = call.stream;
        await(wait, *awaited);
        waits.pop_back();
      }
      own.clear();
    }
  }

  /// Puts each inferred record straight after the work that it follows, and numbers the calls.
  void insert_records() {
    std::vector<Call> calls;
    std::vector<trace::CallId> ids;
    calls.reserve(trace_.calls.size() + records_.size());
    const trace::Name name("an inferred event record");
    for (Call& call : trace_.calls) {
      const auto record = records_.find(ids.size());
      const bool needs_event = call.kind == CallKind::EventRecord ||
                               call.kind == CallKind::StreamWait ||
                               call.kind == CallKind::EventSync;
      const bool needs_stream =
          call.kind == CallKind::StreamSync || (needs_event && call.kind != CallKind::EventSync);
      if ((needs_event && !call.event) || (needs_stream && !call.stream))
        call.kind = CallKind::Other;
      call.id = ids.emplace_back(static_cast<trace::CallId>(calls.size()));
      const Call& work = calls.emplace_back(std::move(call));
      if (record == records_.end()) continue;
      Call marker{static_cast<trace::CallId>(calls.size()), CallKind::EventRecord};
      marker.thread = work.thread;
      marker.name = name;
      marker.time = {work.time.end, work.time.end};
      marker.device = work.device;
      marker.stream = work.stream;
      marker.event = record->second;
      calls.push_back(std::move(marker));
    }
    trace_.calls = std::move(calls);
    for (trace::Operation& each : trace_.operations) {
      if (each.call) each.call = ids[index(*each.call)];
    }
  }

  std::size_t completed = 0;

 private:
  [[nodiscard]] trace::ProcessId process_of(const Call& call) const {
    return trace_[call.thread].process;
  }

  /// Whether its thread has done more than wait since it last recorded an event.
  [[nodiscard]] bool is_for_an_old_event(std::size_t wait) const {
    const auto before = std::find_if(trace_.calls.rend() - static_cast<std::ptrdiff_t>(wait),
                                     trace_.calls.rend(), [&](const Call& each) {
                                       return each.thread == trace_.calls[wait].thread &&
                                              each.kind != CallKind::Other &&
                                              each.kind != CallKind::StreamWait;
                                     });
    return before != trace_.calls.rend() && before->kind != CallKind::EventRecord;
  }

  /// Of the work issued before a call, that which was the last to end by `time`.
  const Issued* last_to_end(std::size_t call, Time time, trace::Optional<trace::StreamId> except) {
    const Issued* last = nullptr;
    for (const trace::StreamId stream : used_[process_of(trace_.calls[call])]) {
      const std::vector<Issued>& queue = queues_[index(stream)];
      const auto next = std::partition_point(queue.begin(), queue.end(), [&](const Issued& each) {
        return each.call < call && each.drained <= time;
      });
      if (except == stream || next == queue.begin()) continue;
      if (last == nullptr || std::prev(next)->drained > last->drained) last = &*std::prev(next);
    }
    return last;
  }

  /// Of the streams that had no work left when a call returned, the last to become so.
  trace::Optional<trace::StreamId> drained_stream(std::size_t call) {
    const std::vector<trace::StreamId>& streams = used_[process_of(trace_.calls[call])];
    if (streams.size() == 1) return streams.front();
    std::pair<Time, trace::Optional<trace::StreamId>> last;
    for (const trace::StreamId stream : streams) {
      const std::vector<Issued>& queue = queues_[index(stream)];
      const auto next = std::partition_point(queue.begin(), queue.end(),
                                             [&](const Issued& each) { return each.call < call; });
      if (next == queue.begin() || std::prev(next)->drained > trace_.calls[call].time.end + skew)
        continue;
      last = std::max(last, {std::prev(next)->drained, stream});
    }
    return last.second;
  }

  void await(Call& wait, const Issued& work) {
    const auto next = static_cast<trace::EventId>(trace_.events.size());
    const auto [record, is_new] = records_.try_emplace(work.call, next);
    if (is_new) trace_.events.push_back({next, false});
    wait.event = record->second;
    ++completed;
  }

  trace::Trace& trace_;
  std::vector<std::vector<Issued>> queues_;    ///< By stream.
  std::vector<std::optional<Interval>> work_;  ///< By call.
  std::vector<bool> uploads_;                  ///< By call.
  std::map<trace::ProcessId, std::vector<trace::StreamId>> used_;
  std::map<std::size_t, trace::EventId> records_;  ///< By the call that each follows.
};

}  // namespace
}  // namespace waits_parts

std::size_t infer_waits(trace::Trace& trace) {
  waits_parts::Inference inference(trace);
  inference.complete_syncs();
  inference.complete_stream_waits(true);
  inference.complete_stream_waits(false);
  inference.insert_records();
  return inference.completed;
}

}  // namespace streams::importing
