/// @file
/// Writes this process's part of the trace, if `STREAMSCOPE_TRACE` asks for one.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "support/error.hpp"
#include "trace/writer.hpp"
#include "tracing/threads.hpp"

namespace streams::sim {

/// The trace file and what is needed to keep it short.
class Tracer {
 public:
  /// Creates the file.
  explicit Tracer(const std::string& path);

  /// Writes any record. A trace that cannot be written ends the program, since it was asked for.
  template <typename Record>
  void write(const Record& record) {
    guarded([&] { writer_.write(record); });
  }

  /// If the calling thread is in a loop of polls that has had this one, with this outcome, makes
  /// the loop last until `end`. @returns whether it is.
  bool extend_polls(const trace::Call& poll, Time end);

  /// A call has taken its place in the order. If it never returns, it is written as it then is.
  void begin_call(const trace::Call& call);

  /// Writes a call. From a query that fails on, polls are kept back so that repeats can join them.
  void end_call(const trace::Call& call, bool is_poll);

  /// Hands what has been written to the operating system, where it survives a crash.
  void flush();

  /// Writes the calls that have been kept back or have not returned, as if they ended now.
  void write_open_calls();

  /// Ends the file.
  void finish();

  /// The shared copy of a string literal.
  [[nodiscard]] const trace::Name& name(const char* literal);

  /// The place that a stack leads to. `file`, a string literal, and `line` say it if it is known.
  [[nodiscard]] trace::SiteId site(Stack stack, const char* file = "", std::uint32_t line = 0);

 private:
  using PollKey =
      std::tuple<trace::CallKind, trace::Outcome, trace::DeviceId, std::optional<trace::StreamId>,
                 std::optional<trace::EventId>, std::optional<trace::EventId>>;

  /// The different polls of one loop.
  struct Polls {
    std::vector<trace::Call> calls;
    std::map<PollKey, trace::CallId> newest;
  };

  static PollKey key_of(const trace::Call& poll);
  void write_polls(trace::ThreadId thread);

  template <typename Action>
  static void guarded(Action action) {
    try {
      action();
    } catch (const support::Error& error) {
      stop(error);
    }
  }
  [[noreturn]] static void stop(const support::Error& error);

  trace::Writer writer_;
  std::map<trace::ThreadId, Polls> polls_;
  std::map<trace::ThreadId, const trace::Call*> open_calls_;
  std::optional<trace::CallId> last_work_;  ///< The newest call that put work into a stream.
  std::unordered_map<const char*, trace::Name> names_;
  std::map<std::pair<Stack, std::uint32_t>, trace::SiteId> sites_;
  std::unordered_map<const void*, std::optional<trace::Frame>> frames_;
};

/// The tracer; null unless open_trace() has opened one.
[[nodiscard]] Tracer* tracer();

/// Opens the trace if one is wanted and none is open, and returns tracer().
Tracer* open_trace();

/// Ends the trace, if there is one; with a gap, if it is incomplete.
void finish_trace(const std::optional<trace::Gap>& gap);

/// Says in the trace, once, what cannot be checked. `detail` is a string literal.
void note_blind_spot(const char* detail);

/// Writes a record, if there is a trace.
template <typename Record>
void record(const Record& item) {
  if (Tracer* const output = tracer()) output->write(item);
}

}  // namespace streams::sim
