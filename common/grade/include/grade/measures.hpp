/// @file
/// What the grader reads from a trace.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/trace.hpp"

namespace streams::grade {

/// Figures by the names that rubrics use; docs/adding-an-assignment.md defines them.
using Measures = std::map<std::string, double>;

/// The window of each graded call, in order.
std::vector<trace::Window> graded_windows(const trace::Trace& trace);

/// The structure of the work issued within `window`.
Measures measure(const trace::Trace& trace, const trace::Window& window);

/// The allocation that holds `address`, or null.
const trace::Allocation* allocation_at(const trace::Trace& trace, std::uint64_t address);

/// The whole run's allocations of device or managed memory, and one more if a graded call writes
/// to a `__device__` variable.
std::size_t device_allocations(const trace::Trace& trace);

/// For each graded call, its operations that CUDA does not guarantee to have ended when its caller
/// goes on, whether or not they happened to.
/// @throws support::Error if the caller makes no call after one.
std::vector<std::vector<const trace::Operation*>> unfinished_work(const trace::Trace& trace);

}  // namespace streams::grade
