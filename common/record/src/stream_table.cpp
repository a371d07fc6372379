/// @file
/// Resolves stream and event handles.
#include "stream_table.hpp"

#include <algorithm>

#include "gaps.hpp"

namespace streams::record {
namespace {

// As in cuda.h, which this side of the recorder builds without.
constexpr Handle legacy_handle = 0x1;
constexpr Handle per_thread_handle = 0x2;
constexpr std::uint32_t stream_non_blocking = 0x1;
constexpr std::uint32_t event_blocking_sync = 0x1;
constexpr std::uint32_t event_disable_timing = 0x2;
constexpr std::uint32_t event_interprocess = 0x4;

template <typename Map>
void erase_capture(Map& members, trace::StreamId origin) {
  for (auto member = members.begin(); member != members.end();) {
    member = member->second == origin ? members.erase(member) : std::next(member);
  }
}

}  // namespace

trace::StreamId StreamTable::declare(const CallEntry& call, trace::StreamKind kind) {
  const auto id = static_cast<trace::StreamId>(trace_.streams.size());
  // The least urgent priority of every GPU is 0.
  trace_.streams.push_back(
      {id, {}, trace::DeviceId{call.device}, kind, std::min(call.priority, 0)});
  trace_.streams.back().context = contexts_.of(call);
  if (call.priority > 0) trace_.streams.back().asked_priority = call.priority;
  return id;
}

trace::StreamId StreamTable::stream_of(const CallEntry& call) {
  if (call.stream == 0 || call.stream == legacy_handle || call.stream == per_thread_handle) {
    const bool per_thread = call.stream == 0 ? call.per_thread : call.stream == per_thread_handle;
    const auto [place, is_new] = default_streams_.try_emplace(
        {call.device, contexts_.of(call), per_thread ? call.thread : 0});
    const auto kind = per_thread ? trace::StreamKind::PerThread : trace::StreamKind::Legacy;
    if (is_new) place->second = declare(call, kind);
    return place->second;
  }
  const auto [place, is_new] = streams_.try_emplace(call.stream);
  if (is_new) {
    place->second = declare(call, trace::StreamKind::Blocking);
    add_gap(trace_, trace::GapKind::UnmodelledOrdering,
            "a stream's creation was not seen, so it is taken to be a blocking stream");
  }
  return place->second;
}

trace::Optional<trace::StreamId> StreamTable::context_of(CallEntry call) {
  if (contexts_.of(call) == 0) return {};
  call.stream = legacy_handle;
  return stream_of(call);
}

void StreamTable::create_stream(const CallEntry& call) {
  const bool non_blocking = (call.flags & stream_non_blocking) != 0;
  streams_[call.stream] =
      declare(call, non_blocking ? trace::StreamKind::NonBlocking : trace::StreamKind::Blocking);
  if (call.object == 0) return;
  const auto number = static_cast<std::uint16_t>(partitions_.size() + 1);
  trace_.streams.back().partition = {
      partitions_.try_emplace({call.object, call.value}, number).first->second,
      static_cast<std::uint16_t>(call.value)};
}

trace::EventId StreamTable::event_of(Handle handle) {
  const auto next = static_cast<trace::EventId>(trace_.events.size());
  const auto [place, is_new] = events_.try_emplace(handle, next);
  if (is_new) trace_.events.push_back({next});
  return place->second;
}

void StreamTable::create_event(const CallEntry& call) {
  events_.erase(call.object);
  trace::Event& event = trace_.events[trace::index(event_of(call.object))];
  event.timing = (call.flags & event_disable_timing) == 0;
  event.blocking_sync = (call.flags & event_blocking_sync) != 0;
  event.interprocess = (call.flags & event_interprocess) != 0;
}

void StreamTable::share_event(const CallEntry& call) {
  if (call.verb == Verb::OpenEvent) events_.erase(call.object);
  const trace::EventId id = event_of(call.object);
  trace::Event& event = trace_.events[trace::index(id)];
  event = {id, false, event.blocking_sync, true, call.value};
}

void StreamTable::begin_capture(trace::StreamId stream) { captured_streams_[stream] = stream; }

void StreamTable::end_capture(trace::StreamId stream) {
  erase_capture(captured_streams_, stream);
  erase_capture(captured_events_, stream);
}

void StreamTable::record(trace::StreamId stream, trace::EventId event) {
  if (origin_of(stream)) {
    captured_events_[event] = captured_streams_[stream];
  } else {
    captured_events_.erase(event);
  }
}

void StreamTable::wait(trace::StreamId stream, trace::EventId event) {
  const auto captured = captured_events_.find(event);
  if (captured != captured_events_.end()) captured_streams_.emplace(stream, captured->second);
}

std::optional<trace::StreamId> StreamTable::origin_of(trace::StreamId stream) const {
  const auto found = captured_streams_.find(stream);
  return found == captured_streams_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace streams::record
