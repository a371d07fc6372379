/// @file
/// Builds small traces for the pictures' tests. Times are in microseconds.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "trace/trace.hpp"

namespace streams::test {

/// Would close a script, open an element, recolour a terminal and break a line, if it could.
inline const std::string awkward_name = "</script><img src=x> & \"q\" {{data}} \x1b[31m\n核";

/// A simulated trace, one record at a time. Stream 0 is the default stream.
class Sketch {
 public:
  explicit Sketch(std::uint32_t streams) {
    trace.origin.simulated = true;
    trace.origin.profile = "reference";
    for (std::uint32_t i = 0; i <= streams; ++i) {
      trace.streams.push_back({trace::StreamId{i},
                               {},
                               {},
                               i == 0 ? trace::StreamKind::Legacy : trace::StreamKind::Blocking});
    }
  }

  /// Calls are made one after another from this time on, and take 1 microsecond each.
  void host_at(int time) { host_time_ = time; }

  void kernel(std::uint32_t stream, int start, int end, const std::string& name = "work") {
    issue(trace::CallKind::Launch, "cudaLaunchKernel", stream, start, end).name = name;
  }

  void upload(std::uint32_t stream, int start, int end) {
    copy(stream, start, end, {1U << 20U, trace::MemoryKind::Pinned, trace::MemoryKind::Device});
  }

  void download(std::uint32_t stream, int start, int end) {
    copy(stream, start, end, {1U << 20U, trace::MemoryKind::Device, trace::MemoryKind::Pinned});
  }

  /// A device sync that returns at `end`.
  void sync(int end) {
    call(trace::CallKind::DeviceSync, "cudaDeviceSynchronize").time.end = us(end);
    host_time_ = end;
  }

  void range(const std::string& name, int start, int end) {
    trace.ranges.push_back({name, {us(start), us(end)}, {}});
  }

  trace::Call& call(trace::CallKind kind, const char* name) {
    trace::Call& call = trace.calls.emplace_back();
    call.id = static_cast<trace::CallId>(trace.calls.size() - 1);
    call.kind = kind;
    call.name = name;
    call.time = {us(host_time_), us(host_time_ + 1)};
    ++host_time_;
    return call;
  }

  /// The normalized trace.
  [[nodiscard]] trace::Trace finish() const {
    trace::Trace copy = trace;
    trace::normalize(copy);
    return copy;
  }

  static trace::Time us(int count) { return std::chrono::microseconds(count); }

  trace::Trace trace;

 private:
  trace::Operation& issue(trace::CallKind kind, const char* name, std::uint32_t stream, int start,
                          int end) {
    call(kind, name).stream = trace::StreamId{stream};
    trace::Operation& operation = trace.operations.emplace_back();
    operation.call = trace.calls.back().id;
    operation.time = {us(start), us(end)};
    return operation;
  }

  void copy(std::uint32_t stream, int start, int end, trace::Transfer transfer) {
    issue(trace::CallKind::Copy, "cudaMemcpyAsync", stream, start, end).kind =
        trace::OperationKind::Copy;
    trace.calls.back().transfer = transfer;
  }

  int host_time_ = 0;
};

}  // namespace streams::test
