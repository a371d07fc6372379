/// @file
/// Writes a trace file: Chrome Trace Event JSON, one record a line, which also opens in Perfetto.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "trace/limits.hpp"
#include "trace/trace.hpp"

namespace streams::trace {

/// Streams records into a file, in any order. Not thread-safe.
///
/// Whatever has been flushed survives a crash: merge_parts() keeps every whole record of a file
/// that was never finished, and marks the trace as incomplete. So declare a stream before the
/// calls that use it. A forked child must leave its parent's Writer alone and open its own part.
///
/// Whatever it writes can be read: a text past the Limits is cut short, and a record that is too
/// large, or that would make the file so, gives way to a Gap.
class Writer {
 public:
  /// Creates or replaces the file and flushes its header.
  /// @throws support::Error here and in any other member, if the file cannot be written.
  Writer(const std::string& path, const Origin& origin, const Limits& limits = {});
  /// Closes the file without writing anything: call finish() first.
  ~Writer();
  Writer(Writer&& other) noexcept;
  Writer& operator=(Writer&& other) noexcept;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  /// @name Records
  /// Each is buffered; a full buffer (64 KiB) is flushed.
  /// @{
  void write(const Gap& gap);
  void write(const Process& process);
  void write(const Thread& thread);
  void write(const Device& device);
  void write(const Stream& stream);
  void write(const Event& event);
  void write(const Allocation& allocation);
  void write(const Graph& graph);
  void write(const Site& site);
  void write(const Call& call);
  void write(const Operation& operation);
  void write(const Waves& waves);
  void write(const HostAction& action);
  void write(const Range& range);
  void write(const Overhead& overhead);
  void write(const PageFaults& faults);
  void write(const Fault& fault);
  void write(const BlindSpot& spot);
  /// @}

  /// Hands the buffered records to the operating system.
  void flush();

  /// Ends and closes the file. Records written afterwards are ignored.
  void finish();

 private:
  class File;
  std::unique_ptr<File> file_;
};

/// Writes a whole trace. An existing file is replaced only once the new one is complete.
void write_trace(const std::string& path, const Trace& trace);

/// Where process `pid` writes its part of the trace at `path`: `<path>.<pid>`.
[[nodiscard]] std::string part_path(const std::string& path, std::uint32_t pid);

}  // namespace streams::trace
