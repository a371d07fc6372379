/// @file
/// All that is worked out about a trace before any finding is made.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "order/hazards.hpp"
#include "timing/loops.hpp"
#include "timing/observed.hpp"

namespace streams::analyze {

/// The trace must outlive it.
struct Analysis {
  Analysis(const trace::Trace& source, const std::optional<trace::Window>& part);

  /// Narrows the calls, the operations and the summary down to the steady state, if the program
  /// is of a kind whose warm-up its author does not control. Returns whether it did.
  bool keep_to_steady_state();

  /// Undoes that.
  void widen();

  [[nodiscard]] bool includes(const trace::Call& call) const {
    if (loops.empty()) return !window || contains(trace, *window, call);
    return std::any_of(loops.begin(), loops.end(), [&](const Loop& loop) {
      return loop.front().first <= call.id && call.id < loop.back().end;
    });
  }

  [[nodiscard]] const Usage& usage_of(NodeIndex node) const {
    return hardware.usage[graph.operation_index(node)];
  }

  [[nodiscard]] bool ran_alone(NodeIndex node) const {
    return hardware.ran_alone[graph.operation_index(node)];
  }

  /// The least cost that makes a performance finding.
  [[nodiscard]] Time threshold() const;

  const trace::Trace& trace;
  std::optional<trace::Window> window;
  bool is_pytorch;
  /// The trace is imported, or of a Python program, whose calls are a framework's.
  bool is_foreign;
  /// Otherwise any two operations may share data, and every order that the program has is kept.
  bool knows_data;
  WorkGraph graph;
  Captures captures;
  Hardware hardware;
  Observed observed;
  Hazards hazards;
  std::vector<Loop> loops;                 ///< While it keeps to the steady state.
  Time period{};                           ///< Of the first of those.
  std::vector<CallId> calls;               ///< Those in the window.
  std::vector<OperationIndex> operations;  ///< Those in the window.
  Summary summary;
  Time device_busy{};  ///< Summary::busy without host functions.

 private:
  void select();
};

/// A warning must save this part of the time that the GPU was busy.
inline constexpr double least_saving = 0.05;

/// It must also save this much, which a real GPU's jitter does not reach.
inline constexpr Time least_cost = std::chrono::microseconds(50);

/// Measures how much time a series of intervals covers. They must come in order of their starts.
class Coverage {
 public:
  void add(trace::Interval interval) {
    total_ += std::max(Time{}, interval.end - std::max(interval.start, until_));
    until_ = std::max(until_, interval.end);
  }

  [[nodiscard]] Time total() const { return total_; }

 private:
  Time total_{};
  Time until_{};
};

}  // namespace streams::analyze
