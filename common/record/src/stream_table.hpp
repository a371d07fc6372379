/// @file
/// What a process's stream and event handles mean at one moment of a run.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "record/contexts.hpp"
#include "record/journal.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// Follows handles through creation, reuse and capture, and declares what they stand for in a
/// trace.
class StreamTable {
 public:
  StreamTable(trace::Trace& trace, ContextNumbers& contexts) : trace_(trace), contexts_(contexts) {}

  /// The stream that a call names, with the default stream's three spellings resolved.
  trace::StreamId stream_of(const CallEntry& call);
  /// The trace::Call::stream of a call that acts on a whole context.
  trace::Optional<trace::StreamId> context_of(CallEntry call);
  /// The event that a handle stands for.
  trace::EventId event_of(Handle handle);

  /// @name Handles that are handed out again get new ids.
  /// @{
  void create_stream(const CallEntry& call);
  void create_event(const CallEntry& call);
  /// @}

  /// An event was exported to other processes, or opened from one.
  void share_event(const CallEntry& call);

  /// @name A capture spreads through events to the streams that wait on them.
  /// @{
  void begin_capture(trace::StreamId stream);
  void end_capture(trace::StreamId stream);
  void record(trace::StreamId stream, trace::EventId event);
  void wait(trace::StreamId stream, trace::EventId event);
  /// The stream in which the capture began, if this one is part of any.
  [[nodiscard]] std::optional<trace::StreamId> origin_of(trace::StreamId stream) const;
  /// @}

 private:
  trace::StreamId declare(const CallEntry& call, trace::StreamKind kind);

  trace::Trace& trace_;
  ContextNumbers& contexts_;
  std::unordered_map<Handle, trace::StreamId> streams_;
  /// By device, context and thread; thread 0 has the legacy stream.
  std::map<std::array<std::uint32_t, 3>, trace::StreamId> default_streams_;
  /// By green context and size, since a new one may get an old one's handle.
  std::map<std::pair<Handle, std::uint64_t>, std::uint16_t> partitions_;
  std::unordered_map<Handle, trace::EventId> events_;
  /// The stream in which the capture began, for each stream and event that is part of one.
  std::unordered_map<trace::StreamId, trace::StreamId> captured_streams_;
  std::unordered_map<trace::EventId, trace::StreamId> captured_events_;
};

}  // namespace streams::record
