/// @file
/// Finds the write that lets a `cuStreamWaitValue32` go on.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "record/journal.hpp"
#include "trace/trace.hpp"

namespace streams::record {

/// A wait for a value that a stream was earlier told to write orders work as an event does, so the
/// two calls become a record and a wait. CUPTI times neither.
class ValueWaits {
 public:
  explicit ValueWaits(trace::Trace& trace) : trace_(trace) {}

  /// Completes a call of Verb::WriteValue.
  void write(const CallEntry& entry, trace::Call& call);
  /// Completes one of Verb::WaitValue, or adds a gap.
  void wait(const CallEntry& entry, trace::Call& call);

 private:
  struct Write {
    std::uint64_t value = 0;
    trace::EventId event{};
  };

  trace::Trace& trace_;
  std::unordered_map<Handle, std::vector<Write>> writes_;
  std::set<std::pair<trace::StreamId, trace::EventId>> awaited_;
};

}  // namespace streams::record
