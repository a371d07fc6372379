/// @file
/// Finds the step that a program repeats.
#pragma once

#include <vector>

#include "order/work_graph.hpp"

namespace streams::analyze {

/// One step of a loop: consecutive calls, and the work that they issued.
struct Lap {
  CallId first{};
  CallId end{};
  Time period{};  ///< From the end of the last lap's work to the end of its own.
};

/// The laps of one process after its warm-up, in order.
using Loop = std::vector<Lap>;

/// The steady state of each process that runs work; none, unless every one of them has one.
[[nodiscard]] std::vector<Loop> find_loops(const WorkGraph& graph);

/// Of the laps that have one before them, if any has.
[[nodiscard]] Time mean_period(Span<Lap> laps);

/// A library that loads its kernels is setting itself up, and does so once.
[[nodiscard]] bool loads_code(const trace::Call& call);

}  // namespace streams::analyze
