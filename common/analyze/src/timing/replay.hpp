/// @file
/// Plays a work list on the model.
#pragma once

#include "timing/work_list.hpp"

namespace streams::analyze {

/// What one step waits for.
struct Order {
  StepIndex previous = no_step;  ///< Of its thread.
  std::vector<Point> start_after;
  std::vector<Point> return_after;
  std::vector<std::pair<std::uint32_t, Point>> tasks_after;  ///< Within a graph, by task.
  std::optional<Point> own;
  /// Waits that the edited program needs to be free of races: for its work, or else before
  /// it returns; and before its gap.
  std::vector<StepIndex> added_waits;
  std::vector<Point> added_syncs;
  Lag after_added_syncs;
};

/// Applies CUDA's rules to a list, and adds a wait for each need that they leave open.
[[nodiscard]] std::vector<Order> arrange(const WorkList& list);

/// Takes from an unedited list the needs that CUDA's rules do not meet. Those that threads met
/// among themselves become Step::awaits.
void set_unordered_needs_aside(WorkList& list);

/// When everything happened, counted from the first call's entry.
struct Replay {
  std::vector<trace::Interval> calls;  ///< By step.
  std::vector<trace::Interval> tasks;  ///< Those of all steps, in order.
  Time end{};                          ///< Of the last operation, less what is saved afterwards.
};

[[nodiscard]] Replay replay(const WorkList& list);

/// A trace does not say when its event records and waits were reached, so neither how long a sync
/// took to return after them. This finds out, on the model that made the trace.
void fit_lags(WorkList& list);

}  // namespace streams::analyze
