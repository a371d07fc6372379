/// @file
/// What is sure to have finished before each call's work starts, stream by stream.
#pragma once

#include <map>
#include <vector>

#include "trace/ordering.hpp"

namespace streams::record {

/// For some streams, the latest of their marked calls.
using Latest = std::map<trace::StreamId, trace::CallId>;

/// Whether `known` has each stream of `wanted`, and as late a call.
[[nodiscard]] bool holds_all(const Latest& known, const Latest& wanted);

/// Follows CUDA's guarantees for the calls that are marked. Threads count as ordered as they ran.
class Precedence {
 public:
  /// The trace's ids must be indices.
  explicit Precedence(const trace::Trace& trace);

  /// Takes the next call, in the order of entry. @return what its work comes after.
  /// @param foreign Another process's call, whose work this one or its work waits for.
  const Latest& follow(const trace::Call& call, trace::Optional<trace::CallId> foreign = {});

  /// Makes the call that was just followed known to whatever comes after its work.
  void mark(const trace::Call& call) { after_[index(call.id)][*call.stream] = call.id; }

  /// What the work of a call that has been followed comes after, with the call if it is marked.
  [[nodiscard]] const Latest& after(trace::CallId call) const { return after_[index(call)]; }

 private:
  struct Process {
    trace::Ordering ordering{0};
    Latest host;
    /// The work that the host learns of when a call returns.
    std::multimap<trace::Time, trace::CallId> returning;
  };

  const trace::Trace& trace_;
  std::vector<Process> processes_;
  std::vector<Latest> after_;
};

}  // namespace streams::record
