/// @file
/// Writes this process's part of the trace, if `STREAMSCOPE_TRACE` asks for one.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "host/scheduler.hpp"
#include "support/error.hpp"
#include "trace/writer.hpp"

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

  /// If the calling thread's last call was the same failed query, makes it last until `end`.
  /// @returns whether it was.
  bool extend_poll(const trace::Call& query, Time end);

  /// Writes a call. A failed query is kept back, so that its repeats can join it.
  void write_call(const trace::Call& call);

  /// Hands what has been written to the operating system, where it survives a crash.
  void flush();

  /// Ends the file.
  void finish();

  /// The shared copy of a string literal.
  [[nodiscard]] const trace::Name& name(const char* literal);

  /// The place that a call returns to.
  [[nodiscard]] trace::SiteId site(const void* return_address);

  /// A known place; `file` is a string literal.
  [[nodiscard]] trace::SiteId site(const char* file, std::uint32_t line);

 private:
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
  std::map<trace::ThreadId, trace::Call> polls_;
  std::unordered_map<const char*, trace::Name> names_;
  std::map<std::pair<const void*, std::uint32_t>, trace::SiteId> sites_;
};

/// The tracer; null unless open_trace() has opened one.
[[nodiscard]] Tracer* tracer();

/// Opens the trace if one is wanted and none is open, and returns tracer().
Tracer* open_trace();

/// Ends the trace, if there is one; with a gap, if it is incomplete.
void finish_trace(const std::optional<trace::Gap>& gap);

/// Writes a record, if there is a trace.
template <typename Record>
void record(const Record& item) {
  if (Tracer* const output = tracer()) output->write(item);
}

}  // namespace streams::sim
